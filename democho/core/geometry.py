"""Plane geometry that several layers need."""

import numpy as np
import shapely
from numpy.typing import NDArray

Points = NDArray[np.floating]
MOST_COMPARED_IN_PAIRS = 150  # robots; above this a tree for each swarm is quicker


def nearest_peer(positions: Points, lone: float) -> Points:
    """From each robot to the next, centre to centre, for swarms of shape (episodes, robots, 2)."""
    robots = positions.shape[1]
    if robots == 1:
        return np.full(positions.shape[:2], lone, positions.dtype)
    if robots > MOST_COMPARED_IN_PAIRS:
        from scipy.spatial import KDTree

        return np.stack([KDTree(swarm).query(swarm, [2])[0][:, 0] for swarm in positions])
    x, y = np.ascontiguousarray(positions.T)
    nearest = np.full(x.shape, np.inf, positions.dtype)
    for k in range(1, robots):
        gaps = (x[k:] - x[:-k]) ** 2 + (y[k:] - y[:-k]) ** 2
        np.minimum(nearest[k:], gaps, out=nearest[k:])
        np.minimum(nearest[:-k], gaps, out=nearest[:-k])
    return np.sqrt(nearest.T)


def triangulate(region: shapely.Geometry) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Corners of shape (triangles, 3, 2) and areas, from which points are drawn uniformly in the region."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(region))
    return shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3].copy(), shapely.area(triangles)


def uniform_points(region: shapely.Geometry, count: int, random: np.random.Generator) -> NDArray[np.float64]:
    """Drawn at random from the region, with shape (count, 2)."""
    corners, areas = triangulate(region)
    chosen = random.choice(len(areas), count, p=areas / areas.sum())
    return np.einsum("nc,ncd->nd", random.dirichlet(np.ones(3), count), corners[chosen])
