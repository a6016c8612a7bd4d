"""Generated drawings and swarms whose right verdict is plain by construction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely import affinity, ops

from democho.mission import Mission
from democho.mission.filling import fill_region
from democho.mission.model import regular_polygon
from democho.mission.space import free_space

SIZES = (5, 8, 12, 20, 20, 30, 50, 100, 200)
HITS = ("even", "jittered", "random", "stragglers")
MISSES = ("near miss", "part missing", "wrong shares", "scatter", "many astray", "huddle")


def arc(radius: float, start: float, end: float, x: float = 0, y: float = 0) -> list[tuple[float, float]]:
    angles = np.radians(np.linspace(start, end, 40))
    return list(zip(x + radius * np.cos(angles), y + radius * np.sin(angles), strict=True))


def spiral(turns: float) -> list[tuple[float, float]]:
    along = np.linspace(0.2, 1, 80)
    return list(zip(along * np.cos(2 * np.pi * turns * along), along * np.sin(2 * np.pi * turns * along), strict=True))


def disc(x: float, y: float, radius: float) -> shapely.Geometry:
    return shapely.Point(x, y).buffer(radius, quad_segs=12)


def lines(*paths: list[tuple[float, float]]) -> shapely.Geometry:
    return shapely.MultiLineString(paths)


# Each within the unit circle: its separate parts, and the fewest robots that can show it.
SHAPES = {
    "bar": ([lines([(-0.9, 0), (0.9, 0)])], 5),
    "arc": ([lines(arc(0.8, 0, 170))], 8),
    "ring": ([lines(arc(0.8, 0, 360))], 8),
    "L": ([lines([(-0.5, 0.8), (-0.5, -0.6), (0.6, -0.6)])], 12),
    "T": ([lines([(-0.7, 0.6), (0.7, 0.6)], [(0, 0.6), (0, -0.9)])], 12),
    "X": ([lines([(-0.7, -0.7), (0.7, 0.7)], [(-0.7, 0.7), (0.7, -0.7)])], 20),
    "Z": ([lines([(-0.6, 0.7), (0.6, 0.7), (-0.6, -0.7), (0.6, -0.7)])], 20),
    "spiral": ([lines(spiral(1.6))], 30),
    "rails": ([lines([(-0.7, y), (0.7, y)]) for y in (-0.5, 0.5)], 12),
    "face": ([lines(arc(1, 0, 360)), disc(-0.35, 0.3, 0.13), disc(0.35, 0.3, 0.13), lines(arc(0.5, 200, 340))], 50),
    "smile": ([lines(arc(0.8, 200, 340)), disc(-0.4, 0.5, 0.17), disc(0.4, 0.5, 0.17)], 20),
    "blob": ([disc(0.5, 0, 0.4)], 5),
    "slab": ([shapely.box(-0.8, 0.1, 0.8, 0.55)], 8),
    "triangle": ([shapely.Polygon([(-0.7, -0.4), (0.7, -0.4), (0, 0.8)])], 12),
    "two groups": ([disc(-0.6, 0, 0.3), disc(0.6, 0.1, 0.3)], 5),
    "unequal groups": ([disc(-0.55, 0, 0.4), disc(0.7, 0, 0.23)], 12),
    "three groups": ([disc(x, y, 0.25) for x, y in arc(0.7, 0, 351)[:39:13]], 12),
}
# Kept out of the cases on which the rules were set.
FRESH_SHAPES = {
    "S": ([lines(arc(0.45, 20, 270, 0, 0.45), arc(0.45, 90, -160, 0, -0.45))], 20),
    "E": ([lines([(0.5, 0.8), (-0.5, 0.8), (-0.5, -0.8), (0.5, -0.8)], [(-0.5, 0), (0.4, 0)])], 30),
    "V": ([lines([(-0.6, 0.7), (0, -0.8), (0.6, 0.7)])], 12),
    "frame": ([lines([(-0.65, -0.65), (0.65, -0.65), (0.65, 0.65), (-0.65, 0.65), (-0.65, -0.65)])], 20),
    "wave": ([lines([(x, 0.25 * np.sin(5 * x)) for x in np.linspace(-0.9, 0.9, 40)])], 12),
    "stick": ([lines([(-0.3, -0.7), (0.5, 0.6)])], 5),
    "i": ([lines([(0, -0.9), (0, 0.15)]), disc(0, 0.75, 0.2)], 12),
    "square": ([shapely.box(-0.1, -0.1, 0.65, 0.65)], 5),
    "crescent": ([disc(0, 0, 0.85).difference(disc(0.4, 0, 0.8))], 20),
    "four groups": ([disc(x, y, 0.22) for x in (-0.55, 0.55) for y in (-0.55, 0.55)], 20),
    "disc and box": ([disc(-0.6, 0, 0.3), shapely.box(0.3, -0.35, 0.85, 0.35)], 8),
}


class VerdictCase(NamedTuple):
    name: str
    kind: str
    mission: Mission
    swarm: np.ndarray


def drawing(parts: list[shapely.Geometry], width: float) -> dict[str, list[dict]]:
    """The parts as paint."""
    pieces = shapely.get_parts(parts)
    return {
        "strokes": [{"points": list(p.coords), "width": width} for p in pieces if not p.area],
        "areas": [{"corners": list(p.exterior.coords)[:-1]} for p in pieces if p.area],
    }


class Scene:
    """One drawing, at a random size and angle, painted or as marks."""

    def __init__(self, shape: list[shapely.Geometry], robots: int, random: np.random.Generator) -> None:
        self.robots, self._random = robots, random
        width, angle = random.choice([0, 0.08, 0.12]), random.uniform(0, 360)
        radius = random.uniform(0.65, 0.9)
        while True:  # until there is room for the robots, in an arena that grows with the drawing
            self.parts = [
                affinity.rotate(affinity.scale(p, radius, radius, origin=(0, 0)), angle, (0, 0)) for p in shape
            ]
            areas = np.array([(p if p.area else p.buffer(max(width, 0.07) / 2)).area for p in self.parts])
            if areas.sum() >= robots * 0.009:
                break
            radius *= 1.1
        self.radius, self.counts = radius, np.diff(np.round(np.cumsum([0, *areas]) * robots / areas.sum())).astype(int)
        self.empty = Mission(robots=robots, arena={"corners": regular_polygon(12, max(1.226, radius / 0.72))})
        self.painted = random.random() < 0.5
        self.regions = [p if p.area else p.buffer(width / 2 * self.painted + 0.001) for p in self.parts]
        shown = drawing(self.parts, width)
        if not self.painted:
            shown = {"points": (self.even(self.regions, self.counts) + random.normal(0, 0.005, (robots, 2))).tolist()}
        self.mission = self.empty.replace(demonstrations=[shown])

    def even(self, regions: list[shapely.Geometry], counts: np.ndarray) -> np.ndarray:
        seed = int(self._random.integers(1 << 30))
        return np.concatenate([fill_region(self.empty, r, n, seed=seed) for r, n in zip(regions, counts, strict=True)])

    def dropped(self, region: shapely.Geometry, count: int) -> np.ndarray:
        """At random, each robot trying a few times for a spot of its own."""
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(region))
        chosen = self._random.choice(triangles, (count, 5), p=shapely.area(triangles) / shapely.area(triangles).sum())
        corners = shapely.get_coordinates(chosen).reshape(count, 5, 4, 2)[:, :, :3]
        swarm = np.empty((0, 2))
        for tries in np.einsum("ntc,ntcd->ntd", self._random.dirichlet(np.ones(3), (count, 5)), corners):
            clear = np.linalg.norm(tries[:, None] - swarm, axis=2).min(1, initial=1) > 0.07
            swarm = np.r_[swarm, tries[None, clear.argmax()]]
        return swarm

    def astray(self, swarm: np.ndarray, count: int) -> np.ndarray:
        elsewhere = free_space(self.empty).difference(shapely.union_all(self.regions).buffer(0.25))
        return np.r_[self._random.permutation(swarm)[count:], self.dropped(elsewhere, count)]

    def hit(self, kind: str) -> np.ndarray:
        if kind == "random":
            return np.concatenate([self.dropped(r, n) for r, n in zip(self.regions, self.counts, strict=True)])
        swarm = self.even(self.regions, self.counts)
        swarm += self._random.normal(0, {"even": 0, "jittered": 0.03, "stragglers": 0.015}[kind], swarm.shape)
        return self.astray(swarm, max(1, self.robots // 10)) if kind == "stragglers" else swarm

    def miss(self, kind: str) -> np.ndarray | None:
        """None if this drawing has no plain miss of the kind."""
        whole, several = shapely.union_all(self.regions), len(self.parts) > 1
        if kind == "near miss":  # all the robots are 10 to 20 cm beside the drawing
            beside = whole.buffer(0.2).difference(whole.buffer(0.1 if self.painted else 0.13))
            return self.dropped(beside.intersection(free_space(self.empty)), self.robots)
        if kind == "scatter":
            return self.dropped(free_space(self.empty), self.robots)
        if kind == "many astray":
            return self.astray(self.hit("even"), round(0.4 * self.robots))
        if kind == "huddle":  # in the middle of a line or of several parts
            return None if not several and self.parts[0].area else self.even([disc(0, 0, 0.15)], [self.robots])
        if several:
            return self._unshared(kind)
        return self._cut_short() if kind == "part missing" else None

    def _unshared(self, kind: str) -> np.ndarray | None:
        counts = self.counts.copy()
        loser = self._random.integers(len(counts)) if kind == "part missing" else counts.argmax()
        if kind == "wrong shares" and counts[loser] < 4:
            return None
        kept = 0 if kind == "part missing" else counts[loser] // 3
        counts[loser - 1] += counts[loser] - kept
        counts[loser] = kept
        return self.even(self.regions, counts)

    def _cut_short(self) -> np.ndarray | None:
        """A cross loses an arm, and another line or a large area its last half."""
        (part,) = self.parts
        if part.area:
            if 2 * shapely.minimum_bounding_radius(part) < 1.1:
                return None
            left, bottom, right, top = part.bounds
            x, y = part.centroid.coords[0]
            half = (
                shapely.box(left, bottom, x, top)
                if right - left > top - bottom
                else shapely.box(left, bottom, right, y)
            )
            return self.even([part.intersection(half)], [self.robots])
        *whole, last = part.geoms
        kept = shapely.union_all([*whole, ops.substring(last, 0, 0.5, normalized=True)])
        if kept.length > 0.76 * part.length or (whole and self.robots < 20):
            return None
        return self.even([kept], [self.robots])


def cases(shapes: dict, drawings: int, seed: int) -> Iterator[VerdictCase]:
    random = np.random.default_rng(seed)
    for k in range(drawings):
        name = list(shapes)[k % len(shapes)]
        parts, fewest = shapes[name]
        scene = Scene(parts, int(random.choice([size for size in SIZES if size >= fewest])), random)
        label = f"{name}, {scene.robots}, {'painted' if scene.painted else 'marks'}"
        for kind in (*HITS, *MISSES):
            if (swarm := scene.hit(kind) if kind in HITS else scene.miss(kind)) is not None:
                yield VerdictCase(label, kind, scene.mission, swarm)
