"""The ways in which a drawing can be marked, and the arena that each of them gives."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from democho.core import limits
from democho.core.geometry import Points
from democho.methods.cues.fitting import NARROWEST, SMOOTHING, lamp_choices, patches_over
from democho.methods.cues.rails import RAILS, rail_through, way_back
from democho.mission import CirclePatch, Light, Mission, Patch, RectanglePatch
from democho.mission.shapes import Colour
from democho.objective.sketch import Sketch, Stage

OTHER: dict[Colour, Colour] = {"white": "black", "black": "white"}
STEP = 0.01  # metres by which a piece grows on each side
BAND_MARGIN = 0.015  # it makes the band under a line of marks 10 cm wide, as robots stop near a patch's edge
MOST_STEPS = 5
RAIL_WIDTH = NARROWEST + 0.004  # so that rounding leaves it no narrower
LIKE_THE_PAINT = 0.85  # the least intersection over union of the patches and the paint: 0.8, and some to spare
THE_PAINT = "paint"  # the kind of rail that adds no line to what was painted
CIRCUIT = "circuit"  # the kind that is a loop with a way back from seats at a wall
NEAR_THE_EDGE = 0.1  # metres; a seat deeper in the paint than this is not stretched to its edge
MOST_SEATS = limits.PATCHES // 2
UNDER_FILLED, OVER_FILLED = 0.8, 1.15  # of a piece's due; less is chance, in the few runs that a layout gets


@dataclass(frozen=True)
class Layout:
    colour: Colour | None  # that robots stop on, or None if the floor stays; bands for several stages take both in turn
    seats: bool = False  # a disc for each robot, and not a band under each part
    rail: str | None = None  # the kind of line, in the other colour, that joins the seats
    across: bool = False  # a seat on paint reaches both of its edges, and not only the nearer
    growth: tuple[int, ...] = ()  # steps, for each seat or each part; none if empty
    lamps: tuple[Light, ...] = ()

    @property
    def extras(self) -> int:
        """How many things make it more work to build."""
        return len(self.lamps) + (len(set(self.growth)) > 1)


class Drawing:
    """The stages that need marking. Of several alternatives one is marked, as more would split the swarm."""

    def __init__(self, sketch: Sketch, stages: Sequence[Stage]) -> None:
        self.sketch, self.mission, self.stages = sketch, sketch.mission, stages
        self._arena = self.mission.arena.geometry
        chosen = [max(stage.alternatives, key=lambda alternative: len(alternative.swarms)) for stage in stages]
        self._seats = [alternative.swarms[0] for alternative in chosen]
        self._parts = [alternative.parts for alternative in chosen]
        self._paint, self._marked = (
            shapely.union_all([part.region for parts in self._parts for part in parts if part.painted == painted])
            for painted in (True, False)
        )
        self._way_back = way_back(np.concatenate(self._seats), sketch.ground.floor)
        self._rail = cache(self._lay_rail)

    def layouts(self, colour: Colour, *, rails: bool) -> Iterator[Layout]:
        """One of each kind. A band with a lamp comes first, as most machines can do something with it."""
        lamps, seated = [*self.lamps(), ()], self.mission.robots * len(self.stages) <= MOST_SEATS
        for seats in (False, True) if seated and len(self.stages) == 1 else (False,):
            yield from (Layout(colour, seats, lamps=each) for each in lamps)
        if not (rails and seated) or len(self.stages) > 2:
            return
        painted = not self._paint.is_empty
        kinds = [THE_PAINT, "tree"] if painted else [*RAILS, *[CIRCUIT] * bool(len(self._way_back))]
        for rail, across, each in product(kinds, {False, painted}, lamps):
            yield Layout(colour, True, rail, across, lamps=each)

    def lamps(self) -> list[tuple[Light, ...]]:
        """An arena that has a light gets no more: robots sense only the sum."""
        if any(light.intensity for light in self.mission.lights):
            return []
        return lamp_choices([[part.region for part in parts] for parts in self._parts], self.mission)

    def built(self, layout: Layout) -> Mission | None:
        """None if the floor would not show what was painted, or the mission would pass its limits."""
        try:
            patches = list(self._patches(layout))
            cued = self.mission.replace(
                patches=(*self.mission.patches, *patches), lights=(*self.mission.lights, *layout.lamps)
            )
        except ValueError:
            return None
        return cued if not layout.colour or self._shows_the_paint(patches) else None

    def _patches(self, layout: Layout) -> Iterator[Patch]:
        if not (colour := layout.colour):
            return
        if layout.rail:
            yield from self._rail(layout.rail, OTHER[colour])
        growth = iter(STEP * self._growth(layout))
        for seats, parts in zip(self._seats, self._parts, strict=True):
            if layout.seats:
                yield from (self._seat(place, next(growth), colour, layout) for place in seats)
            else:
                bands = [p.region.buffer(next(growth) + BAND_MARGIN * (p.is_line and not p.painted)) for p in parts]
                yield from patches_over(shapely.union_all(bands).intersection(self._arena), colour)
            colour = colour if layout.rail else OTHER[colour]

    def _seat(self, place: Points, growth: float, colour: Colour, layout: Layout) -> Patch:
        """A disc. Robots follow the edge of a painted rail, so there it is a strip that reaches that edge."""
        point, paint = shapely.Point(place), self._paint
        room = self._arena.boundary.distance(point) - NARROWEST / 2
        radius = round(NARROWEST / 2 + min(growth, STEP * max(0, room // STEP)), 3)
        if not (layout.rail and paint.contains(point) and radius < paint.boundary.distance(point) <= NEAR_THE_EDGE):
            return CirclePatch(colour=colour, centre=place.round(3).tolist(), radius=radius)
        outwards = shapely.get_coordinates(shapely.shortest_line(point, paint.boundary))[1] - place
        depth = float(np.linalg.norm(outwards))
        back = depth if layout.across else radius
        return RectanglePatch(
            colour=colour,
            centre=(place + outwards / depth * (depth - back) / 2).round(3).tolist(),
            size=(round(depth + back + 2 * SMOOTHING, 3), 2 * radius),
            angle=round(math.degrees(math.atan2(outwards[1], outwards[0])), 1),
        )

    def _lay_rail(self, kind: str, colour: Colour) -> list[Patch]:
        seats, floor = np.concatenate(self._seats), self.sketch.ground.floor
        if kind == CIRCUIT:
            seats, kind = np.concatenate([seats, self._way_back]), "loop"
        line = shapely.multipoints(seats) if kind == THE_PAINT else rail_through(seats, kind, floor)
        rail = line.buffer(RAIL_WIDTH / 2, quad_segs=4).union(self._paint)
        return patches_over(rail.intersection(self._arena), colour)

    def _shows_the_paint(self, patches: list[Patch]) -> bool:
        if self._paint.is_empty:
            return True
        beside_marks = self._marked.buffer(2 * BAND_MARGIN)
        paint = self._paint.intersection(self._arena).difference(beside_marks)
        laid = shapely.union_all([patch.geometry for patch in patches]).difference(beside_marks)
        return bool(paint.intersection(laid).area >= LIKE_THE_PAINT * paint.union(laid).area)

    def _growth(self, layout: Layout) -> NDArray[np.intp]:
        pieces = sum(map(len, self._seats if layout.seats else self._parts))
        return np.array(layout.growth or [0] * pieces)

    def resized(self, layout: Layout, steps: int | NDArray[np.intp]) -> Layout:
        """A seat starts at its smallest, and a band can lose its margin."""
        growth = (self._growth(layout) + steps).clip(0 if layout.seats else -2, MOST_STEPS)
        return replace(layout, growth=tuple(growth.tolist()) if growth.any() else ())

    def shortfall(self, layout: Layout, snapshots: Points) -> NDArray[np.intp]:
        """For each piece: 1 if it gets too few robots, −1 if too many. `snapshots` has all of the sketch's times."""
        filled = []
        for stage, seats, parts in zip(self.stages, self._seats, self._parts, strict=True):
            robots = snapshots[:, self.sketch.stages.index(stage)].reshape(-1, 2)
            if layout.seats:
                nearest, dues = KDTree(seats).query(robots)[1], np.ones(len(seats))
            else:
                nearest = np.argmin([part.tree.query(robots)[0] for part in parts], axis=0)
                dues = np.array([max(part.robots, 1e-3) for part in parts])
            filled.append(np.bincount(nearest, minlength=len(dues)) / len(snapshots) / dues)
        shares = np.concatenate(filled)
        return (shares < UNDER_FILLED).astype(np.intp) - (shares > OVER_FILLED)
