"""Random missions of the kinds that people draw. None is shipped, and no benchmark uses these seeds."""

import math
from collections.abc import Callable

import numpy as np
import shapely
from shapely import affinity

from democho.methods.cues.layouts import Drawing, Layout
from democho.mission import Demonstration, Mission
from democho.mission.filling import fill_region
from democho.mission.model import regular_polygon
from democho.mission.shapes import box
from democho.objective.sketch import Sketch
from democho.objective.transfer import as_areas

Geometry = shapely.Geometry


class Generator:
    """An arena of random shape and size, and the parts to furnish it with. Each public method makes a mission."""

    def __init__(self, seed: int) -> None:
        self._random = random = np.random.default_rng(seed)
        self._apothem, self._robots = random.uniform(1.05, 1.35), int(random.integers(16, 25))
        self._heading = random.uniform(0, math.tau)
        self._colour, self._other = random.permutation(["black", "white"]).tolist()
        arena = {"corners": regular_polygon(int(random.choice([4, 6, 8, 10, 16])), self._apothem)}
        self._bare = Mission(arena=arena, robots=self._robots, seconds=int(random.integers(100, 141)))

    def _at(self, out: float, turn: float = 0) -> tuple[float, float]:
        """`out` apothems from the middle, `turn` degrees round from the arena's own heading."""
        angle = self._heading + math.radians(turn)
        return round(out * self._apothem * math.cos(angle), 3), round(out * self._apothem * math.sin(angle), 3)

    def _disc(self, turn: float = 0, out: tuple[float, float] = (0.35, 0.62)) -> Geometry:
        radius = self._random.uniform(0.06, 0.078) * math.sqrt(self._robots)
        return shapely.Point(self._at(self._random.uniform(*out), turn)).buffer(radius)

    def _lamp(self, turn: float = 0) -> dict[str, object]:
        edge = self._bare.arena.geometry.intersection(shapely.LineString([(0, 0), self._at(3, turn)])).length
        return {"position": self._at((edge + 0.12) / self._apothem, turn)}

    def _mission(
        self, wanted: list[tuple[Geometry, float]], floor: list[tuple[Geometry, str]], **fields: object
    ) -> Mission:
        patches = [
            {"shape": "polygon", "colour": colour, "corners": area.corners, "holes": area.holes}
            for region, colour in floor
            for area in as_areas(region, None)
        ]
        mission = self._bare.replace(patches=patches, **fields)
        return mission.replace(demonstrations=[self._drawn(mission, wanted)])

    def _drawn(self, mission: Mission, wanted: list[tuple[Geometry, float]], **fields: object) -> Demonstration:
        counts = np.diff(np.round(self._robots * np.cumsum([0, *(share for _, share in wanted)]))).astype(int)
        marks = [fill_region(mission, region.buffer(-0.03), n) for (region, _), n in zip(wanted, counts, strict=True)]
        return Demonstration(points=np.concatenate(marks).tolist(), **fields)

    def _maybe_decoy(self) -> list[tuple[Geometry, str]]:
        return [(self._disc(self._random.uniform(130, 230)), self._other)] * (self._random.random() < 0.5)

    def find_a_patch(self) -> Mission:
        disc, far = self._disc(), {"shape": "circle", "centre": self._at(0.55, 180), "radius": 0.55}
        return self._mission([(disc, 1)], [(disc, self._colour)], start_regions=[far] * (self._random.random() < 0.5))

    def follow_a_light_to_a_patch(self) -> Mission:
        disc, lamp = self._disc(), self._lamp(self._random.uniform(-12, 12))
        return self._mission([(disc, 1)], [(disc, self._colour), *self._maybe_decoy()], lights=[lamp])

    def enter_a_room(self) -> Mission:
        """It has three walls and opens to the light. The floor behind its mouth may have the other colour."""
        depth, width, back = *self._random.uniform([0.26, 0.45], [0.42, 0.65]), self._random.uniform(-0.2, 0.1)
        angle = math.degrees(self._heading)

        def placed(x: float, y: float, *size: float) -> dict[str, object]:
            centre = affinity.rotate(shapely.Point(back + x, y), angle, (0, 0)).coords[0]
            return {"centre": centre, "size": size, "angle": angle}

        sides = [placed(0, side * (width / 2 + 0.02), depth, 0.04) for side in (-1, 1)]
        walls = [wall | {"height": 0.15} for wall in (*sides, placed(-depth / 2 - 0.02, 0, 0.04, width + 0.08))]
        room, behind = box(**placed(0, 0, depth, width)), box(**placed(depth / 2 - 1.2, 0, 2.4, 4))
        floor = [(behind, self._other)] * (self._random.random() < 0.75) + [(room, self._colour)]
        return self._mission([(room, 1)], floor, walls=walls, lights=[self._lamp()])

    def spread_out(self) -> Mission:
        turns = np.linspace(0, 360, self._random.integers(1, 5), endpoint=False)
        discs = shapely.union_all([self._disc(turn) for turn in turns])
        return self._mission([(self._bare.arena.geometry.difference(discs), 1)], [(discs, self._colour)])

    def split_up(self) -> Mission:
        one, other, share = self._disc(), self._disc(self._random.uniform(140, 220)), self._random.uniform(0.5, 0.82)
        return self._mission([(one, share), (other, 1 - share)], [(one, self._colour), (other, self._other)])

    def gather_anywhere(self) -> Mission:
        shown = self._drawn(self._bare, [(self._disc(), 1)], anywhere=True)
        return self._bare.replace(demonstrations=[shown])

    def choose_a_patch(self) -> Mission:
        discs = [self._disc(turn, (0.45, 0.6)) for turn in (0, 180)]
        mission = self._mission([(discs[0], 1)], [(disc, self._colour) for disc in discs])
        return mission.replace(demonstrations=[self._drawn(mission, [(discs[0], 1)], anywhere=True)])

    def fill_a_line(self) -> Mission:
        corners = [
            self._at(self._random.uniform(0.3, 0.7), turn) for turn in np.cumsum(self._random.uniform(60, 120, 4))
        ]
        band = shapely.LineString(corners).buffer(self._random.uniform(0.045, 0.09))
        return self._mission([(band, 1)], [(band, self._colour)])

    def fill_several_patches(self) -> Mission:
        count = int(self._random.integers(2, 7))
        spots = [shapely.Point(self._at(self._random.uniform(0.4, 0.7), 360 * k / count)) for k in range(count)]
        discs = shapely.union_all(shapely.buffer(spots, 0.08 * math.sqrt(self._robots / count)))
        return self._mission([(discs, 1)], [(discs, self._colour)])

    def _seats(self, rail: str | None) -> Mission:
        """A crooked line and a small group, with a seat for each robot."""
        turns = np.cumsum(self._random.uniform(60, 90, 3))
        line = shapely.LineString([self._at(self._random.uniform(0.45, 0.8), turn) for turn in [0, *turns]])
        share, group = self._random.uniform(0.7, 0.85), shapely.Point(self._at(0.55, -60)).buffer(0.15)
        sketch = Sketch(self._mission([(line.buffer(0.035), share), (group, 1 - share)], []))
        return Drawing(sketch, sketch.stages).built(Layout("white", seats=True, rail=rail))

    def take_a_seat(self) -> Mission:
        return self._seats(None)

    def follow_a_rail_to_a_seat(self) -> Mission:
        return self._seats("loop")

    def gather_by_a_light(self) -> Mission:
        return self._mission([(self._disc(out=(0.55, 0.8)), 1)], [], lights=[self._lamp()])

    def ring_a_light(self) -> Mission:
        centre = shapely.Point(self._at(self._random.uniform(0, 0.2)))
        ring = centre.buffer(self._random.uniform(0.45, 0.8)).exterior.buffer(0.04)
        lamp = {"position": centre.coords[0], "intensity": self._random.uniform(1.5, 5)}
        return self._mission([(ring, 1)], [], lights=[lamp])

    def line_the_walls(self) -> Mission:
        return self._mission([(self._bare.arena.geometry.buffer(-0.07).exterior.buffer(0.04), 1)], [])

    def fill_the_corners(self) -> Mission:
        arena = {"corners": regular_polygon(int(self._random.choice([3, 4, 5])), 0.75 * self._apothem)}
        mission, count = self._bare.replace(arena=arena), len(arena["corners"])
        corners = shapely.multipoints(arena["corners"]).buffer(0.16 * math.sqrt(self._robots / count))
        return mission.replace(
            demonstrations=[self._drawn(mission, [(corners.intersection(mission.arena.geometry), 1)])]
        )

    def draw_on_bare_floor(self) -> Mission:
        """No robot can sense it, and the nearest that a swarm gets is hard to find."""
        self._robots += int(self._random.integers(9))  # an outline takes more marks than a group
        self._bare = self._bare.replace(robots=self._robots)
        size, turns = self._random.uniform(0.5, 0.8), np.cumsum(self._random.uniform(45, 75, 6))
        line = shapely.LineString([self._at(size * self._random.uniform(0.6, 1), turn) for turn in turns])
        return self._mission([(line.buffer(0.045), 1)], [])

    def fill_the_middle(self) -> Mission:
        return self._mission([(shapely.Point(0, 0).buffer(self._random.uniform(0.4, 0.85) * self._apothem), 1)], [])

    def cover_a_large_patch(self) -> Mission:
        disc = shapely.Point(self._at(self._random.uniform(0, 0.7))).buffer(self._random.uniform(0.55, 0.9))
        patch = disc.intersection(self._bare.arena.geometry)
        return self._mission([(patch, 1)], [(patch, self._colour)])

    def _beyond_walls(self, *spans: tuple[float, float]) -> Mission:
        """They cover these spans of a line between the start and a patch, which may have a light behind it."""
        disc, along = self._disc(out=(0.5, 0.65)), {"angle": math.degrees(self._heading), "height": 0.15}
        walls = [
            along | {"centre": self._at((low + high) / 2, 90), "size": (0.04, (high - low) * self._apothem)}
            for low, high in spans
        ]
        start = {"shape": "circle", "centre": self._at(0.55, 180), "radius": 0.5}
        lights = [self._lamp()] * (self._random.random() < 0.75)
        return self._mission([(disc, 1)], [(disc, self._colour)], walls=walls, start_regions=[start], lights=lights)

    def get_past_a_wall(self) -> Mission:
        return self._beyond_walls((-self._random.uniform(0.3, 0.7), self._random.uniform(0.5, 0.9)))

    def go_through_a_door(self) -> Mission:
        middle, half = self._random.uniform(-0.2, 0.2), self._random.uniform(0.15, 0.3)
        return self._beyond_walls((-1.4, middle - half), (middle + half, 1.4))

    def visit_two_patches(self) -> Mission:
        first, second = (self._disc(turn).buffer(0.1) for turn in (0, 180))
        mission = self._mission([(second, 1)], [(first, self._colour), (second, self._other)], lights=[self._lamp()])
        early = self._drawn(mission, [(first, 1)], time=int(self._random.integers(20, 35)))
        return mission.replace(demonstrations=[early, *mission.demonstrations])


KINDS: dict[str, Callable[[Generator], Mission]] = {
    name: method for name, method in vars(Generator).items() if not name.startswith("_")
}


def generate(kind: str, seed: int) -> Mission:
    return KINDS[kind](Generator(seed)).replace(name=f"{kind.replace('_', ' ')} {seed}")
