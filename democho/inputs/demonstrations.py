"""Demonstrations from any kind of file, or from a folder of files."""

import re
from collections.abc import Sequence
from pathlib import Path

from democho.core import limits
from democho.core.arguments import checked
from democho.core.errors import InputError, located
from democho.inputs import images
from democho.inputs.input_file import InputFile
from democho.inputs.mission_keys import mission_from
from democho.inputs.tables import read_table
from democho.inputs.toml_files import toml_text
from democho.mission import Demonstration, Mission
from democho.mission.checks import check_amount, check_demonstrations

Paths = str | Path | Sequence[str | Path]
ARGOS_SUFFIXES = (".argos", ".xml")
MISSION_SUFFIXES = (".toml", *ARGOS_SUFFIXES)
NOT_DEMONSTRATIONS = re.compile(r"\..*|~\$.*|__\w+__.*|thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\..*)?|.*\.md", re.I)


def demonstrations_at(
    paths: Paths, mission: Mission | None = None, *, rotation: float | None = None
) -> tuple[Demonstration, ...]:
    """Those of every file, and of every file in a folder."""
    named = [paths] if isinstance(paths, str | Path) else paths
    found: list[Demonstration] = []
    for path in [file for name in named for file in files_in(Path(name))]:
        found += read_demonstrations(InputFile.open(path), mission, rotation=rotation)
        with located(str(path)):
            check_amount(found)
    return tuple(found)


@checked
def read_demonstrations(
    file: InputFile, mission: Mission | None = None, *, rotation: float | None = None
) -> tuple[Demonstration, ...]:
    """From one table, picture or mission file."""
    own = _of_a_mission(file) if file.suffix in MISSION_SUFFIXES else None
    with located(file.name):
        if own is not None:
            found = own
        elif file.suffix in images.SUFFIXES:
            found = (_picture(file, mission, rotation),)
        else:
            found = read_table(file, mission)
        if not found:
            raise InputError("there are no demonstrations in this file.")
        if mission:
            check_demonstrations(mission, found)
        return found


def _of_a_mission(file: InputFile) -> tuple[Demonstration, ...]:
    from democho.inputs.argos_file import argos_demonstrations

    if file.suffix in ARGOS_SUFFIXES:
        return argos_demonstrations(file)
    # No path is followed from here, or a mission in its own folder of demonstrations would be read for ever.
    return mission_from(toml_text(file), file.name, None, demonstrations_at).demonstrations


def _picture(file: InputFile, mission: Mission | None, rotation: float | None) -> Demonstration:
    if mission is None:
        raise InputError("a picture can only be read with its mission, which gives the scale.")
    from democho.inputs.pictures import read_picture

    return read_picture(file, mission, rotation)


def files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if all((path / name).is_file() for name in ("run.json", "mission.toml")):  # the folder of a design
        return [path / "mission.toml"]
    files = [file for file in path.iterdir() if not NOT_DEMONSTRATIONS.fullmatch(file.name)]
    if not files:
        raise InputError(f"{path}: the folder is empty. Put one table or picture in it for each demonstration.")
    if len(files) > limits.DEMONSTRATIONS:
        raise InputError(f"{path}: the folder has more files than the limit of {limits.DEMONSTRATIONS:,}.")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda digits: digits[0].zfill(20), file.name.lower()))
