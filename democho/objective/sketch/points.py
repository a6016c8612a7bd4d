"""Sets of points: their spacing, and smaller or larger sets like them."""

import numpy as np
import shapely
from scipy.spatial import KDTree

from democho.core.geometry import Points, nearest_peer
from democho.objective.sketch.grid import FloorGrid
from democho_sim import ROBOT_RADIUS

ROOMY = 3 * ROBOT_RADIUS  # between robots that stand together without pressing
SNUG = 0.9 * ROOMY  # the least that a crowd settles to


def spacing(points: Points) -> Points:
    """How far each point is from its two nearest, which is how loosely it was drawn."""
    if len(points) < 3:
        return np.full(len(points), ROOMY)
    gaps = KDTree(points).query(points, [2, 3])[0].mean(1)
    return np.clip(gaps, 2 * ROBOT_RADIUS, max(2 * np.median(gaps), ROOMY))


def representatives(points: Points, count: int) -> Points:
    """`count` of the points, each standing for an equal share of them; repeated where there are too few.

    `points` has the shape (points, 2), or (sets, points, 2).
    """
    if points.ndim == 2:
        return representatives(points[None], count)[0]
    if points.shape[1] < count:
        points = np.repeat(points, 2 * -(-count // points.shape[1]), axis=1)
    sets = np.arange(len(points))
    if count == 1:
        return points[sets, np.square(points - points.mean(1, keepdims=True)).sum(2).argmin(1), None]
    points = points[sets[:, None], np.argsort(points[sets, :, np.ptp(points, axis=1).argmax(1)], kind="stable")]
    cut = round(points.shape[1] * (count // 2) / count)
    halves = representatives(points[:, :cut], count // 2), representatives(points[:, cut:], count - count // 2)
    return np.concatenate(halves, axis=1)


def as_swarm(marks: Points, robots: int, grid: FloorGrid) -> Points:
    """One place per robot, distributed like the marks. Robots that would share a mark stand around it."""
    if len(marks) == robots and np.median(nearest_peer(marks[None], ROOMY)) > ROBOT_RADIUS:
        return marks
    random = np.random.default_rng(0)
    swarm = representatives(marks, robots)
    for _ in range(300):
        first, second = KDTree(swarm).query_pairs(SNUG, output_type="ndarray").T
        if not len(first):
            break
        apart = swarm[first] - swarm[second] + random.normal(0, 1e-3, (len(first), 2))
        gap = np.linalg.norm(apart, axis=1, keepdims=True)
        push = np.zeros_like(swarm)
        np.add.at(push, np.r_[first, second], np.r_[apart, -apart] * np.tile((ROOMY - gap) / gap / 2, (2, 1)))
        moved = swarm + push.clip(-ROBOT_RADIUS, ROBOT_RADIUS)
        swarm = np.where(shapely.contains_xy(grid.space, *moved.T)[:, None], moved, swarm)
    return swarm
