"""Tell a heap of boxes apart into an arena's outline and the walls inside it."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from democho.core.errors import InputError
from democho.core.validation import build
from democho.mission import Arena, Wall

# Half the width of the gaps to bridge. No robot gets through the widest.
BRIDGES = (0.005, 0.015, 0.034)


def enclose(walls: Sequence[Wall]) -> tuple[Arena, tuple[Wall, ...]]:
    boxes = np.array([wall.geometry for wall in walls])
    attempts = [_enclosure(walls, boxes, bridge) for bridge in BRIDGES]
    largest = max(room.area for room, _ in attempts)
    room, outer = next(attempt for attempt in attempts if attempt[0].area >= 0.95 * largest)
    outside = boxes[~outer & ~shapely.intersects(room, boxes)]
    if room.is_empty or shapely.GeometryCollection(list(outside)).convex_hull.contains(room):
        raise InputError(f"the boxes do not close an arena{_widest_gap(boxes)}. Close the wall, or robots would leave.")
    # ARGoS's own examples place boxes to the centimetre, so steps of a few millimetres between them mean nothing.
    corners = np.array(shapely.orient_polygons(room.simplify(0.005)).exterior.coords)[:-1].round(4) + 0.0
    height = min(wall.height for wall, is_outer in zip(walls, outer, strict=True) if is_outer)
    others = (wall for wall, is_outer in zip(walls, outer, strict=True) if not is_outer or wall.height > height)
    return build(Arena, {"corners": corners.tolist(), "wall_height": height}), tuple(others)


def _enclosure(walls: Sequence[Wall], boxes: np.ndarray, bridge: float) -> tuple[shapely.Polygon, np.ndarray]:
    """The largest room that the boxes enclose, and which of them form its wall."""
    swollen = shapely.buffer(boxes, bridge, join_style="mitre")
    closed = [part for part in shapely.get_parts(shapely.union_all(swollen)) if part.interiors]
    if not closed:
        return shapely.Polygon(), np.zeros(len(boxes), bool)
    outside = max(closed, key=lambda part: shapely.Polygon(part.exterior).area).exterior
    exposed = shapely.length(shapely.intersection(shapely.buffer(swollen, 1e-6, join_style="mitre"), outside))
    # An inner wall may poke through the outer one, but it does not face outwards along its length.
    facing_out, touching = exposed > np.array([max(wall.size) / 2 for wall in walls]), exposed > 0
    rooms = [(_largest_hole(swollen[outer]), outer) for outer in (facing_out, touching)]
    room, outer = rooms[0] if rooms[0][0].area >= rooms[1][0].area else rooms[1]
    grown = shapely.make_valid(room.buffer(bridge, join_style="mitre", mitre_limit=20), method="structure")
    return _largest(shapely.get_parts(shapely.set_precision(grown, 1e-4))), outer


def _largest_hole(boxes: np.ndarray) -> shapely.Polygon:
    parts = shapely.get_parts(shapely.union_all(boxes))
    return _largest(shapely.Polygon(ring) for part in parts for ring in part.interiors)


def _largest(polygons: Iterable[shapely.Polygon]) -> shapely.Polygon:
    return max(polygons, key=lambda polygon: polygon.area, default=shapely.Polygon())


def _widest_gap(boxes: np.ndarray) -> str:
    """Where the longest stretch of the boxes' convex hull has no box along it."""
    walls = shapely.union_all(boxes)
    gaps = shapely.get_parts(shapely.line_merge(walls.convex_hull.boundary.difference(walls.buffer(0.02))))
    if not len(gaps):
        return ""
    middle = max(gaps, key=lambda gap: gap.length).interpolate(0.5, normalized=True)
    return f": it seems open near ({middle.x:.2f}, {middle.y:.2f})"
