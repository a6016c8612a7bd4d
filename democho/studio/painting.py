"""From what a hand draws to marks and floor patches."""

from collections.abc import Sequence
from typing import Literal

import shapely
from pydantic import Field

from democho.core import limits
from democho.core.errors import InputError
from democho.core.record import Record
from democho.core.validation import build
from democho.mission import Mission, Polygon
from democho.mission.filling import fill_region
from democho.mission.shapes import Point
from democho_sim import ROBOT_RADIUS

SMALLEST_PATCH = ROBOT_RADIUS**2  # square metres
PIECE = 32  # segments


class Stroke(Record):
    """A line through the points, the inside of the outline that they make, or the points alone; widened by `radius`."""

    kind: Literal["line", "outline", "dots"]
    points: tuple[Point, ...] = Field(min_length=1, max_length=limits.MARKS)
    radius: float = Field(0, ge=0, le=limits.METRES)

    def geometry(self, least_radius: float = 0) -> shapely.Geometry:
        radius = max(self.radius, least_radius)
        if self.kind == "dots" or len(self.points) == 1:
            core = shapely.MultiPoint(self.points)
        elif self.kind == "outline" and len(self.points) > 2:
            core = shapely.make_valid(shapely.Polygon(self.points), method="structure")
        elif radius:  # a scribble that keeps crossing itself takes seconds to widen in one piece
            starts = range(0, len(self.points) - 1, PIECE)
            core = shapely.MultiLineString([self.points[start : start + PIECE + 1] for start in starts])
        else:
            core = shapely.LineString(self.points)
        return shapely.union_all(shapely.buffer(shapely.get_parts(core), radius, quad_segs=6)) if radius else core


def paint(mission: Mission, strokes: Sequence[Stroke], kept: Sequence[Point], count: int, seed: int) -> list[Point]:
    """The kept marks, and `count` more that the strokes share by area."""
    # Beside a region or a dot, a bare line would get no share.
    bare_lines = all(stroke.kind == "line" and not stroke.radius and len(stroke.points) > 1 for stroke in strokes)
    shapes = [stroke.geometry(0 if bare_lines else ROBOT_RADIUS) for stroke in strokes]
    if not mission.arena.geometry.intersects(shapes[-1]):
        raise InputError("that is outside the arena. Paint on the floor.")
    marks = fill_region(mission, shapely.union_all(shapes), count, seed=seed, avoid=kept)
    return [*kept, *marks.tolist()]


def enclosed(stroke: Stroke) -> list[Polygon]:
    """The pieces that a free outline encloses. It may cross itself."""
    region = shapely.set_precision(stroke.geometry().buffer(0).simplify(0.004), 0.001)
    pieces = [piece for piece in shapely.get_parts(region) if piece.area > SMALLEST_PATCH]
    if not pieces:
        raise InputError("that outline encloses next to nothing. Draw all the way round the patch.")
    return [
        build(Polygon, {"corners": piece.exterior.coords[:-1], "holes": [hole.coords[:-1] for hole in piece.interiors]})
        for piece in pieces
    ]
