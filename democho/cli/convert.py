"""`democho convert`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

import democho
from democho.cli.options import Demos, Force, MissionArgument, Profile, Rotation


def convert(
    mission: MissionArgument,
    out: Annotated[Path | None, Option(metavar="FILE", help="The .toml to write. By default, standard output.")] = None,
    demos: Demos = None,
    rotation: Rotation = None,
    profile: Profile = None,
    force: Force = False,
) -> None:
    """Write a mission and its demonstrations as one self-contained TOML file."""
    text = democho.convert(mission, out, demos=demos, rotation=rotation, profile=profile, force=force)
    if out:
        print(out)
    else:
        sys.stdout.buffer.write(text.encode())
