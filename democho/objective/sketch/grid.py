"""Distances around obstacles, on a grid over the arena."""

import math
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from democho.core.geometry import Points
from democho.mission import Mission
from democho.mission.space import open_floor
from democho_sim import ROBOT_RADIUS

STEPS = ((0, 1), (1, 0), (1, 1), (1, -1), (1, 2), (2, 1), (1, -2), (2, -1))  # paths come out at most 3% too long
CLEARANCE = 0.8 * ROBOT_RADIUS  # enough to close a gap that no robot fits through


class FloorGrid:
    """Nodes where a robot can stand. Every point belongs to its nearest node."""

    def __init__(self, mission: Mission) -> None:
        floor = open_floor(mission)
        self.diameter = 2 * float(shapely.minimum_bounding_radius(mission.arena.geometry))
        self.convex = floor.convex_hull.area - floor.area < 1e-3
        self.space = floor.buffer(-CLEARANCE, quad_segs=2)
        shapely.prepare(self.space)
        self.cell = max(min(self.diameter / 128, 0.04), self.diameter / 300)
        left, bottom, right, top = floor.bounds
        self.origin = np.array([left, bottom], np.float32)
        x, y = np.meshgrid(
            *(np.arange(a, b + self.cell, self.cell) for a, b in ((left, right), (bottom, top))), indexing="ij"
        )
        self._free = shapely.contains_xy(self.space, x, y)
        if not self._free.any():
            self._free = shapely.intersects_xy(floor.buffer(self.cell), x, y)
        self.points = np.stack([x[self._free], y[self._free]], -1)
        self._numbers = np.cumsum(self._free).reshape(x.shape) - 1
        nearest = ndimage.distance_transform_edt(~self._free, return_distances=False, return_indices=True)
        self.nearest = self._numbers[tuple(nearest)]

    def nodes(self, points: Points) -> NDArray[np.intp]:
        cells = ((points - self.origin) / self.cell + 0.5).astype(np.intp)
        width, height = self.nearest.shape
        return self.nearest[cells[..., 0].clip(0, width - 1), cells[..., 1].clip(0, height - 1)]

    def distance_to(self, sources: NDArray[np.intp]) -> NDArray[np.float64]:
        """The way from every node to the nearest of the sources. Where there is none, twice the arena's diameter."""
        return self._ways(np.unique(sources), min_only=True)

    def distance_to_each(self, points: Points) -> NDArray[np.float64]:
        """The way from every node to each point: shape (nodes, points)."""
        if self.convex:
            return np.hypot(*(self.points.T[:, :, None] - points.T[:, None]))
        return self._ways(self.nodes(points), min_only=False).T.copy()

    def _ways(self, sources: NDArray[np.intp], min_only: bool) -> NDArray[np.float64]:
        ways = dijkstra(self._graph, indices=sources, min_only=min_only)
        return np.where(np.isfinite(ways), ways, 2 * self.diameter)

    def pieces(self, nodes: NDArray[np.intp]) -> NDArray[np.intp]:
        """A label for each of some nodes, shared by those that are connected among themselves."""
        return connected_components(self._graph[nodes][:, nodes])[1]

    def joined_to(self, part: NDArray[np.bool_], nodes: NDArray[np.intp]) -> NDArray[np.bool_]:
        """The connected pieces of a part of the grid that lie nearest to the nodes."""
        members = np.flatnonzero(part)
        labels = self.pieces(members)
        nearest = KDTree(self.points[members]).query(self.points[nodes])[1]
        return np.isin(np.arange(len(part)), members[np.isin(labels, labels[nearest])])

    @cached_property
    def clearance(self) -> NDArray[np.float64]:
        """From every node to the nearest place where a robot touches a wall."""
        return (ndimage.distance_transform_edt(np.pad(self._free, 1))[1:-1, 1:-1][self._free] - 1) * self.cell

    @cached_property
    def _graph(self) -> sparse.csr_array:
        numbers = np.pad(np.where(self._free, self._numbers, -1), 2, constant_values=-1)
        ends = np.concatenate([np.roll(numbers, (-i, -j), (0, 1))[2:-2, 2:-2][self._free] for i, j in STEPS])
        starts = np.tile(np.arange(len(self.points)), len(STEPS))
        lengths = np.repeat([self.cell * math.hypot(*step) for step in STEPS], len(self.points))
        open_ = ends >= 0
        if not self.convex and self.cell * math.sqrt(5) > 2 * CLEARANCE:  # a step could jump over a thin wall
            open_[open_] = shapely.covers(self.space, shapely.linestrings(self.points[np.c_[starts, ends][open_]]))
        graph = sparse.csr_array((lengths[open_], (starts[open_], ends[open_])), shape=(len(self.points),) * 2)
        return graph + graph.T
