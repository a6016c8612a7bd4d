"""Readings that are not where a robot was: zeros, fixed tags, and robots seen past a wall or inside an obstacle."""

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.core import limits
from democho.core.geometry import Points
from democho.inputs.tracks.readings import UNNAMED, Recording, by_robot
from democho.inputs.tracks.run import NEAR, listed
from democho.mission import Mission
from democho.mission.checks import Marks
from democho.mission.space import free_space, open_floor

MISREAD = 0.2  # metres from where a robot can be; parallax and lenses put a tag a few centimetres out
LEAST_FOLLOWED = 10  # readings; fewer may be moments far apart
STILL = 0.02  # metres within which a fixed tag jitters


def blank_zeros(recording: Recording, scale: float) -> None:
    """Some trackers write 0, 0 for a robot that they do not see. It shows by the jump to there and back."""
    points, times = recording.readings["point"], recording.readings["time"]
    is_zero, robots = np.hypot(*points.T) == 0, []
    for robot, own in by_robot(recording.readings).items() if is_zero.any() else ():
        is_jump = (scale * np.hypot(*np.diff(points[own], axis=0).T) > MISREAD) & ~(np.diff(times[own]) > NEAR)
        if robot != UNNAMED and len(own) > LEAST_FOLLOWED and (is_jump & np.diff(is_zero[own])).any():
            points[own[is_zero[own]]] = np.nan
            robots.append(recording.robots[robot])
    if robots:
        recording.notes.append(
            f"Jumps to exactly (0, 0) were taken to mean that a robot was not seen: {listed(robots)}."
        )


def drop_fixed_tags(recording: Recording, mission: Mission) -> None:
    """Tags that never move are no robots if there are too many tags, or if no robot could stand where they are."""
    readings, floor = recording.readings, open_floor(mission)
    tags = _tags(recording)
    if not tags or len(readings) == len(tags) <= mission.robots:
        return
    places = np.array([np.median(readings["point"][own], axis=0) for own in tags.values()])
    spreads = [np.hypot(*(readings["point"][own] - place).T) for own, place in zip(tags.values(), places, strict=True)]
    is_still = np.array([np.quantile(spread, 0.95) < STILL for spread in spreads])
    is_off = ~shapely.intersects_xy(floor, *places.T)
    # In a single frame, or if nothing moves, only a tag that is off the floor can be told from a robot.
    is_followed = np.array([len(spread) > 2 for spread in spreads]) & ~is_still.all()
    spare = len(tags) - mission.robots
    fixed = is_still & is_off & (is_followed | (is_off.sum() == spare))
    others = np.flatnonzero(is_still & is_followed & ~fixed)
    if 0 < (missing := spare - fixed.sum()) <= len(others):  # a robot may have stood still too, but not in a corner
        to_a_corner = shapely.distance(shapely.multipoints(mission.arena.corners), shapely.points(places[others]))
        fixed[others[np.argsort(to_a_corner)[:missing]]] = True
    if fixed.any() and 2 * fixed.sum() < len(tags) + spare:
        names = [name for name, is_fixed in zip(tags, fixed, strict=True) if is_fixed]
        recording.readings = np.delete(readings, np.concatenate([tags[name] for name in names]))
        recording.notes.append(f"Left out as fixed tags, such as those at an arena's corners: {listed(names)}.")


def _tags(recording: Recording) -> dict[str, NDArray[np.intp]]:
    """The indices of each one's readings. Without ids, only a single frame tells its tags apart."""
    readings = recording.readings
    if not recording.robots:
        times, frames = (np.ptp(np.nan_to_num(readings[stamp])) for stamp in ("time", "frame"))
        if len(readings) > limits.ROBOTS or times > NEAR or frames:
            return {}
        return {f"line {line}": np.array([index]) for index, line in enumerate(readings["line"])}
    if len(recording.robots) > 2 * limits.ROBOTS:
        return {}
    return {recording.robots[number]: own for number, own in by_robot(readings).items() if number != UNNAMED}


def stray(points: NDArray[np.float64], mission: Mission) -> tuple[NDArray[np.intp], Points]:
    """The indices of the points that are off the floor, and the nearest place for each: NaN if there is none near."""
    marks, free = Marks(mission), free_space(mission)
    points = points.clip(-2 * limits.METRES, 2 * limits.METRES)
    off = np.fromiter(marks.faults(points), np.intp)
    placed = np.full((len(off), 2), np.nan)
    if not off.size:
        return off, placed
    near = shapely.intersects_xy(free.buffer(MISREAD), *points[off].T)
    ways = shapely.shortest_line(free, shapely.points(points[off[near]]))
    nearest = shapely.get_coordinates(ways)[::2].round(4)
    nearest[list(marks.faults(nearest))] = np.nan
    placed[near] = nearest
    return off, placed


def put_on_the_floor(recording: Recording, mission: Mission) -> None:
    """A reading just off the floor is moved onto it, and one far off is a robot that the tracker lost."""
    readings = recording.readings
    off, placed = stray(readings["point"], mission)
    is_lost = np.isnan(placed[:, 0])
    for indices, fate in (off[~is_lost], "moved onto the floor"), (off[is_lost], "left out as too far off"):
        if indices.size:
            recording.notes.append(f"{_which(recording, indices)} outside the arena or inside a wall, and {fate}.")
    readings["point"][off] = placed
    if is_lost.any():
        recording.readings = np.delete(readings, off[is_lost])


def _which(recording: Recording, indices: NDArray[np.intp]) -> str:
    readings = recording.readings[indices]
    count = "1 reading" if len(indices) == 1 else f"{len(indices):,} readings"
    robots = [recording.robots[number] for number in np.unique(readings["robot"]) if number != UNNAMED]
    whose = f" of robot{'s' * (len(robots) > 1)} {listed(robots)}" if robots else ""
    numbers = np.unique(readings["line"])
    lines = f" (line{'s' * (len(numbers) > 1)} {listed(numbers)})" if recording.has_lines else ""
    return f"{count}{whose}{lines} {'was' if len(indices) == 1 else 'were'}"
