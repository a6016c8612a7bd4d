"""Lengths so large that they must have been typed in centimetres or millimetres."""

from collections.abc import Iterator
from typing import NamedTuple

import shapely

from democho.core.errors import InputError
from democho.mission.model import Demonstration, Mission
from democho.mission.shapes import box

TIMES_THE_ARENA = 4.5  # a radius of 5 is caught in a 2 m arena, and a generous sheet under the whole floor is not
HIGHEST_WALL, HIGHEST_LIGHT = 4, 15  # metres; in centimetres, real ones are above these
IN_METRES = "Lengths are metres: write 30 cm as 0.3."


class Oversized(NamedTuple):
    field: str  # of the mission
    item: int  # from 0
    message: str


def check_sizes(mission: Mission) -> None:
    for fault in oversized(mission):
        raise InputError(fault.message)


def oversized(mission: Mission) -> Iterator[Oversized]:
    arena, image = mission.arena.geometry, mission.floor_image
    regions = mission.objective.regions if mission.objective else ()
    for field, noun, shapes in (
        ("patches", "patch", [patch.geometry for patch in mission.patches]),
        ("walls", "wall", [wall.geometry for wall in mission.walls]),
        ("start_regions", "start region", [region.geometry for region in mission.start_regions]),
        ("objective", "the objective's region", [region.geometry for region in regions]),
        ("floor_image", "floor image", [box(image.centre, image.size, 0)] if image else []),
    ):
        for index, shape in enumerate(shapes):
            # A large shape that lies beside the arena and reaches into it is a way to draw a straight or gentle edge.
            if _far_larger(shape, arena) and (shape.covers(arena) or _rooted_in(shape, arena)):
                yield Oversized(field, index, _too_large(f"{noun} {index + 1}", _across(shape), arena))
    for field, name, heights, most in (
        ("arena", "the arena's wall", [mission.arena.wall_height], HIGHEST_WALL),
        ("walls", "wall {}", [wall.height for wall in mission.walls], HIGHEST_WALL),
        ("lights", "light {}", [light.height for light in mission.lights], HIGHEST_LIGHT),
    ):
        for index, height in enumerate(heights):
            if height > most:
                yield Oversized(field, index, f"{name.format(index + 1)} is {height:g} m high. {IN_METRES}")


def check_paint_sizes(demonstration: Demonstration, mission: Mission) -> None:
    arena = mission.arena.geometry
    for number, stroke in enumerate(demonstration.strokes, 1):
        if stroke.width > _across(arena):
            raise InputError(f"stroke {number} is {stroke.width:g} m wide, which is wider than the arena. {IN_METRES}")
    for index, item in enumerate(demonstration.paint):
        if _far_larger(item.geometry, arena):
            raise InputError(_too_large(demonstration.paint_name(index), _across(item.geometry), arena))


def _rooted_in(shape: shapely.Geometry, arena: shapely.Geometry) -> bool:
    """Whether its centre is in the arena or, for a few straight sides, a corner is."""
    corners = shapely.get_coordinates(shape)
    anchors = shapely.multipoints([*shape.centroid.coords, *(corners if len(corners) < 64 else ())])
    return arena.envelope.intersects(anchors)


def _far_larger(shape: shapely.Geometry, arena: shapely.Geometry) -> bool:
    return _across(shape) > TIMES_THE_ARENA * _across(arena)


def _across(shape: shapely.Geometry) -> float:
    left, bottom, right, top = shape.bounds
    return max(right - left, top - bottom)


def _too_large(name: str, across: float, arena: shapely.Geometry) -> str:
    return f"{name} is {across:.3g} m across, far larger than the arena, which is {_across(arena):.3g} m. {IN_METRES}"
