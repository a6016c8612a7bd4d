"""Turn a painted region or a stroke into marks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from democho.core.errors import InputError
from democho.core.geometry import uniform_points
from democho.mission.model import Mission
from democho.mission.space import free_space
from democho_sim import ROBOT_RADIUS

SPACING = 2 * ROBOT_RADIUS + 0.002  # with a margin that survives rounding to the millimetre
THINNEST = 0.002  # the half width that a bare line is given
# Marks are chosen from among random samples of the region, so more samples give a more even spread and take longer.
SAMPLES_PER_MARK, LEAST_SAMPLES = 30, 2000
Points = NDArray[np.float64]


class Filling(NamedTuple):
    region: shapely.Geometry
    robots: int
    drawn: Sequence[shapely.Geometry] = ()  # what the region was widened from: marks stand on it where they can


def fill_region(
    mission: Mission, region: shapely.Geometry, count: int, *, seed: int = 0, avoid: ArrayLike = ()
) -> Points:
    """`count` marks, shape (count, 2), spread evenly over a region or along a line.

    Robots could stand on them: they are clear of the walls, of each other and of the points in `avoid`. Marks spill
    over the edge of a region too small to hold them. Another seed gives another arrangement.
    """
    return fill_regions(mission, [Filling(region, count)], seed=seed, avoid=avoid)


def fill_regions(mission: Mission, fillings: Sequence[Filling], *, seed: int = 0, avoid: ArrayLike = ()) -> Points:
    """As `fill_region`, for several at once. The marks are in the order of their regions."""
    fillings = [filling for filling in fillings if filling.robots > 0]
    if not fillings:
        return np.empty((0, 2))
    rng = np.random.default_rng(seed)
    free = free_space(mission).buffer(-0.001)
    near = shapely.union_all(shapely.buffer(shapely.points(np.reshape(avoid, (-1, 2))), SPACING, quad_segs=8))
    marks = []
    for region, count, drawn in fillings:
        room = _room(shapely.make_valid(region), free, count)
        if not near.is_empty and (left := room.difference(near)).area:
            room = left
        spread = _spread(
            uniform_points(room, max(SAMPLES_PER_MARK * count, LEAST_SAMPLES // len(fillings)), rng), count
        )
        marks.append(_onto(drawn, spread) if drawn and region.area > count * SPACING**2 else spread)
    if not near.is_empty and (free := free.difference(near)).is_empty:
        raise _no_room(sum(map(len, marks)))
    return _separate(np.concatenate(marks), free, rng).round(4)


def _onto(drawn: Sequence[shapely.Geometry], marks: Points) -> Points:
    places, shapes = shapely.points(marks), shapely.STRtree(drawn)
    return shapely.get_coordinates(shapely.shortest_line(shapes.geometries[shapes.nearest(places)], places))[::2]


def _room(region: shapely.Geometry, free: shapely.Geometry, count: int) -> shapely.Geometry:
    """The part of the region where robots can stand, grown until they all can."""
    room = region.buffer(THINNEST).intersection(free)
    if not room.area:  # a stroke that hugs a wall
        room = region.buffer(ROBOT_RADIUS + 2 * THINNEST).intersection(free)
    if not room.area:
        raise InputError("the painted region is outside the arena or inside a wall. Paint on the open floor.")
    step = 0.005
    while room.buffer(SPACING / 2).area < 0.95 * count * SPACING**2:
        grown = room.buffer(step, quad_segs=4).simplify(0.0005).intersection(free)
        if grown.area < room.area + 1e-6:
            raise _no_room(count)
        room, step = grown, min(1.5 * step, ROBOT_RADIUS)  # too short a step to cross a wall
    return room.buffer(0)


def _spread(samples: Points, count: int) -> Points:
    """Samples far from each other, evened out by a few of Lloyd's steps."""
    from scipy.spatial import KDTree

    x, y = samples.T.copy()
    gaps, chosen = np.full(len(samples), np.inf), []
    for _ in range(count):
        chosen.append(index := gaps.argmax())
        np.minimum(gaps, (x - x[index]) ** 2 + (y - y[index]) ** 2, out=gaps)
    marks, within = samples[chosen], KDTree(samples)
    for _ in range(8):
        owners = KDTree(marks).query(samples)[1]
        shares = np.bincount(owners, minlength=count)[:, None]
        sums = np.column_stack([np.bincount(owners, axis, count) for axis in (x, y)])
        marks = samples[within.query(np.where(shares, sums / np.maximum(shares, 1), marks))[1]]
    return marks


def _separate(marks: Points, free: shapely.Geometry, rng: np.random.Generator) -> Points:
    """Push overlapping marks apart, keeping them in the free space."""
    from scipy.spatial import KDTree

    shapely.prepare(free)
    for _ in range(2000):
        strayed = ~shapely.intersects_xy(free, *marks.T)
        marks[strayed] = shapely.get_coordinates(shapely.shortest_line(free, shapely.points(marks[strayed])))[::2]
        first, second = KDTree(marks).query_pairs(SPACING - 0.0005, output_type="ndarray").T
        if not len(first):
            return marks
        apart = marks[first] - marks[second] + rng.normal(0, 0.001, (len(first), 2))
        distance = np.linalg.norm(apart, axis=1, keepdims=True)
        push = apart / distance * np.clip(0.6 * (SPACING - distance), 0.0003, 0.005)
        np.add.at(marks, first, push)
        np.subtract.at(marks, second, push)
    raise _no_room(len(marks))


def _no_room(count: int) -> InputError:
    return InputError(f"{count} robots do not fit in the painted region or around it. Paint a larger one.")
