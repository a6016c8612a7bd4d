"""What may be scored while episodes run, beyond where the robots end."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.hooks import OwnObjective, WholeRun, own_scores
from democho.mission import Mission
from democho.simulation.results import Episodes

POSITIONS_AT_A_TIME = 5_000_000  # 40 MB of tracks, however many episodes are asked for


class Forage(NamedTuple):
    """A robot picks an item up when its centre is in a source, and delivers it when it is next in the nest."""

    sources: shapely.Geometry
    nest: shapely.Geometry

    @classmethod
    def of(cls, mission: Mission) -> Self | None:
        if not mission.objective or mission.objective.kind != "foraging":
            return None
        *sources, nest = (region.geometry for region in mission.objective.regions)
        return cls(shapely.union_all(sources), nest)


# The simulator counts robot-ticks in a plain geometry, and deliveries in a Forage.
Region = shapely.Geometry | Forage


class Watch(NamedTuple):
    """Scores that are taken from the robots' positions at many times, which are then dropped."""

    times: Sequence[float]
    score: Callable[[NDArray[np.float32]], NDArray[np.float64]]  # from (episodes, times, robots, 2)

    @classmethod
    def of(cls, mission: Mission, objective: OwnObjective) -> Self:
        if isinstance(objective, WholeRun):
            return cls(objective.times(mission), lambda tracks: own_scores(objective, mission, tracks))
        return cls([mission.seconds], lambda tracks: own_scores(objective, mission, tracks[:, 0]))

    def episodes_at_a_time(self, robots: int, capacity: int) -> int:
        """Whole batches, if memory allows one."""
        most = max(1, POSITIONS_AT_A_TIME // (robots * len(self.times)))
        return most - most % capacity or most

    def scored(self, episodes: Episodes) -> Episodes:
        """Of episodes whose first snapshots are at this watch's times. Only the other snapshots are kept."""
        tracks, kept = np.split(episodes.snapshots, [len(self.times)], axis=1)
        return replace(episodes, snapshots=kept.copy(), scores=self.score(tracks))
