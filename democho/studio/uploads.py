"""Files dropped on the studio. They are read from memory, and no path inside one is followed."""

from contextlib import suppress
from typing import Any

from democho.core.errors import InputError
from democho.core.validation import build
from democho.inputs import MISSION_SUFFIXES, InputFile, images, read_controller, read_demonstrations, read_mission
from democho.inputs.profiles import read_profile
from democho.inputs.toml_files import MISSION_FORMAT, parse_versioned, toml_text
from democho.mission import FloorImage, Mission, Noise
from democho.mission.checks import check_mission
from democho.studio.previews import preview


def understand(file: InputFile, mission: Mission, rotation: float | None) -> dict[str, Any]:
    """What the file holds: a `mission`, `demonstrations` for the given one, `noise`, or a controller's `preview`."""
    if file.suffix == ".toml" and _is_profile(file):
        return {"noise": read_profile(file)}
    if file.suffix in MISSION_SUFFIXES:
        return {"mission": read_mission(file)}
    if file.suffix not in images.SUFFIXES and (file.suffix == ".fsm" or b"--nstates" in file.data.replace(b"\0", b"")):
        check_mission(mission)
        return {"preview": preview(mission, read_controller(file))}
    return {"demonstrations": read_demonstrations(file, mission, rotation=rotation)}


def _is_profile(file: InputFile) -> bool:
    with suppress(InputError):
        keys = parse_versioned(toml_text(file), MISSION_FORMAT).keys()
        return keys == {"noise"} or not keys.isdisjoint(Noise.model_fields)
    return False


def as_floor(file: InputFile, mission: Mission) -> FloorImage:
    """The picture, stretched over the arena."""
    left, bottom, right, top = mission.arena.geometry.bounds
    place = {"size": (right - left, top - bottom), "centre": ((left + right) / 2, (bottom + top) / 2)}
    return build(FloorImage, {"png": images.floor_png(file), **place})
