"""Which files make one run."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from democho.core.errors import InputError
from democho.inputs.tracks.readings import UNNAMED, Recording
from democho.inputs.tracks.run import NEAR, listed

SMALL_STEP = 0.05  # of a track's extent. One robot's rows lie this close together, and a swarm's do not.
SPARE_TAGS = 8  # beside the robots, such as those at an arena's corners


def by_run(recordings: list[Recording], robots: int) -> Iterator[list[Recording]]:
    """The recordings of each run. Those of single robots belong together if they share a folder and a `run`."""
    runs: dict[object, list[Recording]] = {}
    for number, recording in enumerate(recordings):
        is_alone = robots > 1 and _is_of_one_robot(recording, robots)
        runs.setdefault((recording.path.absolute().parent, recording.label) if is_alone else number, []).append(
            recording
        )
    for parts in runs.values():
        if len(parts) > 1:
            _check_one_run(parts, robots)
        yield parts


def _is_of_one_robot(recording: Recording, robots: int) -> bool:
    readings = recording.readings
    if (readings["robot"] != readings["robot"][0]).any():
        return False
    if readings["robot"][0] != UNNAMED or len(readings) == 1:
        return True
    stamps = readings["frame" if np.isnan(readings["time"]).all() else "time"]
    if not np.isnan(stamps).all():
        is_one_moment = len(readings) <= robots and np.ptp(stamps) <= NEAR
        return 2 * len(np.unique(stamps)) > len(stamps) and not is_one_moment and not _jumps(recording, robots)
    return len(readings) > robots and not _jumps(recording, 0)


def _jumps(recording: Recording, least: int) -> bool:
    """Do the rows go from one robot to another? A robot that stands still jumps too, within its jitter."""
    points = recording.readings["point"]
    points = points[~np.isnan(points[:, 0])]
    if len(points) <= max(least, 2) or np.ptp(points, axis=0).max() < SMALL_STEP:
        return False
    step = np.median(np.hypot(*np.diff(points, axis=0).T))
    is_dense = not np.median(np.diff(recording.readings["time"])) > NEAR / 2
    return bool(is_dense and step > 2 * SMALL_STEP * np.ptp(points, axis=0).max())


def _check_one_run(parts: list[Recording], robots: int) -> None:
    folder = parts[0].path.parent
    remedy = "Put the files of each run in a folder of their own."
    if len(parts) > robots + SPARE_TAGS or len(parts) >= 2 * robots:
        raise InputError(f"{folder}: {len(parts)} files have one robot each, and the mission has {robots}. {remedy}")
    ids = Counter(_own_id(part) for part in parts)
    if len(ids) > 1 and (twice := [name for name, count in ids.items() if name and count > 1]):
        raise InputError(f"{folder}: robot {listed(map(repr, twice))} has more than one file. {remedy}")
    if len({np.isnan(part.readings["time"]).all() for part in parts}) > 1:
        raise InputError(f"{folder}: some robots' files have times, and some do not. Give them all the same columns.")
    spans = np.array([(np.fmin.reduce(t := part.readings["time"]), np.fmax.reduce(t)) for part in parts])
    spans = spans[spans[:, 0].argsort()]
    is_followed = (spans[:, 1] - spans[:, 0] > NEAR).all()
    if is_followed and (spans[1:, 0] > np.maximum.accumulate(spans[:-1, 1]) + NEAR).any():
        raise InputError(f"{folder}: some robots' files begin after the others have ended. {remedy}")


def _own_id(part: Recording) -> str:
    number = part.readings["robot"][0]
    return "" if number == UNNAMED else part.robots[number]


def as_one(parts: list[Recording], robots: int) -> Recording:
    """Robots are named by their ids if those differ, and otherwise by their files."""
    first = parts[0]
    if len(parts) == 1 and (first.robots or len(first.readings) <= robots or not _is_of_one_robot(first, robots)):
        return first
    names = [_own_id(part) for part in parts]
    if "" in names or len(set(names)) < len(names):
        names = [Path(part.path.name.removesuffix(".gz")).stem for part in parts]
    for number, part in enumerate(parts):
        part.readings["robot"] = number
        if np.isnan(part.readings["frame"]).all() and np.isnan(part.readings["time"]).all():
            part.readings["frame"] = np.arange(len(part.readings))
    readings, notes = np.concatenate([part.readings for part in parts]), [n for part in parts for n in part.notes]
    if len(parts) == 1:
        return Recording(first.path, first.label, readings, names, first.is_dated, notes)
    notes.append(f"{len(parts)} files with one robot each were read as one run.")
    return Recording(first.path.parent, first.label, readings, names, first.is_dated, notes, has_lines=False)
