"""Every stored file gives the version of its format."""

import json
from pathlib import Path
from typing import TypeVar

from democho.core.errors import InputError, located
from democho.core.record import Record
from democho.core.validation import build

R = TypeVar("R", bound=Record)


def check_format(found: object, newest: int) -> None:
    """Every format up to the newest is read."""
    if found not in range(1, newest + 1):
        remedy = "Upgrade democho." if isinstance(found, int) and found > newest else f"Write `format = {newest}`."
        raise InputError(f"it has format {found!r}, and this democho reads format {newest}. {remedy}")


def parse_json(text: str | bytes) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON ({error}). Restore the file, or design again.") from None


def read_stored(record: type[R], path: Path) -> R:
    """A JSON file that democho wrote. The default of the record's `format` is the newest."""
    with located(str(path)):
        document = parse_json(path.read_bytes())
        fields = document if isinstance(document, dict) else {}
        check_format(fields.get("format"), record.model_fields["format"].default)
        return build(record, fields)
