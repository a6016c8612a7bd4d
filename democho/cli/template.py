"""`democho template`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import democho
from democho.cli.options import Force, MissionArgument


def template(
    mission: MissionArgument,
    out: Annotated[Path, Option(metavar="FILE", help="The .png to write.", show_default=False)],
    force: Force = False,
) -> None:
    """Write the arena as a picture, to draw a demonstration on in a paint program, or to print and draw on."""
    print(democho.template(mission, out, force=force))
