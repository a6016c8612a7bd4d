"""Demonstrations, sorted by their time and into alternatives."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from democho.core.geometry import Points
from democho.hooks import OwnLandmarks
from democho.mission import Mission
from democho.mission.paint import marks_of
from democho.objective.sketch.grid import FloorGrid
from democho.objective.sketch.places import ways_to
from democho.objective.sketch.points import ROOMY, as_swarm
from democho.objective.sketch.shape import drawn_nodes, leeway, redraw
from democho.objective.sketch.transport import Transport
from democho_sim import ROBOT_RADIUS, TICKS_PER_SECOND

MOST_ALTERNATIVES = 8
MOST_COMPARED = 16  # demonstrations that a run is measured against


class Stage:
    """What is asked for at one time. Each demonstration has one place per robot."""

    def __init__(self, time: float, swarms: list[Points], grid: FloorGrid) -> None:
        self.time = time
        self.swarms = swarms
        self._grid = grid

    @cached_property
    def alternatives(self) -> list[list[Points]]:
        """Demonstrations that show the same thing, together. Any one of these lists may be met."""
        found: list[list[Points]] = []
        left = self.swarms
        while left and len(found) < MOST_ALTERNATIVES:
            if len(left) == 1:
                return [*found, left]
            transport = Transport(left[:1], self._grid)
            same = ROOMY + 2 * np.mean(transport.distances(redraw(left[0], 4, self._grid)))
            alike = transport.distances(left)[:, 0] <= same
            alike[0] = True
            found.append([swarm for swarm, taken in zip(left, alike, strict=True) if taken])
            left = [swarm for swarm, taken in zip(left, alike, strict=True) if not taken]
        return found

    @cached_property
    def _compared(self) -> list[list[Points]]:
        return [swarms[: MOST_COMPARED // len(self.alternatives)] for swarms in self.alternatives]

    @cached_property
    def _transport(self) -> Transport:
        return Transport([swarm for swarms in self._compared for swarm in swarms], self._grid)

    def distance(self, positions: Points | list[Points]) -> Points:
        """Metres from each swarm of shape (episodes, robots, 2) to the nearest demonstration."""
        return self._transport.distances(positions).min(1)

    @cached_property
    def ways(self) -> list[NDArray[np.float64]]:
        """From every node of the grid to each alternative's drawn shape."""
        return [self._grid.distance_to(drawn_nodes(swarms, self._grid)) for swarms in self.alternatives]

    @cached_property
    def _on_shapes(self) -> list[NDArray[np.bool_]]:
        return [way <= max(ROOMY, leeway(swarms[0])) for way, swarms in zip(self.ways, self.alternatives, strict=True)]

    def arrived(self, positions: Points | list[Points]) -> Points:
        """The share of each swarm that is on the drawn shape or right beside it."""
        return np.array([max(on[self._grid.nodes(swarm)].mean() for on in self._on_shapes) for swarm in positions])

    @cached_property
    def redraw_distance(self) -> float:
        """What another drawing of the same thing would score: as the demonstrations differ, or else as modelled."""
        redrawn = [redraw(swarms[0], 8, self._grid) for swarms in self._compared]
        modelled = max(float(np.median(self.distance(np.concatenate(redrawn)))), ROBOT_RADIUS)
        between = self._transport.distances([swarm for swarms in self._compared for swarm in swarms])
        np.fill_diagonal(between, np.inf)
        has_twin = np.repeat([len(swarms) > 1 for swarms in self._compared], [len(s) for s in self._compared])
        return max(modelled, float(np.median(between.min(1)[has_twin]))) if has_twin.any() else modelled


class Sketch:
    """A mission's demonstrations, one stage for each of their times."""

    def __init__(self, mission: Mission, landmarks: OwnLandmarks | None = None) -> None:
        self.mission = mission
        self.grid = FloorGrid(mission)
        self.landmarks = ways_to(landmarks(mission), self.grid) if landmarks else {}
        marks: dict[float, list[Points]] = {}
        for demonstration in mission.demonstrations:
            tick = max(1, round((demonstration.time or mission.seconds) * TICKS_PER_SECOND))
            marks.setdefault(tick / TICKS_PER_SECOND, []).append(marks_of(demonstration, mission))
        self.stages = [
            Stage(time, [as_swarm(m, mission.robots, self.grid) for m in marks[time]], self.grid)
            for time in sorted(marks)
        ]

    @property
    def times(self) -> list[float]:
        return [stage.time for stage in self.stages]
