"""The shape that a set of marks shows, and the same shape drawn again."""

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.core.geometry import Points, nearest_peer
from democho.objective.sketch.grid import FloorGrid
from democho.objective.sketch.points import ROOMY, representatives, spacing
from democho_sim import ROBOT_RADIUS

MOST_MARKS = 400  # that a shape is made from
NEIGHBOURLY = 1.6  # spacings, within which two marks belong to one stroke or region
TRIES = 8


def drawn_shape(swarms: list[Points], margin: float) -> shapely.Geometry:
    """The ground under the marks, with the gaps between neighbours closed. A line of marks stays a line."""
    marks, apart = np.concatenate(swarms), float(np.median(spacing(swarms[0])))
    if len(marks) > MOST_MARKS:
        marks = representatives(marks, MOST_MARKS)
        apart = max(apart, float(np.median(spacing(marks))))
    edges = shapely.get_parts(shapely.delaunay_triangles(shapely.multipoints(marks), only_edges=True))
    web = [*shapely.points(marks), *edges[shapely.length(edges) < NEIGHBOURLY * apart]]
    closing = 0.6 * apart
    return shapely.union_all(shapely.buffer(web, margin + closing, quad_segs=5)).buffer(-closing, quad_segs=5)


def drawn_nodes(swarms: list[Points], grid: FloorGrid) -> NDArray[np.intp]:
    """The nodes that the demonstrations cover."""
    nearest = np.maximum(nearest_peer(swarms[0][None], ROOMY), ROBOT_RADIUS)
    # Evenly spaced marks were placed with care; a scatter could as well have fallen otherwise.
    scatter = np.clip(8 * (nearest.std() / nearest.mean() - 0.25), 0, 1) * np.median(spacing(swarms[0]))
    shape = drawn_shape(swarms, ROBOT_RADIUS + scatter)
    shapely.prepare(shape)
    return np.union1d(np.flatnonzero(shapely.contains_xy(shape, *grid.points.T)), grid.nodes(np.concatenate(swarms)))


def leeway(swarm: Points) -> float:
    """How far beside the drawn shape a robot is still on it. A loose sketch has a loose edge."""
    return 0.4 * float(np.median(spacing(swarm)))


def redraw(swarm: Points, count: int, grid: FloorGrid) -> Points:
    """The sketch drawn again, `count` times: as many marks in each group, over the same ground, as evenly."""
    random = np.random.default_rng(0)
    ground = drawn_nodes([swarm], grid)
    groups = grid.pieces(ground)
    labels = groups[np.searchsorted(ground, grid.nodes(swarm))]
    places = [grid.points[ground[groups == k]] for k in range(groups.max() + 1)]
    keep_off = 0.8 * np.quantile(nearest_peer(swarm[None], ROOMY), 0.2)
    drawings = np.repeat(swarm[None], count, axis=0)
    # Marks take turns to jump within their group, unless another one is too near.
    for i in np.tile(np.arange(len(swarm)), max(1, min(8, 400 // len(swarm)))):
        tries = random.choice(places[labels[i]], (count, TRIES))
        others = np.delete(drawings, i, axis=1)[:, None]
        gaps = (tries[..., None, 0] - others[..., 0]) ** 2 + (tries[..., None, 1] - others[..., 1]) ** 2
        free = gaps.min(-1, initial=np.inf) > keep_off**2
        moves = free.any(1)
        drawings[moves, i] = tries[moves, free.argmax(1)[moves]]
    return drawings
