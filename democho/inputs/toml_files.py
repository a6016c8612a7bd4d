"""Read and check the TOML files that users write."""

import reprlib
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

from democho.core import limits
from democho.core.errors import InputError, did_you_mean
from democho.core.formats import check_format
from democho.inputs.input_file import InputFile

MISSION_FORMAT = 2  # 2 added paint, `anywhere`, `avoid` and the robots' traits; a file of format 1 means the same in it
PROFILE_FORMAT = 2  # 2 added the robots' traits


def toml_text(file: InputFile) -> str:
    try:
        return file.data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{file.name}: a TOML file has to be UTF-8 text. Save it with that encoding.") from None


def parse_toml(text: str) -> dict[str, Any]:
    if text.count(",") + text.count("\n") > limits.TOML_VALUES:
        raise InputError(f"the file is over the limit of {limits.TOML_VALUES:,} values and lines.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'this is not valid TOML: {error}. Put text in straight quotes ("black"), and write decimals as 0.5.'
        ) from None


def parse_versioned(text: str, newest: int = 1) -> dict[str, Any]:
    """The contents of a TOML file of ours, less its `format`."""
    document = parse_toml(text)
    if "format" not in document:
        raise InputError(f"the file does not give its version. Put `format = {newest}` on its first line.")
    check_format(document.pop("format"), newest)
    return document


def refuse_booleans(value: object, key: str = "") -> None:
    """pydantic would take them for 1 and 0."""
    if isinstance(value, bool) and key != "shared_order":
        raise InputError(f"{key}: a number or a name is expected, not true or false.")
    for name, item in value.items() if isinstance(value, dict) else ():
        for element in item if isinstance(item, list) else [item]:
            refuse_booleans(element, name)


def check_keys(table: Mapping[str, Any], known: Sequence[str]) -> None:
    for key in table:
        if key not in known:
            raise InputError(f"unknown key {reprlib.repr(key)}. {did_you_mean(key, known)}")
