"""Change a TOML file that a person wrote, and keep its comments and layout."""

import json
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array


def edited(text: str, old: dict[str, Any], new: dict[str, Any]) -> str:
    """`old` is all that the text means, defaults included. Only what differs in `new` is written."""
    document = tomlkit.parse(text)
    _edit_table(document, old, new)
    return tomlkit.dumps(document)


def _edit_table(table: Any, old: dict[str, Any], new: dict[str, Any]) -> None:
    for key in old.keys() - new.keys():
        table.pop(key, None)
    for key, value in new.items():
        before, written = old.get(key), table.get(key)
        if value == before:
            continue
        if isinstance(written, dict) and isinstance(before, dict) and isinstance(value, dict):
            _edit_table(written, before, value)
        elif isinstance(written, AoT | Array) and isinstance(before, list) and len(written) == len(before):
            _edit_list(written, before, value)
        else:
            table[key] = value


def _edit_list(items: Any, old: list[Any], new: list[Any]) -> None:
    """From the end, so that earlier indices hold."""
    before, after = ([json.dumps(item) for item in version] for version in (old, new))
    for tag, start, end, first, last in reversed(SequenceMatcher(None, before, after).get_opcodes()):
        if tag == "equal":
            continue
        paired = min(end - start, last - first)
        for index in reversed(range(start + paired, end)):
            del items[index]
        for offset in range(paired, last - first):
            items.insert(start + offset, new[first + offset])
        for offset in range(paired):
            if isinstance(items[start + offset], dict):
                _edit_table(items[start + offset], old[start + offset], new[first + offset])
            else:
                items[start + offset] = new[first + offset]
