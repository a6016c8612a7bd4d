"""The commands that only read a mission and write it another way: check, convert, template and missions."""

import logging
from pathlib import Path

from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.outputs import check_out, remember_file
from democho.inputs import Paths, load_arena, load_experiment, load_mission, shipped_missions
from democho.inputs.mission_file import write_mission
from democho.mission import Mission, Noise
from democho.mission.checks import check_mission

WALLS_COMMENT = "# The ARGoS file's compiled loop functions may also add walls. If they do, add them as [[walls]].\n"
FLOOR_WARNING = (
    "%s: its floor is drawn by compiled loop functions, so it is missing here. "
    "So are any walls that they add, which AddEntity shows in their source. Add those as [[walls]]. "
    "The mission is refused until you add its [[patches]] or a [floor_image]."
)


def missions() -> dict[str, str]:
    """The names of the shipped missions, each with its description."""
    return {name: load_arena(name).description for name in shipped_missions()}


@checked
def check(
    mission: Mission | str | Path,
    *,
    demos: Paths | None = None,
    rotation: float | None = None,
    profile: Noise | str | Path | None = None,
    out: Path | None = None,
    force: bool = False,
) -> Mission:
    """Check a mission and its demonstrations, also one that was made in Python. `out` is a picture to draw it in."""
    mission = load_mission(mission, demos=demos, profile=profile, rotation=rotation)
    check_mission(mission)
    if out:
        sources = [demos] if isinstance(demos, str | Path) else demos or ()
        if {out.resolve(), out.resolve().parent} & {Path(source).resolve() for source in sources}:
            raise InputError(f"{out}: that would put the picture among the demonstrations. Give --out another place.")
        check_out(out, (".png", ".svg", ".pdf"), force)
        draw_mission(mission, out)
        remember_file(out)
    return mission


def draw_mission(mission: Mission, path: Path) -> None:
    from democho.core.files import replacing
    from democho.figures.swarms import draw_demonstrations

    with replacing(path) as scratch:
        draw_demonstrations(mission).savefig(scratch)


@checked
def convert(
    mission: Mission | str | Path,
    out: Path | None = None,
    *,
    demos: Paths | None = None,
    rotation: float | None = None,
    profile: Noise | str | Path | None = None,
    force: bool = False,
) -> str:
    """A mission and its demonstrations as the text of one self-contained TOML file, which is written to `out`."""
    if out:
        check_out(out, (".toml",), force)
    loaded, floor_missing = load_experiment(mission, demos=demos, profile=profile, rotation=rotation)
    text = WALLS_COMMENT * floor_missing + write_mission(loaded, floor_missing=floor_missing)
    if out:
        write_file(out, text)
        remember_file(out)
    if floor_missing:
        logging.getLogger(__name__).warning(FLOOR_WARNING, mission)
    return text


@checked
def template(mission: Mission | str | Path, out: Path, *, force: bool = False) -> Path:
    """Write the arena as a PNG, to draw a demonstration on."""
    from democho.figures.template import template_png

    check_out(out, (".png",), force)
    write_file(out, template_png(load_arena(mission)))
    remember_file(out)
    return out
