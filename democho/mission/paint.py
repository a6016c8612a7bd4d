"""How a demonstration's strokes and areas share the swarm."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.mission.demonstration import Area, Demonstration, Stroke
from democho.mission.filling import Filling, Points, fill_regions
from democho.mission.model import Mission
from democho.mission.space import reachable_floor, setting, start_room
from democho_sim import ROBOT_RADIUS

ROBOT_AREA = math.pi * ROBOT_RADIUS**2
SLIVER = 0.2 * ROBOT_AREA  # a dab in a square corner keeps a quarter of its area, and still counts
ROBOTS_ACROSS = 5  # a line as long as the drawing is wide reads as a line with this many
COMPACT = 3  # a disc's outline makes it π times as long as wide, and one robot can stand for it
Paint = Stroke | Area


class PaintedPart(NamedTuple):
    region: shapely.Geometry  # on the floor that robots can reach, with thin paint made as wide as a robot
    robots: float  # its due, which may be a fraction


class TooFewRobots(NamedTuple):
    message: str
    robots: int | None  # the number to offer, unless the start has room for no more


class _CachedPart(NamedTuple):
    region: bytes  # WKB, since threads must not share a geometry that callers may prepare
    size: float  # square metres, by which parts without a share divide what is left
    share: float | None
    members: tuple[int, ...]  # indices into the demonstration's paint


def painted_parts(demonstration: Demonstration, mission: Mission) -> list[PaintedPart]:
    """A stroke or an area with a share is a part. The rest is joined where it touches, and shares by area.

    Parts do not overlap. A region may be too small for its due, and its marks then spill over the edge.
    """
    parts = _parts(demonstration.paint, setting(mission))
    dues = _dues(parts, mission.robots, len(demonstration.points))
    return [PaintedPart(shapely.from_wkb(part.region), float(due)) for part, due in zip(parts, dues, strict=True)]


def marks_of(demonstration: Demonstration, mission: Mission) -> Points:
    """The single marks, and then the robots that the paint holds. The same drawing always gives the same marks."""
    if not demonstration.paint:
        return demonstration.positions
    held = _held(demonstration.paint, demonstration.points, setting(mission), mission.robots)
    return np.concatenate([demonstration.positions, held])


def paint_shares(demonstration: Demonstration, mission: Mission) -> list[float]:
    """The share of the swarm on each stroke, and then on each area. Joined paint divides its part's by area."""
    paint, shares = demonstration.paint, np.zeros(len(demonstration.paint))
    parts = _parts(paint, setting(mission))
    for part, due in zip(parts, _dues(parts, mission.robots, len(demonstration.points)), strict=True):
        sizes = np.array([paint[member].share or paint[member].footprint.area for member in part.members])
        shares[list(part.members)] += due / mission.robots * sizes / sizes.sum()
    return shares.tolist()


def stray_paint(demonstration: Demonstration, mission: Mission) -> list[int]:
    """The indices of the paint that lies wholly where no robot can go."""
    if not demonstration.paint:
        return []
    floor = reachable_floor(mission)
    return [index for index, paint in enumerate(demonstration.paint) if not _pieces(paint.footprint & floor)]


def too_few_robots(mission: Mission) -> TooFewRobots | None:
    """Whether some part of the paint gets too few robots for its shape to be seen."""
    needed = max((_robots_needed(shown, mission) for shown in mission.followed if shown.paint), default=0)
    if needed <= mission.robots:
        return None
    few = f"{mission.robots} robot{' is' if mission.robots == 1 else 's are'} too few to show this drawing."
    room = mission.robots if mission.fixed_starts else start_room(mission)
    if needed <= room:
        return TooFewRobots(f"{few} With {needed}, every part of it would show.", needed)
    message = f"{few} It needs about {needed}, and the start has room for {room}. Enlarge the start, or draw less."
    return TooFewRobots(message, room if room > mission.robots else None)


def _robots_needed(demonstration: Demonstration, mission: Mission) -> int:
    """The least swarm, from the mission's own upwards, in which each part has a row of robots along it."""
    parts, marks = _parts(demonstration.paint, setting(mission)), len(demonstration.points)
    if not parts:
        return 0
    regions = shapely.simplify(shapely.from_wkb([part.region for part in parts]), ROBOT_RADIUS / 4)
    gap = 2 * shapely.minimum_bounding_radius(shapely.geometrycollections(regions)) / ROBOTS_ACROSS
    lengths = shapely.length(regions) / 2
    needs = np.minimum(lengths / gap, lengths**2 / shapely.area(regions) - COMPACT)
    robots = max(mission.robots, marks + len(parts))
    enough = max(robots, marks + 2 * math.ceil(np.maximum(needs, 1).sum()))  # so that a tiny share asks for no crowd
    while robots < enough and (_dues(parts, robots, marks) + 0.5 < needs).any():
        robots += 1
    return robots


@lru_cache(maxsize=256)
def _parts(paint: tuple[Paint, ...], place: Mission) -> tuple[_CachedPart, ...]:
    if not paint:
        return ()
    floor = reachable_floor(place)
    footprints = np.array([item.footprint for item in paint])
    parts = [
        _CachedPart(shapely.multipolygons(pieces).wkb, 0, item.share, (index,))
        for index, item in enumerate(paint)
        if item.share and (pieces := _pieces(footprints[index] & floor))
    ]
    unshared = np.array([index for index, item in enumerate(paint) if not item.share], int)
    nearby = shapely.STRtree(footprints[unshared])
    for region in _pieces(shapely.union_all(footprints[unshared]) & floor):
        members = tuple(sorted(unshared[nearby.query(region, "intersects")].tolist()))
        parts.append(_CachedPart(region.wkb, _size(region, [paint[member] for member in members]), None, members))
    return _without_overlaps(parts) if len(unshared) < len(paint) else tuple(parts)


def _pieces(region: shapely.Geometry) -> list[shapely.Geometry]:
    return [piece for piece in shapely.get_parts(region) if piece.area > SLIVER]


def _size(region: shapely.Geometry, paint: Sequence[Paint]) -> float:
    """Bare lines count by their length: the round ends that widening adds would favour the short ones."""
    if not all(isinstance(item, Stroke) and not item.width for item in paint):
        return region.area
    return max(region.area - ROBOT_AREA, ROBOT_AREA)


def _without_overlaps(parts: list[_CachedPart]) -> tuple[_CachedPart, ...]:
    """Where parts overlap, the smaller keeps the ground. One that is left with none joins the part that covers it."""
    regions = shapely.from_wkb([part.region for part in parts])
    nearby, kept = shapely.STRtree(regions), dict[int, _CachedPart]()
    for index in np.argsort(shapely.area(regions), kind="stable").tolist():
        part, region = parts[index], regions[index]
        over = [other for other in sorted(nearby.query(region, "intersects").tolist()) if other in kept]
        if pieces := _pieces(region - shapely.union_all(regions[over])):
            left = shapely.multipolygons(pieces)
            kept[index] = part._replace(region=left.wkb, size=part.size * left.area / region.area)
        else:
            host = max(over, key=lambda other: (regions[other] & region).area)
            share = (kept[host].share or 0) + (part.share or 0)
            kept[host] = kept[host]._replace(share=share or None, members=(*kept[host].members, *part.members))
    return tuple(kept[index] for index in sorted(kept))


def _dues(parts: Sequence[_CachedPart], robots: int, marks: int) -> NDArray[np.float64]:
    """They add up to the robots that the single marks leave, and each is at least 1 if those are enough."""
    left = robots - marks
    if left <= 0 or not parts:  # the marks are then a distribution, in which each part counts as one mark
        return np.ones(len(parts))
    dues = np.array([(part.share or 0) * robots for part in parts], float)
    sizes = np.array([0 if part.share else part.size for part in parts], float)
    if sizes.any():
        dues += max(left - dues.sum(), 0) * sizes / sizes.sum()
    dues *= left / dues.sum()
    if left >= len(parts) and (dues < 1).any():
        spare = np.maximum(dues - 1, 0)
        dues = 1 + spare * (left - len(parts)) / (spare.sum() or 1)
    return dues


def _whole(dues: NDArray[np.float64]) -> NDArray[np.int64]:
    """By largest remainder."""
    counts = np.floor(dues + 1e-9).astype(np.int64)
    counts[np.argsort(counts - dues, kind="stable")[: round(dues.sum()) - counts.sum()]] += 1
    return counts


@lru_cache(maxsize=256)
def _held(paint: tuple[Paint, ...], marks: tuple[tuple[float, float], ...], place: Mission, robots: int) -> Points:
    parts = _parts(paint, place)
    fillings = [
        Filling(shapely.from_wkb(part.region), count, [paint[member].geometry for member in part.members])
        for part, count in zip(parts, _whole(_dues(parts, robots, len(marks))).tolist(), strict=True)
    ]
    return fill_regions(place, fillings, avoid=marks)
