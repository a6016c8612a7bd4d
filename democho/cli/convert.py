"""`democho convert`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from democho.cli.options import Demos, Force, MissionArgument, Profile, Rotation
from democho.core.errors import InputError

WALLS_COMMENT = "# The ARGoS file's compiled loop functions may also add walls. If they do, add them as [[walls]]."


def convert(
    mission: MissionArgument,
    out: Annotated[Path | None, Option(metavar="FILE", help="The .toml to write. By default, standard output.")] = None,
    demos: Demos = None,
    rotation: Rotation = None,
    profile: Profile = None,
    force: Force = False,
) -> None:
    """Write a mission and its demonstrations as one self-contained TOML file."""
    from democho.core.files import write_file
    from democho.core.outputs import remember_file
    from democho.inputs import load_experiment
    from democho.inputs.mission_file import write_mission

    if out:
        check_out(out, ".toml", force)
    loaded, floor_missing = load_experiment(mission, demos=demos, profile=profile, rotation=rotation)
    text = write_mission(loaded, floor_missing=floor_missing)
    if floor_missing:
        text = f"{WALLS_COMMENT}\n{text}"
    if out:
        write_file(out, text)
        remember_file(out)
        print(out)
    else:
        sys.stdout.buffer.write(text.encode())
    if floor_missing:
        print(
            f"{mission}: its floor is drawn by compiled loop functions, so it is missing here. "
            "So are any walls that they add, which AddEntity shows in their source. Add those as [[walls]]. "
            "The mission is refused until you add its [[patches]] or a [floor_image].",
            file=sys.stderr,
        )


def check_out(path: Path, suffix: str, force: bool) -> None:
    from democho.core.outputs import check_new_file

    if path.suffix.lower() != suffix:
        raise InputError(f"{path}: give --out a name that ends in {suffix}.")
    check_new_file(path, force)
