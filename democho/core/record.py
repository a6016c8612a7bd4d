"""The base of everything that is stored in a file."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from democho.core.errors import InputError
from democho.core.validation import complaint

LONGEST_SHOWN = 48  # characters of one field in a repr, which keeps the whole to a few lines


class Record(BaseModel):
    """Frozen, finite and with no unknown keys. Its repr is short, and `model_dump` gives all of it."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, /, *unnamed: object, **fields: Any) -> None:
        record = type(self)
        if unnamed:
            raise InputError(f"{record.__name__} takes its values by name: {', '.join(record.model_fields)}.")
        try:
            super().__init__(**fields)
        except ValidationError as failure:
            raise InputError(f"{record.__name__}: {complaint(record, failure)}") from None

    # As on RootModel. Without it pydantic would call this for each nested record, and lose the place of a mistake.
    __init__.__pydantic_base_init__ = True  # type: ignore[attr-defined]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self._fields_in_brief())})"

    __str__ = __repr__

    def _fields_in_brief(self) -> Iterator[str]:
        for name, value in self:
            if value not in (None, (), "") and name != "format":
                yield f"{name}={_in_brief(value)}"


def _in_brief(value: object) -> str:
    many = isinstance(value, tuple | dict) and len(value) > LONGEST_SHOWN
    if not many and len(text := repr(value)) <= LONGEST_SHOWN:
        return text
    if isinstance(value, tuple | dict):
        return f"<{len(value):,} item{'s' * (len(value) > 1)}>"
    return repr(f"{value[: LONGEST_SHOWN - 3]}…") if isinstance(value, str) else f"<{type(value).__name__}>"
