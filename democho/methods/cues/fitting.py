"""Fit patches and a light to a sketch."""

import numpy as np
import shapely

from democho.mission import CirclePatch, Light, Mission, Patch, PolygonPatch
from democho.mission.shapes import Colour
from democho.objective.sketch import Part

MARGIN = 0.015  # metres; it makes the band under a line of marks 10 cm wide, as robots stop near a patch's edge
SMOOTHING = 0.004
ROUND = 0.9  # share of its bounding circle that a shape fills, from which it is laid as that circle
LIGHT_SETBACK = 0.12


def outline_of(parts: list[Part]) -> shapely.Geometry:
    """Paint is laid as it was painted, which is nowhere narrower than a robot."""
    return shapely.union_all([part.region.buffer(MARGIN * (part.is_line and not part.painted)) for part in parts])


def patches_over(shape: shapely.Geometry, colour: Colour) -> list[Patch]:
    return [_patch(part, colour) for part in shapely.get_parts(shape) if part.area > 1e-4]


def _patch(part: shapely.Polygon, colour: Colour) -> Patch:
    if not part.interiors and part.area > ROUND * shapely.minimum_bounding_circle(part).area:
        centre, radius = (round(part.centroid.x, 3), round(part.centroid.y, 3)), round((part.area / np.pi) ** 0.5, 3)
        return CirclePatch(colour=colour, centre=centre, radius=radius)
    outline = shapely.set_precision(part.simplify(max(SMOOTHING, part.length / 8000)), 0.001)
    outline = max(shapely.get_parts(outline), key=shapely.area)
    holes = tuple(tuple(hole.coords[:-1]) for hole in outline.interiors)
    return PolygonPatch(colour=colour, corners=tuple(outline.exterior.coords[:-1]), holes=holes)


def light_beside(shape: shapely.Geometry, mission: Mission) -> list[Light]:
    """Behind the sketch as seen from the middle of the arena, so that the way to the light crosses it."""
    arena = mission.arena.geometry
    middle, centre = np.array(arena.centroid.coords[0]), np.array(shape.centroid.coords[0])
    outside = arena.convex_hull.buffer(LIGHT_SETBACK).exterior
    if np.linalg.norm(centre - middle) < 0.1 * arena.area**0.5:
        return []
    ray = shapely.LineString([middle, middle + (centre - middle) / np.linalg.norm(centre - middle) * arena.length])
    x, y = shapely.get_coordinates(ray.intersection(outside))[0].round(2) + 0
    reach = float(shapely.hausdorff_distance(shapely.Point(x, y), arena))
    return [Light(position=(x, y), height=max(0.45, round(reach / 6, 2)), intensity=max(5, round(2 * reach)))]
