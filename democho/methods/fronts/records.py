"""What a search for trade-offs finds."""

from democho.core.record import Record


class Member(Record):
    controller: str  # the fsm-config string
    values: tuple[float, ...]  # one for each of the front's axes


class Front(Record):
    """Measured on seeds that the search never saw. Less is better on every axis."""

    axes: tuple[str, ...]
    members: tuple[Member, ...]
    kept: Member  # the design's own controller, measured in the same way
