"""A mission whose robots start as tracked ones did."""

import numpy as np
import shapely

from democho.core.geometry import uniform_points
from democho.inputs.tracks.run import NEAR, TrackedRun
from democho.mission import Mission
from democho.mission.space import free_space, start_space

LATEST = 2 * NEAR  # seconds; a robot that is first seen later has left its start


def shows_starts(run: TrackedRun) -> bool:
    return len(run.times) > 1 and run.times[0] <= LATEST


def starting_as(run: TrackedRun, mission: Mission) -> Mission:
    """Robots start where they were first seen, moved clear of the walls, and face as they did if that was tracked.

    They are in the run's order. One that was not seen early starts anywhere in the mission's start.
    """
    robots = np.arange(min(len(run.robots), mission.robots))
    firsts = run.seen.argmax(axis=0)[robots]
    robots, firsts = robots[run.times[firsts] <= LATEST], firsts[run.times[firsts] <= LATEST]
    places = uniform_points(start_space(mission).buffer(1e-4), mission.robots, np.random.default_rng(0))
    places[robots] = run.positions[firsts, robots]
    places = shapely.get_coordinates(shapely.shortest_line(free_space(mission), shapely.points(places)))[::2]
    headings = np.full(mission.robots, np.nan)
    if run.headings is not None:
        headings[robots] = np.degrees(run.headings[firsts, robots])
    poses = np.column_stack([places, headings]).tolist()
    return mission.replace(start_regions=(), fixed_starts=[pose[:2] if np.isnan(pose[2]) else pose for pose in poses])
