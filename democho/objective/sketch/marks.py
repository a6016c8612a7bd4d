"""Read single marks as groups, each of them a line or an area."""

from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay, KDTree

from democho.core.geometry import Points
from democho_sim import ROBOT_RADIUS

# Lengths in units of the gap between neighbours: for evenly spaced marks, and for marks that fell at random.
LINK = (1.9, 3.6)  # marks farther apart are in separate groups
HOLLOW = (0.95, 2.6)  # the radius of the largest empty circle that still counts as filled
AREA_MARGIN = (0.5, 0.7)  # each mark of an area stands for the ground around it
LINE_MARGIN = 0.15  # a curve bulges this far from the straight line between two of its marks
UNEVEN = (0.15, 0.35)  # the relative deviation of the gaps, in those two cases
LOOPS = 0.2  # for each mark, in the web of neighbours: a line has next to none, and an area has a half to one
FEW, HUDDLE = 8, 0.7  # so few marks within so many metres are too few for an outline
SEATED = 0.3  # metres between the marks of a lattice, from which each is a place of its own


class Group(NamedTuple):
    region: shapely.Geometry
    marks: Points
    gap: float  # between neighbours
    filled: bool  # an area, and not a line


def groups_of(marks: Points, longest_link: float) -> list[Group]:
    # Rows and repeated marks have no unique triangulation.
    shaken = marks + np.random.default_rng(0).normal(0, 1e-5, marks.shape)
    gaps, uneven = _gaps(shaken)
    if _is_wide_lattice(shaken):
        return [_group(mark[None], np.empty((0, 2), int), float(np.median(gaps)), 0) for mark in marks]
    edges = _neighbours(shaken)
    longest = np.minimum(np.interp(uneven, (0, 1), LINK) * gaps[edges].mean(1), longest_link)
    edges = edges[np.linalg.norm(np.subtract(*shaken[edges.T]), axis=1) <= longest]
    count, labels = connected_components(sparse.coo_array((np.ones(len(edges)), edges.T), shape=(len(marks),) * 2))
    groups = []
    for label in range(count):
        members = np.flatnonzero(labels == label)
        own = np.searchsorted(members, edges[labels[edges[:, 0]] == label])
        gap = min(float(np.median(gaps[members])), longest_link)
        groups.append(_group(shaken[members], own, gap, uneven))
    return groups


def _gaps(marks: Points) -> tuple[Points, float]:
    """The usual gap around each mark, and how uneven the gaps are, from 0 to 1."""
    if len(marks) < 3:
        return np.full(len(marks), 4 * ROBOT_RADIUS), 0
    apart, near = KDTree(marks).query(marks, min(len(marks), 5))
    # In a group of two, the second nearest mark belongs to another group.
    own = np.maximum((apart[:, 1] + np.minimum(apart[:, 2], 2.5 * apart[:, 1])) / 2, 2 * ROBOT_RADIUS)
    nearest = np.maximum(apart[:, 1], 1e-3)
    deviation = np.abs(np.log(nearest / np.median(nearest[near], axis=1))).clip(0, 1).mean() * 1.25
    usual = np.median(own[near], axis=1)
    uneven = float(np.interp(deviation, UNEVEN, (0, 1)))
    return np.maximum(usual, uneven * np.median(own)), uneven


def _is_wide_lattice(marks: Points) -> bool:
    """Whether the marks stand far apart in straight rows that cross."""
    if len(marks) < 9:
        return False
    tree = KDTree(marks)
    apart, near = tree.query(marks, 7)
    if (gap := np.median(apart[:, 1])) < SEATED:
        return False
    middle = np.square(marks - marks.mean(0)).sum(1).argmin()
    steps = marks[near[middle, 1:]] - marks[middle]
    lands = [np.minimum(*(tree.query(marks + way)[0] for way in (step, -step))) < 0.06 * gap for step in steps]
    rows = steps[np.mean(lands, axis=1) > 0.9]
    return len(rows) > 1 and np.linalg.matrix_rank(rows, tol=gap / 2) == 2


def _neighbours(marks: Points) -> NDArray[np.intp]:
    """The Gabriel graph: the pairs of marks with no other mark in the circle between them."""
    if len(marks) < 4:
        edges = np.transpose(np.triu_indices(len(marks), 1))
    else:
        edges = np.unique(np.sort(Delaunay(marks).simplices[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)), axis=0)
    first, second = marks[edges.T]
    if not len(edges):
        return edges
    third = KDTree(marks).query((first + second) / 2, [3])[0][:, 0]
    return edges[third > 1.02 * np.linalg.norm(first - second, axis=1) / 2]


def _group(marks: Points, edges: NDArray[np.intp], gap: float, uneven: float) -> Group:
    margin = max(ROBOT_RADIUS, np.interp(uneven, (0, 1), AREA_MARGIN) * gap)
    if _is_huddle(marks):
        return Group(shapely.multipoints(marks).convex_hull.buffer(margin, quad_segs=4), marks, gap, True)
    filled = len(edges) - len(marks) + 1 >= max(2, LOOPS * len(marks))
    inside = _inside(marks, np.interp(uneven * filled, (0, 1), HOLLOW) * gap)
    lines = shapely.linestrings(marks[edges]) if len(edges) else shapely.points(marks)
    shapely.prepare(inside)
    lines = shapely.buffer(lines[~shapely.covers(inside, lines)], max(ROBOT_RADIUS, LINE_MARGIN * gap), quad_segs=4)
    inside = inside.buffer(margin if filled else ROBOT_RADIUS, quad_segs=4)
    return Group(shapely.union_all([inside, *lines]), marks, gap, filled)


def _is_huddle(marks: Points) -> bool:
    if not 3 <= len(marks) <= FEW or 2 * shapely.minimum_bounding_radius(shapely.multipoints(marks)) > HUDDLE:
        return False
    along, across = np.linalg.svd(marks - marks.mean(0), compute_uv=False)
    return bool(across > along / 4)


def _inside(marks: Points, radius: float) -> shapely.Geometry:
    """The alpha shape: the triangles of marks whose circle is no larger than `radius`."""
    if len(marks) < 4:
        return shapely.Polygon()
    corners = marks[Delaunay(marks).simplices]
    triangles = shapely.polygons(corners)
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2)
    return shapely.union_all(triangles[sides.prod(1) <= 4 * shapely.area(triangles) * radius])
