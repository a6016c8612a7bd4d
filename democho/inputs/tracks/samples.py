"""Readings in any order, as samples of all the robots at common times."""

import reprlib
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from democho.core import limits
from democho.core.errors import InputError
from democho.inputs.tracks.readings import UNNAMED, Readings, Recording
from democho.inputs.tracks.run import NEAR, TrackedRun, judged_times, listed
from democho.mission import Mission
from democho_sim import ROBOT_RADIUS

SHARED_STAMPS = 1.5  # with at most this many stamps for each reading of the best-seen robot, robots share their stamps
FINEST_STEP = 0.02  # seconds; an e-puck goes 2 mm in that time


def sampled(name: str, recording: Recording, mission: Mission) -> TrackedRun:
    if (recording.readings["robot"] == UNNAMED).any():
        recording = _linked(recording, mission.robots)
    readings = _once_each(recording, mission)
    numbers, firsts, counts = np.unique(readings["robot"], return_index=True, return_counts=True)
    times = np.unique(readings["time"])
    is_shared = len(times) <= SHARED_STAMPS * counts.max()
    if not is_shared:
        steps = np.diff(readings["time"])[np.diff(readings["robot"]) == 0]
        step = float(np.clip(np.median(steps).round(3) if steps.size else NEAR, FINEST_STEP, NEAR / 2))
        times = (np.unique((times / step).round()) * step).round(6)
    if len(times) * len(numbers) > 2 * limits.TRACK_READINGS:
        raise InputError(
            f"there are {len(numbers):,} ids for {mission.robots} robots. Give each robot one id for the whole run, "
            "or delete that column."
        )
    values = np.full((len(times), len(numbers), 3), np.nan)
    for index, own in enumerate(np.split(readings, firsts[1:])):
        poses = np.column_stack([own["point"], own["heading"]])
        if is_shared:
            values[np.searchsorted(times, own["time"]), index] = poses
        else:
            values[:, index] = _between(times, own["time"], poses, step)
    robots = [recording.robots[number] for number in numbers]
    if len(robots) > mission.robots and len(times) > 1:
        values, robots = _rejoined(values, robots, mission.robots, recording.notes)
        values, robots = _without_ghosts(values, robots, mission.robots, recording.notes)
    headings = None if np.isnan(values[..., 2]).all() else (values[..., 2] + np.pi) % (2 * np.pi) - np.pi
    return TrackedRun(
        name, tuple(robots), times, values[..., :2].copy(), headings, tuple(recording.notes), recording.is_cut
    )


def _rejoined(
    values: NDArray[np.float64], names: list[str], robots: int, notes: list[str]
) -> tuple[NDArray[np.float64], list[str]]:
    """A tracker may give a new id to a robot that it finds again. Its track goes on from the nearest that has ended."""
    seen = ~np.isnan(values[..., 0])
    firsts, lasts = seen.argmax(axis=0), len(seen) - 1 - seen[::-1].argmax(axis=0)
    kept: list[int] = []
    joins = []
    for new in np.argsort(firsts, kind="stable").tolist():
        ended = [old for old in kept if lasts[old] < firsts[new]]
        if len(kept) < robots or not ended:
            kept.append(new)
            continue
        old = ended[np.hypot(*(values[lasts[ended], ended, :2] - values[firsts[new], new, :2]).T).argmin()]
        values[firsts[new] :, old], lasts[old] = values[firsts[new] :, new], lasts[new]
        joins.append(f"{names[new]} as {names[old]}")
    if joins:
        notes.append(f"There are more ids than robots, so new ids were taken as robots found again: {listed(joins)}.")
    return values[:, sorted(kept)], [names[number] for number in sorted(kept)]


def _without_ghosts(
    values: NDArray[np.float64], names: list[str], robots: int, notes: list[str]
) -> tuple[NDArray[np.float64], list[str]]:
    """Of too many tags, those that are seen least are misreadings, if they are seen for under half the run."""
    shares = np.mean(~np.isnan(values[..., 0]), axis=0)
    ghosts = [number for number in np.argsort(-shares, kind="stable")[robots:].tolist() if shares[number] < 0.5]
    if ghosts:
        notes.append(f"Left out as tags too many, which were seen only at times: {listed(names[k] for k in ghosts)}.")
    return np.delete(values, ghosts, axis=1), [name for number, name in enumerate(names) if number not in ghosts]


def _between(
    times: NDArray[np.float64], stamps: NDArray[np.float64], poses: NDArray[np.float64], step: float
) -> NDArray[np.float64]:
    """Poses (x, y, heading) at the times. They are interpolated over gaps of up to a second, and NaN in longer ones."""
    after = np.searchsorted(stamps, times).clip(max=len(stamps) - 1)
    before = (np.searchsorted(stamps, times, side="right") - 1).clip(min=0)
    gap, since = stamps[after] - stamps[before], times - stamps[before]
    is_bridged = (gap > 0) & (gap <= NEAR)
    share = np.where(is_bridged, since / np.maximum(gap, 1e-9), since > gap / 2)
    change = poses[after] - poses[before]
    change[:, 2] = (change[:, 2] + np.pi) % (2 * np.pi) - np.pi
    found = poses[before] + share[:, None] * change
    is_close = np.minimum(np.abs(since), np.abs(stamps[after] - times)) <= step / 2 + 1e-6
    return np.where((is_bridged | is_close)[:, None], found, np.nan)


def _once_each(recording: Recording, mission: Mission) -> Readings:
    """By robot and then by time, with one reading of a robot at a time."""
    readings = recording.readings
    readings = readings[np.lexsort((readings["frame"], readings["time"], readings["robot"]))]
    again = np.flatnonzero((np.diff(readings["robot"]) == 0) & (np.diff(readings["time"]) == 0)) + 1
    first, second = readings[again - 1], readings[again]
    is_elsewhere = np.hypot(*(second["point"] - first["point"]).T) > ROBOT_RADIUS
    doubles = second[is_elsewhere & ~(second["frame"] > first["frame"])]
    judged = doubles[(np.abs(doubles["time"][:, None] - judged_times(mission)) <= NEAR).any(axis=1)]
    if judged.size or len(doubles) > len(readings) / 10:
        double = np.sort(judged if judged.size else doubles, order="line")[0]
        raise InputError(
            f"line {double['line']}: robot {reprlib.repr(recording.robots[double['robot']])} is listed twice at one "
            "moment. Tell the runs apart with a `run` column."
        )
    if doubles.size:
        lines = listed(np.sort(doubles["line"]))
        recording.notes.append(f"A robot is in two places at one moment (line {lines}), and the first was taken.")
    return np.delete(readings, again) if again.size else readings


def _linked(recording: Recording, robots: int) -> Recording:
    """Gives the readings with no id those of the nearest in the frame before."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    readings, known = recording.readings.copy(), np.empty((0, 2))
    frames = _frames(readings, robots)
    for frame in frames:
        if len(frame) > limits.ROBOTS or (len(frames) > 1 and len(frame) > 2 * robots):
            raise too_many_positions(len(frame), robots)
        points, numbers = readings["point"][frame], np.full(len(frame), UNNAMED)
        followed, own = linear_sum_assignment(cdist(points, known))
        numbers[followed] = own
        new = numbers == UNNAMED
        numbers[new] = len(known) + np.arange(new.sum())
        known = np.concatenate([known, points[new]])
        known[numbers] = points
        readings["robot"][frame] = len(recording.robots) + numbers
    names = [f"{number + 1}{' with no id' * bool(recording.robots)}" for number in range(len(known))]
    if len(frames) > 2 and len(known) > 1:
        recording.notes.append(
            "The robots have no ids, so each was followed to the nearest position in the next frame."
        )
    return replace(recording, readings=readings, robots=recording.robots + names)


def _frames(readings: Readings, robots: int) -> list[NDArray[np.intp]]:
    """The indices of the readings with no id, frame by frame."""
    order = np.flatnonzero(readings["robot"] == UNNAMED)
    order = order[np.lexsort((readings["frame"][order], readings["time"][order]))]
    steps = np.diff(readings["time"][order])
    frames = np.split(order, np.flatnonzero((steps > 0) | (np.diff(readings["frame"][order]) > 0)) + 1)
    if len(frames) < len(order):
        return frames
    # A tracker may stamp each robot of one frame with a time of its own.
    moments = np.split(order, np.flatnonzero(steps > NEAR) + 1)
    return moments if max(map(len, moments)) <= robots else frames


def too_many_positions(count: int, robots: int) -> InputError:
    return InputError(
        f"there are {count:,} positions at one moment, and the mission has {robots} robots. "
        "Tell moments apart with a `time` or `frame` column, and runs with a `run` column."
    )


def too_many_robots(count: int, robots: int) -> InputError:
    return InputError(
        f"{count:,} robots were tracked, and the mission has {robots}. "
        "Set `robots` in the mission to the number that ran, or delete the tags that are no robots."
    )
