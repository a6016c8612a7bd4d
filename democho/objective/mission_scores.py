"""Missions' own objectives, which only assessment and the baselines see. docs/missions.md defines them."""

import math
from collections.abc import Callable, Sequence
from operator import attrgetter

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from democho.core.errors import InputError
from democho.hooks import OwnObjective, WholeRun, own_scores
from democho.mission import Mission, Objective, Shape
from democho.mission.space import open_floor
from democho.simulation import Episodes
from democho.simulation.watching import Forage, Region, Watch

Swarms = NDArray[np.floating]  # (episodes, robots, 2)
Chosen = NDArray[np.bool_]  # (episodes, robots)
Measure = Callable[[Swarms], NDArray[np.floating]]

COVERAGE_POINTS = 500
WORST_COVERAGE = 2.5  # metres
ON_A_PERIMETER = 0.04  # metres to either side
POINTS_IN_A_DISC, MOST_AREA_POINTS = 200, 50_000  # of the lattice on which a network's area is counted
GAPS_AT_A_TIME = 32_000  # few enough to stay in the processor's cache


class Scorer:
    """Scores episodes by the user's own function, or else by the mission's objective. More is better."""

    def __init__(self, mission: Mission, own: OwnObjective | None = None) -> None:
        # What the simulator has to be given, for its episodes to be scored.
        self.region: Region | None = None
        self.watch: Watch | None = None
        self._score: Callable[[Episodes], NDArray[np.floating] | None]
        if isinstance(own, WholeRun):
            self.watch, self._score = Watch.of(mission, own), attrgetter("scores")
        elif own:
            self._score = lambda episodes: own_scores(own, mission, episodes.positions)
        elif mission.objective is None:
            raise InputError(f"The mission {mission.name!r} has no objective. Add an [objective] table to it.")
        elif mission.objective.kind == "time-in-region":
            self.region, self._score = _union(mission.objective.regions), attrgetter("robot_ticks")
        elif forage := Forage.of(mission):
            self.region, self._score = forage, attrgetter("deliveries")
        else:
            measure = _MEASURES[mission.objective.kind](mission, mission.objective)
            self._score = lambda episodes: measure(episodes.positions)

    def __call__(self, episodes: Episodes) -> NDArray[np.float64]:
        return np.asarray(self._score(episodes), float)


def _robots_in_region(mission: Mission, objective: Objective) -> Measure:
    region = _union(objective.regions)
    return lambda swarms: _inside(region, swarms).sum(1, float)


def _fullest_region(mission: Mission, objective: Objective) -> Measure:
    regions = [_union([region]) for region in objective.regions]
    return lambda swarms: np.max([_inside(region, swarms).mean(1) for region in regions], axis=0)


def _coverage(mission: Mission, objective: Objective) -> Measure:
    forbidden, points = _union(objective.regions), _lattice(open_floor(mission), COVERAGE_POINTS)
    return lambda swarms: (
        100 * (WORST_COVERAGE - _mean_gap(points, swarms, ~_inside(forbidden, swarms), WORST_COVERAGE))
    )


def _surface_and_perimeter(mission: Mission, objective: Objective) -> Measure:
    assert objective.scales
    surface, outline = (shape.geometry for shape in objective.regions)
    around = shapely.line_interpolate_point(outline.boundary, np.arange(120) / 120, normalized=True)
    parts = [
        (_lattice(surface, 400), surface, 2 * shapely.minimum_bounding_radius(surface)),
        (
            shapely.get_coordinates(around),
            outline.boundary.buffer(ON_A_PERIMETER),
            2 * shapely.minimum_bounding_radius(outline),
        ),
    ]
    weights = -1 / np.array(objective.scales)[:, None]
    return lambda swarms: (weights * [_mean_gap(p, swarms, _inside(on, swarms), most) for p, on, most in parts]).sum(0)


def _covering_network(mission: Mission, objective: Objective) -> Measure:
    link, reach, floor = objective.link, objective.reach, open_floor(mission)
    assert link
    assert reach
    points = _lattice(
        floor, min(max(COVERAGE_POINTS, POINTS_IN_A_DISC / math.pi * floor.area / reach**2), MOST_AREA_POINTS)
    )

    def covered(squares: NDArray[np.floating]) -> NDArray[np.floating]:
        return floor.area * (squares <= reach**2).mean(1)

    return lambda swarms: _over_gaps(covered, points, swarms, _largest_network(swarms, link))


_MEASURES: dict[str, Callable[[Mission, Objective], Measure]] = {
    "robots-in-region": _robots_in_region,
    "fullest-region": _fullest_region,
    "coverage": _coverage,
    "surface-and-perimeter": _surface_and_perimeter,
    "covering-network": _covering_network,
}


def _union(shapes: Sequence[Shape]) -> shapely.Geometry:
    return shapely.union_all([shape.geometry for shape in shapes])


def _inside(region: shapely.Geometry, swarms: Swarms) -> Chosen:
    shapely.prepare(region)
    return shapely.intersects_xy(region, swarms[..., 0], swarms[..., 1])


def _lattice(floor: shapely.Geometry, count: float) -> NDArray[np.float64]:
    """About so many evenly spread points."""
    left, bottom, right, top = floor.bounds
    step = math.sqrt(max(floor.area / count, floor.envelope.area / 1e6))
    x, y = np.meshgrid(np.arange(left + step / 2, right, step), np.arange(bottom + step / 2, top, step))
    points = np.stack([x, y], -1)[shapely.contains_xy(floor, x, y)]
    return points if len(points) else shapely.get_coordinates(floor.point_on_surface())


def _mean_gap(points: NDArray[np.float64], swarms: Swarms, counted: Chosen, most: float) -> NDArray[np.floating]:
    """The mean distance from the points to the nearest robot that counts, each distance capped at `most`."""
    return _over_gaps(lambda squares: np.minimum(np.sqrt(squares), most).mean(1, float), points, swarms, counted)


def _over_gaps(reduce: Measure, points: NDArray[np.float64], swarms: Swarms, counted: Chosen) -> NDArray[np.floating]:
    """`reduce` takes squared distances to the nearest robot that counts, with shape (episodes, points)."""
    x, y = np.array(points.T, np.float32, order="C")
    robots = np.where(counted[..., None], swarms, np.inf).astype(np.float32)
    step, reduced = max(1, GAPS_AT_A_TIME // len(points)), []
    for first in range(0, len(robots), step):
        some = robots[first : first + step]
        squares = np.full((len(some), len(points)), np.inf, np.float32)
        for robot in some.swapaxes(0, 1):
            np.minimum(squares, np.square(x - robot[:, :1]) + np.square(y - robot[:, 1:]), out=squares)
        reduced.append(reduce(squares))
    return np.concatenate(reduced)


def _largest_network(swarms: Swarms, link: float) -> Chosen:
    """Of two as large, the one with the robot that comes first."""
    episodes, robots, _ = swarms.shape
    storeys = np.repeat(2 * link * np.arange(episodes), robots)  # keeps the episodes apart in one tree
    pairs = KDTree(np.column_stack([swarms.reshape(-1, 2), storeys])).query_pairs(link, output_type="ndarray")
    graph = sparse.coo_array((np.ones(len(pairs), bool), tuple(pairs.T)), shape=(len(storeys),) * 2)
    networks = connected_components(graph, directed=False)[1].reshape(episodes, robots)
    leaders = np.bincount(networks.ravel())[networks].argmax(1)
    return networks == networks[np.arange(episodes), leaders, None]
