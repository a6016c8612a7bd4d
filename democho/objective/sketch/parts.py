"""The parts of a drawing: where each lies, and how many robots it asks for."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely
from scipy.spatial import KDTree

from democho.core.geometry import Points
from democho.mission import Demonstration, Mission
from democho.mission.paint import painted_parts
from democho.mission.shapes import Colour
from democho.objective.sketch.ground import Ground
from democho.objective.sketch.marks import Group, groups_of
from democho.objective.sketch.points import SNUG, representatives
from democho_sim import ROBOT_RADIUS

MOST_MARKS = 1500  # that a shape is made from
MOST_SAMPLES, FINEST = 1500, 0.02
LONGEST_LINK = 0.3  # of the arena's diameter; marks farther apart are never one line or area
NEARLY_ALL = 0.9
WIDE = 0.1  # metres from the edge to the middle of a part, from which it is an area and not a line
PACKED = 0.2  # metres between robots: about three robots' widths


@dataclass(frozen=True, eq=False)
class Part:
    region: shapely.Geometry
    robots: float  # its due, which may be a fraction
    colour: Colour | None  # of the patch that it is drawn on
    painted: bool = False  # and not read from marks

    @cached_property
    def step(self) -> float:
        """Between the samples."""
        return max(FINEST, min(math.sqrt(self.region.area / MOST_SAMPLES), self.depth))

    @cached_property
    def samples(self) -> Points:
        """A square lattice over the region."""
        left, bottom, right, top = self.region.bounds
        axes = (np.arange(low + self.step / 2, high, self.step) for low, high in ((left, right), (bottom, top)))
        points = np.stack(np.meshgrid(*axes), -1).reshape(-1, 2)
        inside = points[shapely.contains_xy(self.region, *points.T)]
        return inside if len(inside) else shapely.get_coordinates(self.region.point_on_surface())

    @cached_property
    def tree(self) -> KDTree:
        return KDTree(self.samples)

    @cached_property
    def depth(self) -> float:
        """The radius of the largest disc within it."""
        return float(shapely.maximum_inscribed_circle(self.region, 0.005).length)

    @property
    def is_line(self) -> bool:
        return self.depth <= WIDE

    @property
    def is_round(self) -> bool:
        """About as wide as it is long, and filled."""
        return self.region.area < 1.6 * math.pi * self.depth**2

    @property
    def is_gathering(self) -> bool:
        """A crowd, whose outline matters little."""
        return self.is_round and self.region.area < self.robots * PACKED**2


def parts_of(demonstration: Demonstration, mission: Mission, ground: Ground) -> list[Part]:
    """Beside paint, each mark is one robot. Without paint, the marks share the swarm."""
    parts = []
    for region, robots in painted_parts(demonstration, mission):
        if region.area:
            colour = ground.colour_under(Part(region, robots, None).samples)
            parts.append(Part(region, robots, colour, painted=True))
    marks: Points = demonstration.positions
    if len(marks):
        robots = max(mission.robots - sum(part.robots for part in parts), 0)
        marks = representatives(marks, MOST_MARKS) if len(marks) > MOST_MARKS else marks
        for group in groups_of(marks, LONGEST_LINK * 2 * shapely.minimum_bounding_radius(ground.floor)):
            parts.append(_marked_part(group, robots * len(group.marks) / len(marks), ground))
    return parts


def _marked_part(group: Group, robots: float, ground: Ground) -> Part:
    colour, region = ground.colour_under(group.marks), group.region
    if colour and (patch := _filled_patch(group, ground.colours[colour])):
        region = patch
    elif group.filled:
        for floor in ground.colours.values():
            if shapely.contains_xy(floor.buffer(-ROBOT_RADIUS), *group.marks.T).sum() == 0:  # the marks keep off it
                region = region.difference(floor).union(shapely.multipoints(group.marks).buffer(ROBOT_RADIUS, 2))
    if robots > len(group.marks):
        region = _grown(region, robots * SNUG**2, ground.floor)
    pieces = shapely.get_parts(region.intersection(ground.floor))  # it does not reach through a wall
    kept = shapely.union_all(pieces[shapely.dwithin(pieces, shapely.multipoints(group.marks), 0.01)])
    return Part(kept if kept.area else region, robots, colour)


def _grown(region: shapely.Geometry, area: float, floor: shapely.Geometry) -> shapely.Geometry:
    """A few marks stand for many robots, which need room."""
    for _ in range(12):
        if (lack := min(area, floor.area) - region.intersection(floor).area) < 0.02 * area:
            break
        region = region.buffer(min(lack / region.length, math.sqrt(lack / math.pi)), quad_segs=3)
    return region


def _filled_patch(group: Group, floor: shapely.Geometry) -> shapely.Geometry | None:
    """Marks that fill a patch mean the patch."""
    pieces = shapely.get_parts(floor)
    patch = shapely.union_all(pieces[shapely.intersects(pieces, shapely.multipoints(group.marks))])
    reach = group.region.buffer(group.gap / 2 if group.filled else ROBOT_RADIUS, quad_segs=3)
    if reach.intersection(patch).area < NEARLY_ALL * patch.area:
        return None
    return patch.union(shapely.multipoints(group.marks).buffer(ROBOT_RADIUS, 2))


def merged(drawings: list[list[Part]]) -> list[Part]:
    """The parts of several drawings of one thing: joined where they overlap, with the mean of their dues."""
    if len(drawings) == 1:
        return drawings[0]
    parts = [part for drawing in drawings for part in drawing]
    regions = shapely.get_parts(shapely.union_all([part.region for part in parts]))
    homes = [shapely.distance(regions, part.region.point_on_surface()).argmin() for part in parts]
    found = []
    for home in np.unique(homes):
        own = [part for part, k in zip(parts, homes, strict=True) if k == home]
        colour = own[0].colour if len({part.colour for part in own}) == 1 else None
        robots = sum(part.robots for part in own) / len(drawings)
        region = shapely.union_all([part.region for part in own])
        found.append(Part(region, robots, colour, all(part.painted for part in own)))
    return found


def whole_dues(parts: list[Part]) -> np.ndarray:
    return np.diff(np.round(np.cumsum([0, *(part.robots for part in parts)])).astype(int))


def redraw(parts: list[Part], count: int) -> Points:
    """The parts drawn again `count` times, fairly evenly: shape (count, robots, 2)."""
    random = np.random.default_rng(0)
    groups = [
        representatives(random.choice(part.samples, (count, 4 * due)), due)
        for part, due in zip(parts, whole_dues(parts), strict=True)
        if due
    ]
    return np.concatenate(groups, axis=1)
