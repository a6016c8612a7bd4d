"""Files dropped on the studio. They are read from memory, and no path inside one is followed."""

import io
import logging
import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from typing import Any

from democho.controller import StateMachine
from democho.controller.fsm_config import holds_machine
from democho.controller.policy import Policy
from democho.core import limits
from democho.core.errors import InputError
from democho.core.validation import build
from democho.inputs import MISSION_SUFFIXES, InputFile, images, read_controller, read_demonstrations
from democho.inputs.profiles import read_profile
from democho.inputs.toml_files import MISSION_FORMAT, parse_versioned, toml_text
from democho.mission import FloorImage, Mission, Noise
from democho.mission.checks import check_mission
from democho.runs.writing import MISSION
from democho.studio.drawings import read_unfinished
from democho.studio.playback import playback

# What the studio gives out and cannot take back.
ONE_WAY = {
    ".lua": "this is a program for ARGoS, which cannot be read back. To see its controller play, add the design's "
    "export (.zip) or its controller (.fsm).",
    ".html": "this is a page to open in a browser. To go on from a design, add its export (.zip) or its mission.",
}
OBJECTIVE = "this is a learned objective, and the studio reads its own from the drawing. Add the design's mission."


def understand(file: InputFile, mission: Mission, rotation: float | None) -> dict[str, Any]:
    """What the file holds: a `mission`, `demonstrations` for the given one, `noise`, or a controller's `playback`."""
    if file.suffix in ONE_WAY:
        raise InputError(f"{file.name}: {ONE_WAY[file.suffix]}")
    if file.suffix == ".zip":
        return _from_export(file, mission)
    if file.suffix == ".toml":
        return _from_toml(file)
    if file.suffix in MISSION_SUFFIXES:
        return _from_argos(file)
    if _is_controller(file):
        return _played(file, mission)
    return {"demonstrations": read_demonstrations(file, mission, rotation=rotation)}


def _from_toml(file: InputFile) -> dict[str, Any]:
    keys: set[str] = set()
    with suppress(InputError):
        keys = set(parse_versioned(toml_text(file), MISSION_FORMAT))
    if "goals" in keys:
        raise InputError(f"{file.name}: {OBJECTIVE}")
    if keys == {"noise"} or not keys.isdisjoint(Noise.model_fields):
        return {"noise": read_profile(file)}
    return {"mission": read_unfinished(file)}


def _from_argos(file: InputFile) -> dict[str, Any]:
    from democho.inputs.argos_file import COMPILED_FLOOR, read_experiment

    with _warnings_of(read_experiment.__module__) as gaps:
        mission, floor_missing = read_experiment(file)
    if floor_missing:
        gaps.append(f"{file.name}: {COMPILED_FLOOR}.")
    return {
        "mission": mission,
        "gap": " ".join([*gaps, "Draw whatever is missing before you design."]) if gaps else None,
    }


@contextmanager
def _warnings_of(module: str) -> Iterator[list[str]]:
    """What this request makes a module log, for the page to show: nobody who draws is watching the terminal."""
    logger, thread, warnings = logging.getLogger(module), threading.get_ident(), list[str]()

    def note(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            warnings.append(record.getMessage())
        return True

    logger.addFilter(note)
    try:
        yield warnings
    finally:
        logger.removeFilter(note)


def _is_controller(file: InputFile) -> bool:
    if file.suffix == ".fsm" or file.name.endswith(Policy.file_name):
        return True
    return file.suffix not in images.SUFFIXES and holds_machine(file.data.replace(b"\0", b"").decode("latin-1"))


def _played(file: InputFile, mission: Mission) -> dict[str, Any]:
    check_mission(mission)
    return {"playback": playback(mission, read_controller(file))}


def _from_export(file: InputFile, mission: Mission) -> dict[str, Any]:
    """Its controller plays in its own mission, or in the given one if it has none."""
    if not (controller := _member(file, StateMachine.file_name) or _member(file, Policy.file_name)):
        raise InputError(f"{file.name}: this is not a design's export. Unpack it, and add the files that it holds.")
    if not (described := _member(file, MISSION)):
        return _played(controller, mission)
    own = read_unfinished(described)
    return {"mission": own, "playback": _played(controller, own)["playback"] | {"mission": own}}


def _member(file: InputFile, name: str) -> InputFile | None:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            if paths := [path for path in archive.namelist() if PurePosixPath(path).name == name]:
                with archive.open(min(paths, key=len)) as stream:
                    return InputFile(name, stream.read(limits.FILE_BYTES + 1))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):  # RuntimeError: a password, or an odd compression
        raise InputError(f"{file.name}: the archive cannot be read. Unpack it, and add its files.") from None
    return None


def as_floor(file: InputFile, mission: Mission) -> FloorImage:
    """The picture, stretched over the arena."""
    left, bottom, right, top = mission.arena.geometry.bounds
    place = {"size": (right - left, top - bottom), "centre": ((left + right) / 2, (bottom + top) / 2)}
    return build(FloorImage, {"png": images.floor_png(file), **place})
