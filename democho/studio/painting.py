"""The geometry that the editor leaves to the server: outlines, rubbing out, and arranging marks afresh."""

from collections.abc import Sequence

import shapely

from democho.core.errors import InputError
from democho.core.validation import build
from democho.mission import Area, Mission, Stroke
from democho.mission.filling import fill_region
from democho.mission.shapes import Point
from democho_sim import ROBOT_RADIUS

SMALLEST_AREA = ROBOT_RADIUS**2  # square metres
MARK_GROUND = 0.05  # the radius of the ground that a mark stands for


def enclosed(outline: Stroke) -> list[Area]:
    """The pieces that a free outline encloses. It may cross itself."""
    ring = shapely.Polygon(outline.points if len(outline.points) > 2 else None)
    if areas := _areas(shapely.make_valid(ring, method="structure").buffer(0).simplify(0.004)):
        return areas
    raise InputError("that outline encloses next to nothing. Draw all the way round.")


def rubbed(areas: Sequence[Area], eraser: Stroke) -> list[Area]:
    """What the eraser leaves. The pieces of an area divide its share."""
    path, left = eraser.geometry, []
    for area in areas:
        whole = area.geometry
        left += _areas((whole - path).simplify(0.001), area.share) if whole.intersects(path) else [area]
    return left


def varied(mission: Mission, marks: Sequence[Point], seed: int) -> list[Point]:
    ground = shapely.union_all(shapely.buffer(shapely.points(marks), MARK_GROUND, quad_segs=6))
    return fill_region(mission, ground, len(marks), seed=seed).tolist()


def _areas(region: shapely.Geometry, share: float | None = None) -> list[Area]:
    pieces = [piece for piece in shapely.get_parts(shapely.set_precision(region, 0.001)) if piece.area > SMALLEST_AREA]
    total = sum(piece.area for piece in pieces)
    return [
        build(
            Area,
            {
                "corners": piece.exterior.coords[:-1],
                "holes": [hole.coords[:-1] for hole in piece.interiors],
                "share": share and share * (piece.area / total),
            },
        )
        for piece in pieces
    ]
