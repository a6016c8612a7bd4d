"""How a demonstration's strokes and areas share the swarm."""

from typing import NamedTuple

import numpy as np
import shapely

from democho.mission.demonstration import Demonstration
from democho.mission.filling import Points, fill_region
from democho.mission.model import Mission
from democho.mission.space import open_floor
from democho_sim import ROBOT_RADIUS


class PaintedPart(NamedTuple):
    region: shapely.Geometry  # on the open floor, and nowhere thinner than a robot
    robots: float  # its due, which may be a fraction


def painted_parts(demonstration: Demonstration, mission: Mission) -> list[PaintedPart]:
    """A stroke or an area with a share is a part. The rest is joined where it touches, and shares by area."""
    floor, paint = open_floor(mission), [*demonstration.strokes, *demonstration.areas]
    regions = [p.geometry.buffer(max(0, ROBOT_RADIUS - getattr(p, "width", 1) / 2)).intersection(floor) for p in paint]
    given = [PaintedPart(r, p.share * mission.robots) for p, r in zip(paint, regions, strict=True) if p.share]
    joined = shapely.get_parts(shapely.union_all([r for p, r in zip(paint, regions, strict=True) if not p.share]))
    left = max(mission.robots - len(demonstration.points) - sum(part.robots for part in given), len(joined))
    return given + [PaintedPart(region, left * region.area / shapely.area(joined).sum()) for region in joined]


def marks_of(demonstration: Demonstration, mission: Mission) -> Points:
    """The single marks, and then the robots that the paint holds. The same drawing always gives the same marks."""
    marks, parts = demonstration.positions, painted_parts(demonstration, mission)
    counts = np.diff(np.round(np.cumsum([0, *(part.robots for part in parts)])).astype(int))
    for part, count in zip(parts, counts, strict=True):
        marks = np.concatenate([marks, fill_region(mission, part.region, count, avoid=marks)])
    return marks
