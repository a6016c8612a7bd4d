"""Which files make one run."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from democho.core.errors import InputError
from democho.inputs.tracks.readings import UNNAMED, Recording
from democho.inputs.tracks.run import NEAR, listed
from democho_sim import ROBOT_RADIUS

SPARE_TAGS = 8  # beside the robots, such as those at an arena's corners


def by_run(recordings: list[Recording], robots: int, scale: float) -> list[Recording]:
    """One for each run. Those of single robots belong together if they share a home and a `run`."""
    swarms, alone = {}, defaultdict(list)
    for number, recording in enumerate(recordings):
        if _is_of_one_robot(recording, robots, scale):
            alone[(_home(recording).absolute(), recording.label) if robots > 1 else number].append(number)
        else:
            swarms[number] = recording
    swarms |= {numbers[0]: _as_one([recordings[k] for k in numbers], robots) for numbers in alone.values()}
    return [swarms[number] for number in sorted(swarms)]


def _home(recording: Recording) -> Path:
    """The workbook of a sheet, or the folder of a file."""
    return recording.path if recording.sheet else recording.path.parent


def _is_of_one_robot(recording: Recording, robots: int, scale: float) -> bool:
    readings = recording.readings
    if (readings["robot"] != readings["robot"][0]).any():
        return False
    if readings["robot"][0] != UNNAMED:
        return True
    times, frames = readings["time"], readings["frame"]
    if not np.isnan(times).all():
        # A tracker may stamp each robot of one frame with a time of its own.
        moments = 1 + np.sum(np.diff(np.sort(times)) > NEAR)
        return 2 * len(np.unique(times)) > len(times) and not moments < len(times) <= moments * robots
    if not np.isnan(frames).all():
        return 2 * len(np.unique(frames)) > len(frames)
    # From row to row one robot goes a short way, where two would have to overlap.
    steps = scale * np.hypot(*np.diff(readings["point"], axis=0).T)
    return len(readings) == 1 or (len(readings) > 2 * robots and np.mean(steps >= 2 * ROBOT_RADIUS) < 0.1)


def _check_one_run(parts: list[Recording], robots: int) -> None:
    folder = _home(parts[0])
    remedy = "Put the files of each run in a folder of their own."
    if len(parts) > robots + min(SPARE_TAGS, robots - 1):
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


def _as_one(parts: list[Recording], robots: int) -> Recording:
    """Robots are named by their ids if those differ, and otherwise by their files."""
    first = parts[0]
    if len(parts) == 1 and (first.robots or len(first.readings) == 1):
        return first
    _check_one_run(parts, robots)
    names = [_own_id(part) for part in parts]
    if "" in names or len(set(names)) < len(names):
        names = [part.sheet or Path(part.path.name.removesuffix(".gz")).stem for part in parts]
    for number, part in enumerate(parts):
        part.readings["robot"] = number
    if len(parts) == 1:
        return replace(first, robots=names)
    readings, notes = np.concatenate([part.readings for part in parts]), [n for part in parts for n in part.notes]
    notes.append(f"{len(parts)} {'sheets' if first.sheet else 'files'} with one robot each were read as one run.")
    return Recording(_home(first), first.label, readings, names, first.is_dated, notes, has_lines=False)
