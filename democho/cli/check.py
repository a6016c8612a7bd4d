"""`democho check`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

import democho
from democho.cli.options import Demos, Force, MissionArgument, Profile, Rotation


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
    from democho.inputs.api import draw_mission
    from democho.mission.summary import as_data, summarise

    loaded = democho.check(mission, demos=demos, rotation=rotation, profile=profile, out=out, force=force)
    if as_json:
        print(json.dumps(as_data(loaded)))
        return
    if not out:
        draw_mission(loaded, out := _temporary_picture())
    print(*summarise(loaded), f"Picture         {out}", sep="\n")


def _temporary_picture() -> Path:
    import tempfile

    with tempfile.NamedTemporaryFile(prefix="democho-check-", suffix=".png", delete=False) as file:
        return Path(file.name)
