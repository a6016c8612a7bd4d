"""Demonstrations, sorted by their time."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from democho.core.errors import InputError
from democho.core.geometry import Points
from democho.hooks import OwnLandmarks
from democho.mission import Demonstration, Mission
from democho.mission.model import tick_at
from democho.mission.paint import marks_of
from democho.objective.sketch.alternatives import MOST_ALTERNATIVES, Alternative, sort_into_alternatives
from democho.objective.sketch.grid import FloorGrid
from democho.objective.sketch.ground import Ground
from democho.objective.sketch.parts import parts_of
from democho.objective.sketch.places import ways_to
from democho.objective.sketch.points import as_swarm
from democho_sim import ROBOT_RADIUS, TICKS_PER_SECOND

# So many demonstrations of one time are read, evenly from among all; fewer, if they would hold more places.
MOST_READ, MOST_PLACES = 32, 5000


class Stage:
    """What is asked for at one time. `swarms` and `avoided` have one place per robot for each demonstration."""

    def __init__(self, time: float, demonstrations: list[Demonstration], sketch: "Sketch") -> None:
        self.time, self._sketch = time, sketch
        self.wanted = [shown for shown in demonstrations if not shown.avoid]
        self.unwanted = [shown for shown in demonstrations if shown.avoid]
        if not self.wanted:
            raise InputError(
                f"Every demonstration at {time:g} s shows what to avoid. Add one that shows where the swarm should be."
            )
        self._swarm_of = cache(self._as_swarm)

    def _as_swarm(self, shown: Demonstration) -> Points:
        mission = self._sketch.mission
        return as_swarm(marks_of(shown, mission), mission.robots, self._sketch.grid)

    @cached_property
    def swarms(self) -> list[Points]:
        return [self._swarm_of(shown) for shown in self.wanted]

    @cached_property
    def avoided(self) -> list[Points]:
        return [self._swarm_of(shown) for shown in self.unwanted]

    @cached_property
    def alternatives(self) -> list[Alternative]:
        """Any one of them may be met."""
        return sort_into_alternatives(self._read(self.wanted, MOST_READ))

    @cached_property
    def _to_avoid(self) -> list[Alternative]:
        return self._read(self.unwanted, 2 * MOST_ALTERNATIVES)

    def _read(self, demonstrations: list[Demonstration], most: int) -> list[Alternative]:
        mission, grid, ground = self._sketch.mission, self._sketch.grid, self._sketch.ground
        count = min(most, len(demonstrations), max(5, MOST_PLACES // mission.robots))
        chosen = np.linspace(0, len(demonstrations) - 1, count).round().astype(int)
        return [
            Alternative([self._swarm_of(shown)], parts_of(shown, mission, ground), shown.anywhere, grid, ground)
            for shown in (demonstrations[k] for k in chosen)
        ]

    def distance(self, positions: Points | Sequence[Points]) -> Points:
        """Metres from each swarm of shape (episodes, robots, 2) to the nearest demonstration that is wanted."""
        return np.min([alternative.distance(positions) for alternative in self.alternatives], axis=0)

    def is_avoided(self, positions: Points | Sequence[Points]) -> NDArray[np.bool_]:
        """For each swarm, whether it is nearer to a demonstration to avoid than to any that is wanted."""
        if not self.unwanted:
            return np.zeros(len(positions), bool)
        # A free drawing is moved to fit, so it would win every tie with the same drawing in a place to avoid.
        nearest = [
            np.min([each.distance(positions) + ROBOT_RADIUS * each.free for each in kind], axis=0)
            for kind in (self._to_avoid, self.alternatives)
        ]
        return nearest[0] < nearest[1]

    @cached_property
    def redraw_distance(self) -> float:
        """What another drawing of the same thing would score."""
        return max(ROBOT_RADIUS, *(alternative.redraw_distance for alternative in self.alternatives))


class Sketch:
    """A mission's demonstrations, one stage for each of their times."""

    def __init__(self, mission: Mission, landmarks: OwnLandmarks | None = None) -> None:
        self.mission = mission
        self.grid = FloorGrid(mission)
        self.landmarks = ways_to(landmarks(mission), self.grid) if landmarks else {}
        shown: dict[float, list[Demonstration]] = {}
        for demonstration in mission.demonstrations:
            tick = tick_at(demonstration.time or mission.seconds)
            shown.setdefault(tick / TICKS_PER_SECOND, []).append(demonstration)
        self.stages = [Stage(time, shown[time], self) for time in sorted(shown)]

    @cached_property
    def ground(self) -> Ground:
        return Ground(self.mission)

    @property
    def times(self) -> list[float]:
        return [stage.time for stage in self.stages]
