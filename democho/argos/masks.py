"""Give ARGoS's box of random starts any shape, with no compiled code.

ARGoS draws a position from a box, and draws again if the robot collides. It also hands a new body to the first physics
engine whose convex boundary holds it. So each convex piece of the box that lies outside the start region gets an engine
of its own, with a mask in it to collide with. What is left is a uniform draw from the region.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from democho.mission import Mission
from democho.mission.shapes import Point
from democho.mission.space import free_space
from democho_sim import ROBOT_RADIUS

COARSEST_OUTLINE = 0.01  # metres; every side of a region's outline costs an engine, and every engine slows every ray
DIGITS = 6  # micrometres, which the file holds exactly, so that a piece is still convex when ARGoS reads it
THINNEST = 1e-5  # in a thinner piece, rounding could put the mask outside its engine, among the robots


@dataclass(frozen=True)
class Mask:
    corners: tuple[Point, ...]  # of a convex piece, counter-clockwise and back to the first
    centre: Point  # of a box that covers the piece
    size: Point


def masks_around(mission: Mission, space: shapely.Geometry) -> tuple[Mask, ...]:
    """Masks for the box that bounds the start space. Near a wall none is needed, as the wall turns robots away."""
    allowed = mission.arena.geometry.simplify(ROBOT_RADIUS / 2)
    if mission.start_regions:
        tolerance = min(COARSEST_OUTLINE, 0.04 * space.area / space.length)
        regions = shapely.union_all([region.geometry for region in mission.start_regions])
        if not regions.contains(free_space(mission)):
            allowed = allowed.intersection(regions.simplify(tolerance))
    pieces = _convex_pieces(space.envelope.difference(allowed))
    return tuple(_mask(piece) for piece in pieces if not piece.buffer(-THINNEST).is_empty)


def _convex_pieces(area: shapely.Geometry) -> list[shapely.Geometry]:
    """Cut into triangles, and join neighbours wherever the result is still convex (Hertel and Mehlhorn)."""
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(area))
    pieces, owner = dict(enumerate(triangles)), np.arange(len(triangles))
    for i, j in shapely.STRtree(triangles).query(triangles, predicate="touches").T:
        a, b = owner[i], owner[j]
        if a != b:
            hull = shapely.GeometryCollection([pieces[a], pieces[b]]).convex_hull
            if hull.area <= pieces[a].area + pieces[b].area + 1e-10:
                pieces[a], owner[owner == b] = hull, a
                del pieces[b]
    return list(pieces.values())


def _mask(piece: shapely.Geometry) -> Mask:
    rounded = shapely.MultiPoint(shapely.get_coordinates(piece).round(DIGITS)).convex_hull
    corners = shapely.get_coordinates(shapely.orient_polygons(rounded))
    centre = shapely.get_coordinates(rounded.centroid)[0].round(DIGITS)
    return Mask(tuple(map(tuple, corners)), tuple(centre), tuple(2 * np.abs(corners - centre).max(axis=0)))
