"""What each key of a mission file means."""

from pathlib import Path
from typing import Any, Protocol

from democho.core import limits
from democho.core.errors import InputError, located
from democho.core.validation import build
from democho.inputs import shipped
from democho.inputs.images import check_floor_png, floor_png
from democho.inputs.input_file import InputFile, follow
from democho.inputs.profiles import load_profile, named_profile
from democho.inputs.toml_files import MISSION_FORMAT, check_keys, parse_versioned, refuse_booleans
from democho.mission import Demonstration, Mission
from democho.mission.checks import check_mission
from democho_sim import TICKS_PER_SECOND

FLOOR_MISSING = "floor_missing"
DRAWN, FLAGS = ("points", "strokes", "areas"), ("anywhere", "avoid")


class Load(Protocol):
    """Reads the demonstrations that a mission names by a path. Those may be in another mission's file."""

    def __call__(self, path: Path, mission: Mission, /, *, rotation: float | None) -> tuple[Demonstration, ...]: ...


def mission_from(text: str, source: str, folder: Path | None, load: Load | None) -> Mission:
    """Without `load`, the demonstrations are left out."""
    with located(source):
        document = parse_versioned(text, MISSION_FORMAT)
        entries = document.pop("demonstrations", [])
        mission = _setting({"name": Path(source).stem or "mission", **document}, folder)
        check_mission(mission)
        if not load:
            return mission
        mission = build(Mission, {**dict(mission), "demonstrations": _demonstrations(entries, mission, folder, load)})
        check_mission(mission)
        return mission


def _setting(document: dict[str, Any], folder: Path | None) -> Mission:
    """The mission without its demonstrations."""
    floor_missing = document.pop(FLOOR_MISSING, False)
    if document.pop("ticks_per_second", TICKS_PER_SECOND) != TICKS_PER_SECOND:
        raise InputError("there are always 10 ticks a second, as Chocolate's modules need. Remove ticks_per_second.")
    refuse_booleans(document)
    noise, image = document.get("noise"), document.get("floor_image")
    if isinstance(noise, str):
        with located("noise"):
            document["noise"] = load_profile(follow(noise, folder)) if Path(noise).suffix else named_profile(noise)
    with located("floor_image"):
        if isinstance(image, dict):
            check_keys(image, ("png", "size", "centre") if "png" in image else ("file", "size", "centre"))
            if "file" in image:
                image["png"] = floor_png(InputFile.open(follow(image.pop("file"), folder)))
            elif isinstance(image.get("png"), str):
                check_floor_png(image["png"])
    mission = build(Mission, document)
    if floor_missing and not mission.patches and not mission.floor_image:
        raise InputError(
            "the floor is missing, because the ARGoS file kept it in compiled code. Add it as [[patches]] or as a "
            "[floor_image], and any walls that the code adds as [[walls]]. "
            f"If it really is plain grey, delete the line `{FLOOR_MISSING} = true`."
        )
    return mission


def _demonstrations(entries: object, mission: Mission, folder: Path | None, load: Load) -> list[Demonstration]:
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise InputError('put each demonstration under a [[demonstrations]] heading, as points or file = "marks.csv".')
    found: list[Demonstration] = []
    for number, entry in enumerate(entries, 1):
        with located(f"demonstrations {number}"):
            found += _entry(entry, mission, folder, load)
        if len(found) > limits.DEMONSTRATIONS:
            raise InputError(f"there are more demonstrations than the limit of {limits.DEMONSTRATIONS:,}.")
    return found


def _entry(entry: dict[str, Any], mission: Mission, folder: Path | None, load: Load) -> tuple[Demonstration, ...]:
    check_keys(entry, (*DRAWN, "file", "shipped", "time", "rotation", *FLAGS))
    if ("file" in entry) + ("shipped" in entry) + any(key in entry for key in DRAWN) != 1:
        raise InputError("give exactly one of `file`, `shipped` and a drawing (`points`, `strokes` or `areas`).")
    refuse_booleans({key: value for key, value in entry.items() if key not in FLAGS})
    if "file" not in entry and "shipped" not in entry:
        return (build(Demonstration, entry),)
    rotation = entry.get("rotation")
    if not isinstance(rotation, int | float | None):
        raise InputError("`rotation` is a number of degrees, such as 90.")
    path = follow(entry["file"], folder) if "file" in entry else shipped.demonstrations_path(entry["shipped"])
    found = load(path, mission, rotation=rotation)
    if "time" in entry and any(demonstration.time for demonstration in found):
        raise InputError(f"{path} has times of its own. Remove `time` here, or that column there.")
    given = {key: entry[key] for key in ("time", *FLAGS) if key in entry}
    return tuple(build(Demonstration, dict(demonstration) | given) for demonstration in found)
