"""`democho export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from democho.cli.options import ControllerArgument, MissionArgument, Profile

Target = Annotated[
    str,
    Option(
        metavar="epuck-plugin|stock", help="The e-puck of the argos3-epuck plugin, or the one that comes with ARGoS."
    ),
]
Floor = Annotated[
    list[str] | None,
    Option(
        metavar="PAPER",
        help="Add the floor at full size, for plotter, a4, letter, or a roll's width such as 914mm. May be repeated.",
    ),
]


def export(
    mission: MissionArgument,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write argos/ and robots/.", show_default=False)],
    controller: ControllerArgument = None,
    target: Target = "epuck-plugin",
    profile: Profile = None,
    floor: Floor = None,
) -> None:
    """Write an ARGoS experiment, and the files for physical e-pucks."""
    from democho import argos
    from democho.assessment import Judge
    from democho.cli.verdict import print_dependences
    from democho.inputs import load_pair

    loaded, given = load_pair(mission, controller, profile)
    for path in argos.export(loaded, given, out, target=target, floor=floor or ()):
        print(path)
    print_dependences(Judge(loaded).dependences(given), err=True)
