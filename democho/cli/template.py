"""`democho template`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from democho.cli.convert import check_out
from democho.cli.options import Force, MissionArgument


def template(
    mission: MissionArgument,
    out: Annotated[Path, Option(metavar="FILE", help="The .png to write.", show_default=False)],
    force: Force = False,
) -> None:
    """Write the arena as a picture, to draw a demonstration on in a paint program, or to print and draw on."""
    from democho.core.files import write_file
    from democho.core.outputs import remember_file
    from democho.figures.template import template_png
    from democho.inputs import load_arena

    check_out(out, ".png", force)
    write_file(out, template_png(load_arena(mission)))
    remember_file(out)
    print(out)
