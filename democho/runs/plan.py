"""What a design begins with: the contents of run.json."""

from typing import Literal

from democho.core.record import Record
from democho.methods.records import Settings
from democho.mission import Mission


class Plan(Record):
    """run.json: all that a design needs, in one file so that it is either there or not."""

    format: Literal[1] = 1
    settings: Settings
    versions: dict[str, str]
    mission: Mission
