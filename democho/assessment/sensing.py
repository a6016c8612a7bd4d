"""Whether anything that a robot can sense marks the place that a sketch shows."""

from collections.abc import Iterator

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from democho.controller import CHOCOLATE, ModuleSet
from democho.controller.extended import CIRCLING, WALL_FOLLOWING
from democho.mission.colours import COLOURS, colour_at
from democho.mission.floor import compile_floor
from democho.objective.sketch import Alternative, Sketch, Stage
from democho.objective.sketch.points import ROOMY

Nodes = NDArray[np.bool_]
GREY = COLOURS.index("grey")
# Floor marks a drawing if this share of it is on or beside the drawing, and the same share of the drawing beside it.
ALIKE, BESIDE = 0.8, 0.05
COLOURED = 1 / 3  # of a part, from which it is taken to mean a patch; a line along the edge has about half
UNMARKED = (
    "Nothing that a robot can sense marks the place that was drawn. Robots have no map: they know only the colour of "
    "the floor under them, the way to a light, and the walls and robots around them."
)
SHAPE = "Robots can gather anywhere by themselves, but nothing that they can sense gives them the shape that was drawn."
WALL = "Only a wall marks the place that was drawn. Chocolate's modules steer away from walls, and cannot keep to one."
SOME_WALL = "Only a wall marks the place that was drawn, and robots cannot tell one stretch of wall from another."
PART = "The sketch covers only part of the {} floor, and nothing that a robot can sense tells it which part."
AMBIGUOUS = "The place that was drawn has the same colour as another, and nothing lets a robot tell the two apart."


class Senses:
    """The floor that robots can tell apart: each colour, its edge, and its ends towards and away from a light.

    With the extended modules they can also keep to the walls, or to a ring round a light.
    """

    def __init__(self, sketch: Sketch, modules: ModuleSet = CHOCOLATE) -> None:
        mission, self._grid, self._behaviours = sketch.mission, sketch.grid, modules.behaviours
        self._colours = colour_at(compile_floor(mission), self._grid.points)
        self._lights = [light.position for light in mission.lights_on]

    def share_of(self, colour: str) -> float:
        """Of the arena."""
        return float(np.mean(self._colours == COLOURS.index(colour)))

    def lack(self, stage: Stage) -> str | None:
        """Why robots cannot tell the drawn place from others, or None if they can for some alternative."""
        lacks = [self._lack(alternative) for alternative in stage.alternatives]
        return lacks[0] if all(lacks) else None

    def _lack(self, alternative: Alternative) -> str | None:
        if alternative.free and all(part.is_round or part.robots < 4 for part in alternative.parts):
            return None
        for colour, drawn in self._drawn_on(alternative).items():
            floor = self._colours == colour
            if any(self._alike(drawn, sensed) for sensed in self._sensed(floor, drawn)):
                continue
            if colour == GREY:
                at_wall = np.median(self._grid.clearance[drawn]) < ROOMY
                wall = SOME_WALL if WALL_FOLLOWING in self._behaviours else WALL
                return SHAPE if alternative.free else wall if at_wall else UNMARKED
            if not self._alike(drawn, self._grid.joined_to(floor, np.flatnonzero(drawn))):
                return PART.format(COLOURS[colour])
            if not alternative.free:
                return AMBIGUOUS
        return None

    def _drawn_on(self, alternative: Alternative) -> dict[int, Nodes]:
        """The nodes of the parts, by the colour that each part lies on."""
        found: dict[int, Nodes] = {}
        for part in alternative.parts:
            nodes = shapely.contains_xy(part.region, *self._grid.points.T)
            nodes[self._grid.nodes(part.samples)] = True
            shares = np.bincount(self._colours[nodes], minlength=len(COLOURS)) / nodes.sum()
            shares[GREY] = COLOURED
            found[int(shares.argmax())] = found.get(int(shares.argmax()), False) | nodes
        return found

    def _sensed(self, floor: Nodes, drawn: Nodes) -> Iterator[Nodes]:
        if not floor.any():
            return
        yield floor
        if not floor.all():
            yield floor & self._beside(~floor)
        if WALL_FOLLOWING in self._behaviours:
            yield floor & (self._grid.clearance < ROOMY / 2)
        if self._lights:
            way = cdist(self._grid.points, self._lights).min(1)
            for end in way, -way:
                yield floor & (end <= np.sort(end[floor])[: drawn.sum()][-1])
            if CIRCLING in self._behaviours:
                yield floor & (np.abs(way - np.median(way[drawn])) < BESIDE)

    def _alike(self, drawn: Nodes, sensed: Nodes) -> bool:
        return bool(
            sensed.any() and min(self._beside(drawn)[sensed].mean(), self._beside(sensed)[drawn].mean()) >= ALIKE
        )

    def _beside(self, nodes: Nodes) -> Nodes:
        return self._grid.distance_to(np.flatnonzero(nodes)) <= max(BESIDE, self._grid.cell)
