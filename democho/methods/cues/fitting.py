"""Turn shapes into patches that can be cut out, and find places for lamps."""

import numpy as np
import shapely

from democho.mission import CirclePatch, Light, Mission, Patch, PolygonPatch
from democho.mission.shapes import Colour

NARROWEST = 0.05  # metres; no piece of floor is narrower
SMOOTHING = 0.001
ROUND = 0.9  # share of its bounding circle that a shape fills, from which it is laid as that circle
LAMP_SETBACK = 0.12
MOST_LAMPS = 4
INTENSITY_A_METRE = 1.6  # to the farthest wall: a little over the least at which a robot there still sees the lamp


def patches_over(shape: shapely.Geometry, colour: Colour) -> list[Patch]:
    """Gaps and spurs too narrow to cut out are filled and dropped."""
    half = NARROWEST / 2
    closed = shape.union(shape.buffer(half, quad_segs=4).buffer(-half, quad_segs=4))
    opened = closed.buffer(-half, quad_segs=4).buffer(half, quad_segs=4)
    return [_patch(part, colour) for part in shapely.get_parts(opened) if part.area]


def _patch(part: shapely.Polygon, colour: Colour) -> Patch:
    if not part.interiors and part.area > ROUND * shapely.minimum_bounding_circle(part).area:
        centre, radius = (round(part.centroid.x, 3), round(part.centroid.y, 3)), round((part.area / np.pi) ** 0.5, 3)
        return CirclePatch(colour=colour, centre=centre, radius=max(radius, NARROWEST / 2))
    outline = shapely.set_precision(part.simplify(max(SMOOTHING, part.length / 16_000)), 0.001)
    outline = max(shapely.get_parts(outline), key=shapely.area)
    holes = tuple(tuple(hole.coords[:-1]) for hole in outline.interiors)
    return PolygonPatch(colour=colour, corners=tuple(outline.exterior.coords[:-1]), holes=holes)


def lamp_choices(stages: list[list[shapely.Geometry]], mission: Mission) -> list[tuple[Light, ...]]:
    """One behind the drawing, one above it, and one above each of its parts if they are few.

    For a sequence, a lamp is also tried in line with its ends: the way to the lamp then leads to one, and the way from
    it to the other.
    """
    first, last = (shapely.union_all(regions) for regions in (stages[0], stages[-1]))
    views = [(first, mission.arena.geometry)] if len(stages) == 1 else [(first, last), (last, first)]
    choices = [_behind(shape, viewer, mission) for shape, viewer in views]
    choices += [(_above(shape, mission),) for shape, _ in views]
    if 1 < len(stages[0]) <= MOST_LAMPS:
        choices.append(tuple(_above(region, mission) for region in stages[0]))
    return [lamps for lamps in choices if lamps]


def _above(shape: shapely.Geometry, mission: Mission) -> Light:
    x, y = np.round(shape.centroid.coords[0], 2) + 0
    reach = float(shapely.hausdorff_distance(shapely.Point(x, y), mission.arena.geometry))
    return Light(position=(x, y), intensity=max(2, round(INTENSITY_A_METRE * reach, 1)))


def _behind(shape: shapely.Geometry, viewer: shapely.Geometry, mission: Mission) -> tuple[Light, ...]:
    """Outside the walls, so that the way from the middle of `viewer` to the lamp crosses the shape."""
    arena = mission.arena.geometry
    middle, centre = np.array(viewer.centroid.coords[0]), np.array(shape.centroid.coords[0])
    outside = arena.convex_hull.buffer(LAMP_SETBACK).exterior
    if np.linalg.norm(centre - middle) < 0.1 * arena.area**0.5:
        return ()
    ray = shapely.LineString([middle, middle + (centre - middle) / np.linalg.norm(centre - middle) * arena.length])
    x, y = shapely.get_coordinates(ray.intersection(outside))[0].round(2) + 0
    reach = float(shapely.hausdorff_distance(shapely.Point(x, y), arena))
    return (Light(position=(x, y), height=max(0.45, round(reach / 6, 2)), intensity=max(5, round(2 * reach))),)
