"""The earth mover's distance from a swarm to a demonstration."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from democho.core.geometry import Points
from democho.objective.sketch.grid import FloorGrid
from democho.objective.sketch.points import representatives

MOST_ANCHORS = 48
MOST_MATCHED = 250  # assignment is cubic, so more places than this are thinned


class Transport:
    """The mean way that robots must go, around walls, to stand one on each place of a demonstration."""

    def __init__(self, swarms: Sequence[Points], grid: FloorGrid) -> None:
        self._grid = grid
        self._swarms = [_thinned(swarm, MOST_MATCHED) for swarm in swarms]
        if not grid.convex:
            # Each place borrows the detours of the nearest of a few anchors.
            anchors = _thinned(np.concatenate(self._swarms), MOST_ANCHORS)
            ways, straight = grid.distance_to_each(anchors), cdist(grid.points, anchors)
            self._detours = np.where(ways > 1.03 * straight + 2 * grid.cell, ways - straight, 0)
            self._anchors = [ways[grid.nodes(swarm)].argmin(1) for swarm in self._swarms]

    def distances(self, swarms: Sequence[Points] | Points) -> Points:
        """In metres, with shape (swarms, demonstrations). A swarm may have any number of robots."""
        size = len(self._swarms[0])
        if isinstance(swarms, np.ndarray) and swarms.shape[1] != size:  # all at once is far quicker
            swarms = representatives(swarms, size)
        alike = (swarm if len(swarm) == size else representatives(swarm, size) for swarm in swarms)
        return np.array([[self._distance(swarm, k) for k in range(len(self._swarms))] for swarm in alike])

    def _distance(self, swarm: Points, k: int) -> float:
        ways = cdist(swarm, self._swarms[k])
        if not self._grid.convex:
            ways += self._detours[self._grid.nodes(swarm)[:, None], self._anchors[k]]
        return float(ways[linear_sum_assignment(ways)].mean())


def mean_way(swarm: Points, places: Points) -> float:
    """The same distance in straight lines, for places that differ from swarm to swarm."""
    places = _thinned(places, MOST_MATCHED)
    ways = cdist(swarm if len(swarm) == len(places) else representatives(swarm, len(places)), places)
    return float(ways[linear_sum_assignment(ways)].mean())


def _thinned(points: Points, most: int) -> Points:
    return points if len(points) <= most else representatives(points, most)
