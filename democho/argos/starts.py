"""Make ARGoS start robots as the simulator does."""

import math
from dataclasses import dataclass

import numpy as np
import shapely

from democho.argos.crowds import APART, Crowd
from democho.argos.masks import Mask, masks_around
from democho.mission import Mission
from democho.mission.shapes import Point
from democho.mission.space import open_floor, start_space

TRIALS = 5000  # for one robot, of those that land in the start space
GOLDEN_ANGLE = 137.508  # degrees; its multiples spread any number of headings evenly


@dataclass(frozen=True)
class Posed:
    number: int
    position: Point
    heading: float


@dataclass(frozen=True)
class Draw:
    """Robots at random places in a box, with random headings."""

    first: int
    robots: int
    bounds: tuple[float, float, float, float]
    trials: int


@dataclass(frozen=True)
class ArgosStarts:
    posed: tuple[Posed, ...] = ()
    draws: tuple[Draw, ...] = ()
    masks: tuple[Mask, ...] = ()


def plan_starts(mission: Mission) -> ArgosStarts:
    if mission.fixed_starts:
        return _at_places(mission, mission.fixed_starts, np.zeros(mission.robots))
    space = start_space(mission)
    crowd = Crowd(space, mission.robots)
    if crowd.could_jam():
        places, spacing = crowd.places()
        # Each robot is drawn from a square of its own, which meets no other robot's and stays in the space.
        room = np.minimum(max(spacing - APART, 0) / 2, shapely.distance(space.boundary, shapely.points(places)))
        return _at_places(mission, tuple(map(tuple, places)), room / math.sqrt(2))
    trials = min(math.ceil(TRIALS * space.envelope.area / space.area), 10**9)
    return ArgosStarts(draws=(Draw(0, mission.robots, space.bounds, trials),), masks=masks_around(mission, space))


def _at_places(mission: Mission, starts: tuple[tuple[float, ...], ...], leeways: np.ndarray) -> ArgosStarts:
    """ARGoS will not draw a heading for a robot that touches something, so such a robot is given one."""
    points = shapely.points([start[:2] for start in starts])
    first, second = shapely.STRtree(points).query(points, "dwithin", APART - 5e-5)
    touching = shapely.dwithin(open_floor(mission).boundary, points, APART / 2)
    touching[first[first != second]] = True
    posed, draws = [], []
    for i, ((x, y, *heading), leeway) in enumerate(zip(starts, leeways, strict=True)):
        if heading or touching[i]:
            posed.append(Posed(i, (x, y), heading[0] if heading else i * GOLDEN_ANGLE % 360))
        else:
            draws.append(Draw(i, 1, (x - leeway, y - leeway, x + leeway, y + leeway), TRIALS))
    return ArgosStarts(tuple(posed), tuple(draws))
