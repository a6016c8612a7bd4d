"""`democho check`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from democho.cli.options import Demos, Force, MissionArgument, Profile, Rotation

if TYPE_CHECKING:
    from democho.mission import Mission

MOST_PANELS = 12


def check(
    mission: MissionArgument,
    demos: Demos = None,
    rotation: Rotation = None,
    profile: Profile = None,
    as_json: Annotated[bool, Option("--json", help="Print everything that was understood, as JSON.")] = False,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Draw it in this .png, .svg or .pdf. By default, in a temporary file."),
    ] = None,
    force: Force = False,
) -> None:
    """Check a mission and its demonstrations, and draw what was understood."""
    from democho.core.outputs import check_new_file, remember_file
    from democho.inputs import load_mission
    from democho.mission.summary import as_data, summarise

    loaded = load_mission(mission, demos=demos, profile=profile, rotation=rotation)
    if out:
        _check_target(out, demos or [])
        check_new_file(out, force)
        _draw(loaded, out)
        remember_file(out)
    if as_json:
        print(json.dumps(as_data(loaded)))
        return
    if not out:
        _draw(loaded, out := _temporary_picture())
    print(*summarise(loaded), f"Picture         {out}", sep="\n")


def _check_target(out: Path, demos: list[Path]) -> None:
    from democho.core.errors import InputError

    if out.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{out}: the picture has to be a .png, .svg or .pdf file.")
    if {out.resolve(), out.resolve().parent} & {path.resolve() for path in demos}:
        raise InputError(f"{out}: that would put the picture among the demonstrations. Give --out another place.")


def _temporary_picture() -> Path:
    import tempfile

    with tempfile.NamedTemporaryFile(prefix="democho-check-", suffix=".png", delete=False) as file:
        return Path(file.name)


def _draw(mission: "Mission", out: Path) -> None:
    from democho.core.files import replacing
    from democho.figures.swarms import draw_demonstrations

    with replacing(out) as scratch:
        draw_demonstrations(mission, MOST_PANELS).savefig(scratch)
