"""Start regions so full that robots dropped at random could leave no room for the last, which stops ARGoS."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.core.geometry import uniform_points
from democho_sim import ROBOT_RADIUS

APART = 2 * ROBOT_RADIUS + 1e-4  # ARGoS takes touching for a collision
SPARE_ROOM = 1.15  # random packings vary, so the few that are tried must each fit more robots than are needed


class Crowd:
    def __init__(self, space: shapely.Geometry, robots: int) -> None:
        self._space, self._robots = space, robots
        self._random = np.random.default_rng(0)  # the same mission always gives the same file

    def could_jam(self) -> bool:
        """Small crowds vary most, and get the most tries."""
        if (self._robots - 1) * math.pi * APART**2 < 0.9 * self._space.area:
            return False
        points, wanted = self._candidates(), math.ceil(SPARE_ROOM * self._robots)
        tries = (self._random.permutation(points) for _ in range(max(1, 1000 // wanted)))
        return any(len(_pack(order, APART)) < wanted for order in tries)

    def places(self) -> tuple[NDArray[np.float64], float]:
        """A place for each robot, as far apart as a sweep can get them, and the distance that they keep."""
        points = self._candidates()
        points = points[points[:, 1].argsort()]
        low, high, found = 0.0, 4 * APART, points
        while high - low > 5e-4:
            packed = _pack(points, middle := (low + high) / 2)
            low, high, found = (middle, high, packed) if len(packed) >= self._robots else (low, middle, found)
        return found[np.linspace(0, len(found) - 1, self._robots).round().astype(int)], low

    def _candidates(self) -> NDArray[np.float64]:
        """Uniform over the space, and dense beside the size of a robot."""
        return uniform_points(self._space, 500 + 40 * self._robots, self._random)


def _pack(points: NDArray[np.float64], spacing: float) -> NDArray[np.float64]:
    """Take each point in turn, unless it is too near one already taken."""
    from scipy.spatial import KDTree

    tree, free, taken = KDTree(points), np.ones(len(points), bool), []
    while free[first := free.argmax()]:
        taken.append(first)
        free[tree.query_ball_point(points[first], spacing)] = False
    return points[taken]
