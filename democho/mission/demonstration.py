"""What was drawn: single marks, strokes and areas."""

from functools import lru_cache
from typing import Annotated, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from pydantic import Field, model_validator

from democho.core import limits
from democho.core.record import Record
from democho.mission.shapes import Outline, Point, with_holes
from democho_sim import ROBOT_RADIUS

Share = Annotated[float, Field(gt=0, le=1)]  # of the swarm
SEGMENTS_AT_A_TIME = 32  # a scribble that keeps crossing itself takes many seconds to widen in one piece


class Stroke(Record):
    """A line through the points, drawn with a round brush."""

    points: tuple[Point, ...] = Field(min_length=1, max_length=limits.MARKS, fail_fast=True)
    width: float = Field(default=0, ge=0, le=limits.METRES)
    share: Share | None = None

    @property
    def geometry(self) -> shapely.Geometry:
        if self.width:
            return shapely.from_wkb(_widened(self.points, self.width / 2))
        return shapely.LineString(self.points) if len(set(self.points)) > 1 else shapely.Point(self.points[0])

    @property
    def footprint(self) -> shapely.Geometry:
        """Its geometry, at least as wide as a robot."""
        return shapely.from_wkb(_widened(self.points, max(self.width / 2, ROBOT_RADIUS)))


class Area(Record):
    corners: Outline
    holes: tuple[Outline, ...] = Field(default=(), max_length=limits.PATCHES)
    share: Share | None = None

    @property
    def geometry(self) -> shapely.Geometry:
        return with_holes(self.corners, self.holes)

    @property
    def footprint(self) -> shapely.Geometry:
        """Its geometry, with whatever is thinner than a robot widened to about that."""
        return shapely.from_wkb(_thickened(self))


@lru_cache(maxsize=4 * limits.PAINT)
def _widened(points: tuple[Point, ...], radius: float) -> bytes:
    """As WKB, since threads must not share a geometry that callers may prepare."""
    line = (*points, points[-1])
    starts = range(0, len(points), SEGMENTS_AT_A_TIME)
    pieces = [shapely.LineString(line[start : start + SEGMENTS_AT_A_TIME + 1]) for start in starts]
    return shapely.union_all(shapely.buffer(pieces, radius, quad_segs=6)).wkb


@lru_cache(maxsize=4 * limits.PAINT)
def _thickened(area: Area) -> bytes:
    whole = area.geometry
    # The extra tenth keeps rounding from leaving slivers along the edge.
    roomy = whole.buffer(-ROBOT_RADIUS, join_style="mitre").buffer(1.1 * ROBOT_RADIUS, join_style="mitre")
    thin = [p for p in shapely.get_parts(whole - roomy) if p.area and (roomy.is_empty or p.length > 6 * ROBOT_RADIUS)]
    widened = [piece.buffer(max(ROBOT_RADIUS - piece.area / piece.length, 0), quad_segs=6) for piece in thin]
    return shapely.union_all([whole, *widened]).wkb


class Demonstration(Record):
    """Where the swarm should be at a time. Each point is a robot, and strokes and areas share the others.

    With points alone, there need not be one for each robot.
    """

    points: tuple[Point, ...] = Field(default=(), max_length=limits.MARKS, fail_fast=True)
    strokes: tuple[Stroke, ...] = Field(default=(), max_length=limits.PAINT, fail_fast=True)
    areas: tuple[Area, ...] = Field(default=(), max_length=limits.PAINT, fail_fast=True)
    time: float | None = Field(default=None, gt=0)  # seconds; the end if absent
    anywhere: bool = False  # the shape matters, and its place does not
    avoid: bool = False  # it shows what the swarm should not do

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if not (self.points or self.strokes or self.areas):
            raise ValueError("give at least one point, stroke or area")
        return self

    @property
    def paint(self) -> tuple[Stroke | Area, ...]:
        return (*self.strokes, *self.areas)

    def paint_name(self, index: int) -> str:
        strokes = len(self.strokes)
        return f"stroke {index + 1}" if index < strokes else f"area {index - strokes + 1}"

    @property
    def positions(self) -> NDArray[np.float64]:
        """Of the single marks: shape (points, 2)."""
        return np.array(self.points).reshape(-1, 2)
