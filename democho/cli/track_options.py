"""The options of the commands that read a tracker's files."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from democho.inputs.tracks import Frame

FrameRate = Annotated[float | None, Option(metavar="HZ", help="Frames a second, for tracks that have no times.")]
Mirror = Annotated[bool, Option("--mirror", help="Negate the tracks' y, as for a camera whose y points down.")]
Scale = Annotated[float, Option(metavar="FACTOR", help="Then scale them: metres to each of the tracker's units.")]
Turn = Annotated[float, Option(metavar="DEGREES", help="Then turn them counter-clockwise about the origin.")]
Shift = Annotated[tuple[float, float], Option(metavar="X Y", help="Then add these metres to x and to y.")]


def frame_of(mirror: bool, scale: float, turn: float, shift: tuple[float, float]) -> "Frame":
    """From the options, whose defaults are False, 1, 0 and (0, 0)."""
    from democho.inputs.tracks import Frame

    return Frame(mirror, scale, turn, shift)
