"""The frames in which tracks fit an arena. Robots reach the walls and do not cross them, so the best frame makes the
tracks as large as it can while it keeps them where a robot can be."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage
from scipy.optimize import minimize
from scipy.special import huber

from democho.core.geometry import Points
from democho.inputs.tracks.frame import Frame
from democho.mission import Mission
from democho.mission.space import free_space, start_space

UNITS = (1.0, 0.01, 0.001)  # metres, centimetres and millimetres
MOST_POINTS = 1000
CELLS = 150  # across the tracks; one point is taken from each, so that a robot that stands still counts once
PIXELS = 400  # across the arena
SPREAD = 0.01  # metres by which a tracker typically puts a robot into a wall
DEEPEST = 0.1  # metres; a reading farther off is a mistake, and costs no more
EQUAL = 0.02  # in cost: about what 1 reading in 200 adds by being 3 cm inside an obstacle
SLACK = 1.12  # tracks that would fit up to this much larger than in a usual unit are in that unit, and shun the walls
APART = 0.15  # metres, on average, between two frames' tracks, for them to be different frames
TRACED = 0.8  # of the arena, that the tracks must span for its outline to show
TURNS = range(-150, 181, 30)  # from each, the search finds a best turn that is up to 15° away


class Fits(NamedTuple):
    frames: list[Frame]  # that fit equally well, the plainest first
    is_traced: bool  # the robots went all round the arena. If not, many other frames fit too.


def fitting_frames(points: Points, starts: Points, mission: Mission) -> Fits:
    """`points` are all the readings and `starts` the first of each robot, in the tracker's own frame."""
    points = _spread_out(points)
    if (hull := shapely.multipoints(points).convex_hull).area == 0:
        return Fits([], False)
    fitter = _Fitter(points, hull, mission)
    found = [fitter.fit(fitter.guess(*start), turns=False) for start in product((False, True), TURNS)]
    found += [fitter.fit(frame) for frame in found]
    best = min(found, key=fitter.cost)
    is_traced = hull.area * best.scale**2 > TRACED * fitter.outline.area
    if 1 < best.scale / (unit := _nearest_unit(best)) < SLACK:
        found = [fitter.in_unit(frame, unit) for frame in found]
    most = min(map(fitter.cost, found)) + EQUAL
    equal = sorted((frame for frame in found if fitter.cost(frame) <= most), key=_plainness)
    frames = _starting_right(list(_distinct(equal, points)), starts, mission)
    return Fits([fitter.rounded(frame, most) for frame in frames], is_traced)


def _plainness(frame: Frame) -> tuple[bool, bool, float, bool]:
    """A camera is most often square with the arena."""
    return frame.turn % 30 > 0, frame.turn % 90 > 0, abs(frame.turn), frame.mirror


def _nearest_unit(frame: Frame) -> float:
    return min(UNITS, key=lambda unit: abs(math.log(unit / frame.scale)))


def without_outliers(points: Points) -> Points:
    """Some trackers write 9999 for a robot that they lost."""
    offsets = np.hypot(*(points - np.median(points, axis=0)).T)
    return points[offsets <= 10 * np.quantile(offsets, 0.8)]


def _spread_out(points: Points) -> Points:
    points = without_outliers(points)
    cells = (points - points.min(axis=0)) * CELLS // (np.ptp(points, axis=0).max() or 1)
    points = points[np.unique(cells[:, 0] * (CELLS + 1) + cells[:, 1], return_index=True)[1]]
    return np.random.default_rng(0).permutation(points)[:MOST_POINTS]


def _distinct(frames: list[Frame], points: Points) -> Iterator[Frame]:
    earlier: list[Points] = []
    for frame in frames:
        placed = frame.place(points)
        if all(np.hypot(*(placed - other).T).mean() > APART for other in earlier):
            earlier.append(placed)
            yield frame


def _starting_right(frames: list[Frame], starts: Points, mission: Mission) -> list[Frame]:
    """Of equal frames, those in which the robots start where the mission has them start, if they do in any."""
    ways = [shapely.distance(start_space(mission), shapely.points(frame.place(starts))).mean() for frame in frames]
    return [frame for frame, way in zip(frames, ways, strict=True) if way < DEEPEST / 2] or frames


class _Fitter:
    def __init__(self, points: Points, hull: shapely.Geometry, mission: Mission) -> None:
        free = free_space(mission)
        self._points, self._centre, self.outline = points, shapely.get_coordinates(hull.centroid)[0], free.convex_hull
        self._filling = math.sqrt(self.outline.area / hull.area)  # the scale at which the tracks are the arena's size
        corners = np.reshape(free.buffer(2 * DEEPEST).bounds, (2, 2))
        self._origin, self._pixel = corners[0], np.ptp(corners, axis=0).max() / PIXELS
        x, y = np.meshgrid(*(np.arange(low, high, self._pixel) for low, high in corners.T), indexing="ij")
        depths = (ndimage.distance_transform_edt(~shapely.intersects_xy(free, x, y)) - 0.5) * self._pixel
        self._depths = depths.clip(0, DEEPEST)

    def cost(self, frame: Frame) -> float:
        """The mean of −log likelihood, if readings are even over the free floor and die away beyond it."""
        pixels = (frame.place(self._points) - self._origin) / self._pixel
        depths = ndimage.map_coordinates(self._depths, pixels.T, order=1, mode="nearest")
        return float(huber(3, depths / SPREAD).mean() - 2 * math.log(min(frame.scale, 1.2 * self._filling)))

    def guess(self, mirror: bool, turn: float) -> Frame:
        return self._about(Frame(mirror, self._filling, turn), shapely.get_coordinates(self.outline.centroid)[0])

    def in_unit(self, frame: Frame, unit: float) -> Frame:
        return self.fit(self._about(replace(frame, scale=unit), frame.place(self._centre)), scales=False, turns=False)

    def _about(self, frame: Frame, centre: Points) -> Frame:
        """The frame, shifted to put the middle of the tracks there."""
        x, y = centre - replace(frame, shift=(0, 0)).place(self._centre)
        return replace(frame, shift=(float(x), float(y)))

    def fit(self, start: Frame, *, scales: bool = True, turns: bool = True) -> Frame:
        centre, size = start.place(self._centre), math.sqrt(self.outline.area)

        free = np.flatnonzero([True, True, scales, turns])

        def moved(steps: NDArray[np.float64]) -> Frame:
            step = np.bincount(free, steps, 4)
            scale, turn = start.scale * math.exp(step[2]), start.turn + math.degrees(2 * step[3])
            return self._about(Frame(start.mirror, scale, turn), centre + size * step[:2])

        simplex = -0.05 * np.eye(len(free) + 1, len(free), -1)
        options = {"initial_simplex": simplex, "xatol": 1e-3, "fatol": 2e-3}
        return moved(minimize(lambda x: self.cost(moved(x)), simplex[0], method="Nelder-Mead", options=options).x)

    def rounded(self, frame: Frame, most: float) -> Frame:
        """With a usual unit and no shift, if the cost then stays within `most`, and with few digits."""
        if frame.scale not in UNITS and self.cost(whole := self.in_unit(frame, _nearest_unit(frame))) <= most:
            frame = whole
        if self.cost(unshifted := replace(frame, shift=(0, 0))) <= most:
            frame = unshifted
        rounded = replace(frame, scale=float(f"{frame.scale:.3g}"), turn=round(180 - (180 - frame.turn) % 360, 1))
        x, y = self._about(rounded, frame.place(self._centre)).shift if any(frame.shift) else (0, 0)
        return replace(rounded, shift=(round(x, 3), round(y, 3)))
