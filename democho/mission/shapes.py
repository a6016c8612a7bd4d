"""Regions of the floor."""

from typing import Annotated, Literal

import shapely
from pydantic import AfterValidator, Field
from shapely import affinity

from democho.core import limits
from democho.core.record import Record

Coordinate = Annotated[float, Field(ge=-limits.METRES, le=limits.METRES)]
Length = Annotated[float, Field(gt=0, le=3 * limits.METRES)]
Point = tuple[Coordinate, Coordinate]
# Lights and the outer wall stand outside the arena, so they may be further out than a point in it.
Distant = Annotated[float, Field(ge=-4 * limits.METRES, le=4 * limits.METRES)]
Place = tuple[Distant, Distant]
Angle = Annotated[float, Field(ge=-3600, le=3600)]
Colour = Literal["black", "white"]


def _simple(corners: tuple[Point, ...]) -> tuple[Point, ...]:
    if not shapely.Polygon(corners).is_valid:
        raise ValueError("the outline crosses itself or encloses nothing; list the corners in order around it")
    return corners


Outline = Annotated[tuple[Point, ...], Field(min_length=3, max_length=limits.CORNERS), AfterValidator(_simple)]


def box(centre: Point, size: tuple[float, float], angle: float) -> shapely.Polygon:
    upright = shapely.box(-size[0] / 2, -size[1] / 2, size[0] / 2, size[1] / 2)
    return affinity.translate(affinity.rotate(upright, angle, origin=(0, 0)), *centre)


def with_holes(corners: Outline, holes: tuple[Outline, ...]) -> shapely.Geometry:
    return shapely.Polygon(corners).difference(shapely.union_all([shapely.Polygon(hole) for hole in holes]))


class Circle(Record):
    shape: Literal["circle"] = "circle"
    centre: Point
    radius: Length

    @property
    def geometry(self) -> shapely.Geometry:
        return shapely.Point(self.centre).buffer(self.radius, quad_segs=64)


class Rectangle(Record):
    shape: Literal["rectangle"] = "rectangle"
    centre: Point
    size: tuple[Length, Length]
    angle: Angle = 0

    @property
    def geometry(self) -> shapely.Geometry:
        return box(self.centre, self.size, self.angle)


class Polygon(Record):
    shape: Literal["polygon"] = "polygon"
    corners: Outline
    holes: tuple[Outline, ...] = Field(default=(), max_length=limits.PATCHES)

    @property
    def geometry(self) -> shapely.Geometry:
        return with_holes(self.corners, self.holes)


class Painted(Record):
    colour: Colour


class CirclePatch(Painted, Circle):
    pass


class RectanglePatch(Painted, Rectangle):
    pass


class PolygonPatch(Painted, Polygon):
    pass


Shape = Annotated[Circle | Rectangle | Polygon, Field(discriminator="shape")]
Patch = Annotated[CirclePatch | RectanglePatch | PolygonPatch, Field(discriminator="shape")]
