"""Sort the demonstrations of one time into the different things that they show."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.core.geometry import Points
from democho.objective.sketch.grid import FloorGrid
from democho.objective.sketch.ground import Ground
from democho.objective.sketch.parts import Part, merged, redraw
from democho.objective.sketch.placing import Placer
from democho.objective.sketch.points import ROOMY
from democho.objective.sketch.transport import Transport, mean_way

MOST_ALTERNATIVES = 8
MOST_COMPARED = 5  # demonstrations of one alternative that give its shape, and that a run is measured against
OVERLAP = 0.7  # of each drawing's places that are on or beside the other, if both show one thing


class Alternative:
    """One thing that may be done, as one or more demonstrations show it.

    If it is `free`, each part may be anywhere on its colour and at any angle. Its `swarms` are then where they were
    drawn, and its `parts`, `shape` and `way` are where the first of them was.
    """

    def __init__(self, swarms: list[Points], parts: list[Part], free: bool, grid: FloorGrid, ground: Ground) -> None:
        self.swarms, self.parts, self.free = swarms, parts, free
        self.grid, self.ground = grid, ground

    @cached_property
    def shape(self) -> shapely.Geometry:
        return shapely.union_all([part.region for part in self.parts])

    @cached_property
    def way(self) -> NDArray[np.float64]:
        """Metres from every node of the grid to the shape, around walls."""
        inside = np.flatnonzero(shapely.contains_xy(self.shape, *self.grid.points.T))
        return self.grid.distance_to(np.union1d(inside, self.grid.nodes(self.swarms[0])))

    @cached_property
    def placer(self) -> Placer:
        return Placer(self.parts, self.swarms[0], self.ground)

    @cached_property
    def _transport(self) -> Transport:
        return Transport(self.swarms[:MOST_COMPARED], self.grid)

    def distance(self, swarms: Points | Sequence[Points]) -> Points:
        """The mean way that each swarm's robots would have to go to stand on the nearest demonstration."""
        if self.free:
            return np.array([mean_way(swarm, self.placer.places(self.placer.poses(swarm))) for swarm in swarms])
        return self._transport.distances(swarms).min(1)

    @cached_property
    def redraw_distance(self) -> float:
        return float(np.median(self.distance(redraw(self.parts, 8))))

    def is_near(self, other: "Alternative") -> bool:
        return bool(self.distance(other.swarms[:1])[0] <= ROOMY + 2 * self.redraw_distance)

    def holds(self, swarm: Points) -> bool:
        """Whether most of the swarm is on the shape or beside it."""
        seen = [pose.undo(swarm) for pose in self.placer.poses(swarm)] if self.free else [swarm] * len(self.parts)
        away = np.min([part.tree.query(robots)[0] for part, robots in zip(self.parts, seen, strict=True)], axis=0)
        return bool(np.mean(away < 2 * ROOMY / 3) >= OVERLAP)

    def freed(self, swarms: list[Points]) -> "Alternative":
        return Alternative(swarms, self.parts, True, self.grid, self.ground)


def sort_into_alternatives(drawings: list[Alternative]) -> list[Alternative]:
    """`drawings` has one for each demonstration."""
    found = []
    for same in _sorted(drawings, _show_the_same):
        first, swarms = same[0], [drawing.swarms[0] for drawing in same]
        parts = first.parts if first.free else merged([drawing.parts for drawing in same[:MOST_COMPARED]])
        found.append(Alternative(swarms, parts, first.free, first.grid, first.ground))
    return [
        same[0].freed([swarm for each in same for swarm in each.swarms]) if len(same) > 1 else same[0]
        for same in _sorted(found, _differ_only_in_place)
    ][:MOST_ALTERNATIVES]


def _sorted(left: list[Alternative], alike: Callable[[Alternative, Alternative], bool]) -> list[list[Alternative]]:
    found: list[list[Alternative]] = []
    while left and len(found) < 2 * MOST_ALTERNATIVES:
        found.append([left[0], *(other for other in left[1:] if alike(left[0], other))])
        left = [other for other in left if other not in found[-1]]
    return found


def _show_the_same(first: Alternative, second: Alternative) -> bool:
    return (
        first.free == second.free
        and (not first.free or _colours(first) == _colours(second))
        and first.is_near(second)
        and first.holds(second.swarms[0])
        and second.holds(first.swarms[0])
    )


def _differ_only_in_place(first: Alternative, second: Alternative) -> bool:
    if not (first.free or second.free) and (first.is_near(second) or (_at_walls(first) and _at_walls(second))):
        return False
    return _show_the_same(first.freed(first.swarms), second.freed(second.swarms))


def _colours(alternative: Alternative) -> list[str]:
    """One for each group; a lone mark is none."""
    return sorted(part.colour or "grey" for part in alternative.parts if part.robots > 1)


def _at_walls(alternative: Alternative) -> bool:
    """On grey floor, a wall is something that robots can sense, so that it may be what was meant."""
    walls = alternative.ground.floor.boundary
    return all(not part.colour and part.region.dwithin(walls, 0.01) for part in alternative.parts)
