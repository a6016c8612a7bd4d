"""Records from users' data, with pydantic's complaints put in plain words."""

import re
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from democho.core.errors import InputError, did_you_mean

SHAPES = ("circle", "rectangle", "polygon")
R = TypeVar("R", bound=BaseModel)


def build(record: type[R], data: Mapping[str, Any]) -> R:
    try:
        return record.model_validate(data)
    except ValidationError as failure:
        raise InputError(complaint(record, failure)) from None


def complaint(record: type[BaseModel], failure: ValidationError) -> str:
    # A misspelt key also counts as a missing one, and the misspelling is the cause.
    error = min(failure.errors(include_url=False), key=lambda e: e["type"] != "extra_forbidden")
    place = _place(error["loc"][:-1] if error["type"] == "extra_forbidden" else error["loc"])
    return f"{place}{': ' if place else ''}{_explain(record, error)}"


def _place(path: Sequence[str | int]) -> str:
    """Such as "patches 2, radius", counting from 1."""
    parts = [part for part in path if part not in SHAPES and "[" not in str(part)]
    if len(parts) >= 2 and isinstance(parts[-1], int) and isinstance(parts[-2], int):
        parts.pop()  # which of x and y is plain from the value
    return "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in parts).removeprefix(", ")


def _explain(record: type[BaseModel], error: Mapping[str, Any]) -> str:
    given, context = error["input"], error.get("ctx", {})
    match error["type"]:
        case "extra_forbidden":
            *path, key = error["loc"]
            return f"unknown key {reprlib.repr(key)}. {_suggest_key(record, path, key)}"
        case "missing":
            return "this value is missing. Add it."
        case "union_tag_not_found":
            return 'say which shape this is: shape = "circle", "rectangle" or "polygon".'
        case "union_tag_invalid":
            return f"unknown shape {reprlib.repr(context['tag'])}. {did_you_mean(context['tag'], SHAPES)}"
        case "literal_error":
            choices = re.findall("'(.*?)'", context["expected"])
            return f"{reprlib.repr(given)} is not known. {did_you_mean(str(given), choices)}"
        case "too_long":
            return f"there are {len(given):,} entries, and the limit is {context['max_length']:,}."
        case "too_short":
            return f"give at least {context['min_length']}."
        case "tuple_type":
            return (
                f"a list is expected, not {reprlib.repr(given)}. In a file, write [1, 2] for numbers, "
                "or a heading in double brackets, such as [[patches]]."
            )
        case "model_type" | "model_attributes_type":
            return f"a table of keys and values is expected, not {reprlib.repr(given)}."
        case "value_error":
            return f"{context['error']}."
        case _:
            return f"{error['msg'].replace('Input', 'the value', 1)}, not {reprlib.repr(given)}."


def _suggest_key(record: type[BaseModel], path: Sequence[str | int], key: str) -> str:
    records = [record]
    for part in path:
        if part in SHAPES:
            records = [r for r in records if r.model_fields["shape"].default == part]
        elif isinstance(part, str):
            records = list(_records_in(records[0].model_fields[part].annotation))
    if path and key in record.model_fields:
        return "It belongs at the top of the file, above the first [heading]."
    return did_you_mean(key, records[0].model_fields)


def _records_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _records_in(argument)
