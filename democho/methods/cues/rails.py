"""Lines that lead a robot from seat to seat. Each function gives pairs of seats, as indices."""

from collections.abc import Callable

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse.csgraph import depth_first_order, minimum_spanning_tree
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from democho.core.geometry import Points
from democho_sim import ROBOT_RADIUS

Links = NDArray[np.intp]
NEIGHBOURLY = 1.15  # times the gap to a seat's nearest, within which another is its neighbour too
BLOCKED = 1000  # metres added to a link through a wall, so that any other is preferred
AT_A_WALL = 0.13  # metres from a wall, within which no robot can pass behind a seated one
WAY_BACK = 0.3  # metres from such seats: room for robots to pass each other between the two lines
OVERSHOOT = 0.11  # metres: about the width of a turning robot's path
MOST_PASSES = 8  # over a loop, to shorten it; later ones hardly ever gain


def _tree(lengths: Points) -> Links:
    """The shortest lines that join all the seats. Its one edge passes each of them twice."""
    return np.transpose(minimum_spanning_tree(lengths).nonzero())


def _web(lengths: Points) -> Links:
    """The tree, and the links between neighbours that close an outline."""
    nearest = np.where(lengths > 0, lengths, np.inf).min(1)
    close = np.triu(lengths < NEIGHBOURLY * np.maximum.outer(nearest, nearest), 1)
    return np.concatenate([_tree(lengths), np.argwhere(close)])


def _loop(lengths: Points) -> Links:
    """A short round trip, by 2-opt. Each of its two edges passes every seat."""
    order = depth_first_order(minimum_spanning_tree(lengths), 0, directed=False)[0]
    for _ in range(MOST_PASSES):
        for k in range(len(order) - 2):
            (a, b), c, d = order[k : k + 2], order[k + 2 :], np.roll(order, -1)[k + 2 :]
            gains = lengths[a, b] + lengths[c, d] - lengths[a, c] - lengths[b, d]
            if gains.max() > 1e-9:
                end = k + 3 + int(gains.argmax())
                order[k + 1 : end] = order[k + 1 : end][::-1].copy()
    return np.c_[order, np.roll(order, -1)]


RAILS: dict[str, Callable[[Points], Links]] = {"loop": _loop, "web": _web, "tree": _tree}


def way_back(seats: Points, floor: shapely.Geometry) -> Points:
    """Points beyond the ends of a row of seats at a wall, and opposite them out in the room.

    A robot cannot pass between those seats and the wall, so a loop through these points takes it back to the first.
    """
    row = seats[shapely.dwithin(floor.boundary, shapely.points(seats), AT_A_WALL)]
    if len(row) < 3:
        return row[:0]
    beyond = _beyond_the_ends(row)
    beyond = beyond[shapely.contains_xy(floor.buffer(-ROBOT_RADIUS), *beyond.T)]
    row = np.concatenate([row, beyond])
    walls = shapely.get_coordinates(shapely.shortest_line(floor.boundary, shapely.points(row)))[::2]
    opposite = row + WAY_BACK * _directions(row - walls)
    return np.concatenate([beyond, opposite[shapely.contains_xy(floor.buffer(-WAY_BACK), *opposite.T)]])


def _beyond_the_ends(row: Points) -> Points:
    """Robots cut the inside of a corner, and would miss a seat there. An end has both its neighbours on one side."""
    away = row[:, None] - row[KDTree(row).query(row, [2, 3])[1]]
    return (row + OVERSHOOT * _directions(away[:, 0]))[(away[:, 0] * away[:, 1]).sum(1) > 0]


def _directions(vectors: Points) -> Points:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def rail_through(seats: Points, kind: str, floor: shapely.Geometry) -> shapely.Geometry:
    """The rail's centre line. It never leaves the open floor."""
    if len(seats) < 2:
        return shapely.multipoints(seats)
    lengths = cdist(seats, seats) + 1e-6 * (1 - np.eye(len(seats)))  # scipy takes a length of 0 for no link
    if floor.convex_hull.area - floor.area > 1e-6:
        shapely.prepare(floor)
        near = np.argwhere(np.triu(lengths, 1))
        lengths[tuple(near.T)] += BLOCKED * ~shapely.covers(floor, shapely.linestrings(seats[near]))
        lengths = np.maximum(lengths, lengths.T)
    links = RAILS[kind](lengths)
    links = links[lengths[tuple(links.T)] < BLOCKED]
    return shapely.union_all([shapely.multipoints(seats), *shapely.linestrings(seats[links])])
