"""The options of the commands that read a tracker's files."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from democho.inputs.tracks import Frame

PANEL = "The tracker's times and frame (applied in this order)"

FrameRate = Annotated[
    float | None, Option(metavar="HZ", help="Frames a second, for tracks that have no times.", rich_help_panel=PANEL)
]
Mirror = Annotated[
    bool, Option("--mirror", help="Negate y, as for a camera whose y points down.", rich_help_panel=PANEL)
]
Scale = Annotated[float, Option(metavar="FACTOR", help="Metres to each of the tracker's units.", rich_help_panel=PANEL)]
Turn = Annotated[
    float, Option(metavar="DEGREES", help="Turn the tracks counter-clockwise about the origin.", rich_help_panel=PANEL)
]
Shift = Annotated[
    tuple[float, float], Option(metavar="X Y", help="Metres to add to x and to y.", rich_help_panel=PANEL)
]


def frame_of(mirror: bool, scale: float, turn: float, shift: tuple[float, float]) -> "Frame":
    """From the options, whose defaults are False, 1, 0 and (0, 0)."""
    from democho.inputs.tracks import Frame

    return Frame(mirror, scale, turn, shift)
