"""The base of everything that is stored in a file."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Frozen, finite and with no unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
