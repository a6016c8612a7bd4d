"""What was drawn: single marks, strokes and areas."""

from typing import Annotated, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from pydantic import Field, model_validator

from democho.core import limits
from democho.core.record import Record
from democho.mission.shapes import Outline, Point, Polygon

Share = Annotated[float, Field(gt=0, le=1)]  # of the swarm


class Stroke(Record):
    """A line through the points, drawn with a round brush."""

    points: tuple[Point, ...] = Field(min_length=1, max_length=limits.MARKS, fail_fast=True)
    width: float = Field(default=0, ge=0, le=limits.METRES)
    share: Share | None = None

    @property
    def geometry(self) -> shapely.Geometry:
        line = shapely.LineString(self.points) if len(self.points) > 1 else shapely.Point(self.points[0])
        return line.buffer(self.width / 2, quad_segs=6) if self.width else line


class Area(Record):
    corners: Outline
    holes: tuple[Outline, ...] = Field(default=(), max_length=limits.PATCHES)
    share: Share | None = None

    @property
    def geometry(self) -> shapely.Geometry:
        return Polygon(corners=self.corners, holes=self.holes).geometry


class Demonstration(Record):
    """Where the swarm should be at a time. Each point is a robot, and strokes and areas share the others.

    With points alone, there need not be one for each robot.
    """

    points: tuple[Point, ...] = Field(default=(), max_length=limits.MARKS, fail_fast=True)
    strokes: tuple[Stroke, ...] = ()
    areas: tuple[Area, ...] = ()
    time: float | None = Field(default=None, gt=0)  # seconds; the end if absent
    anywhere: bool = False  # the shape matters, and its place does not
    avoid: bool = False  # it shows what the swarm should not do

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if not (self.points or self.strokes or self.areas):
            raise ValueError("give at least one point, stroke or area")
        return self

    @property
    def positions(self) -> NDArray[np.float64]:
        """Of the single marks: shape (points, 2)."""
        return np.array(self.points).reshape(-1, 2)
