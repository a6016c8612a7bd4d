"""Score episodes by a learned objective, in one mission."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from democho.mission.model import tick_at
from democho.objective.features.drivers import gaps_of
from democho.objective.features.tables import arena_tables, goal_tables
from democho.objective.landmarks import Landmarks
from democho.objective.terms import LearnedObjective
from democho.objective.transfer import goals_in
from democho_sim import TICKS_PER_SECOND

Table = NDArray[np.floating]


class Gaps:
    """Measures episodes against an objective's targets. It knows no weights, so its gaps outlast a new fit.

    A row has two columns for each term of each goal that holds in the mission.
    """

    def __init__(self, objective: LearnedObjective, landmarks: Landmarks, device: str = "cpu") -> None:
        self.landmarks, self._device, self._arena = landmarks, device, arena_tables(landmarks)
        self.goals = goals_in(objective, landmarks)
        self.tables = {number: goal_tables(goal, landmarks) for number, goal in self.goals.items()}
        ends = np.cumsum([0, *(2 * len(goal.terms) for goal in self.goals.values())]).tolist()
        self.columns = {number: slice(*span) for number, span in zip(self.goals, pairwise(ends), strict=True)}
        self.width = ends[-1]
        self.stages: dict[float, list[int]] = {}  # the goals due at each time
        for number, goal in self.goals.items():
            self.stages.setdefault(_on_a_tick(goal.time or landmarks.mission.seconds), []).append(number)
        self.stages = dict(sorted(self.stages.items()))
        self._moments = {
            due: [_on_a_tick(before + moment * (due - before)) for moment in objective.moments]
            for before, due in pairwise([0, *self.stages])
        }
        self.times = sorted({time for times in self._moments.values() for time in times})

    def __call__(self, snapshots: Table) -> Table:
        """From positions of shape (episodes, `times`, robots, 2) to a row for each episode."""
        rows = np.empty((len(snapshots), self.width), np.float32)
        for due, numbers in self.stages.items():
            swarms = snapshots[:, np.searchsorted(self.times, self._moments[due])]
            for number in numbers:
                gaps = self.of(number, swarms.reshape(-1, *swarms.shape[2:]))
                rows[:, self.columns[number]] = gaps.reshape(*swarms.shape[:2], -1).mean(1)
        return rows

    def at_one_moment(self, swarms: Table) -> Table:
        """Rows for swarms of shape (episodes, robots, 2) that are taken to stay where they are."""
        return np.hstack([self.of(number, swarms) for number in self.goals])

    def of(self, goal: int, swarms: Table) -> Table:
        """One goal's columns, for swarms of shape (swarms, robots, 2) at one moment."""
        return gaps_of(self._device, self._arena, self.tables[goal], swarms)

    def score(self, objective: LearnedObjective, rows: Table) -> Table:
        """By the weights of an objective with these targets: 0 is as drawn, and more is better."""
        gaps = {number: rows[:, columns] for number, columns in self.columns.items()}
        return -np.mean([_least_cost(objective, {n: gaps[n] for n in due}) for due in self.stages.values()], axis=0)

    def score_at(self, objective: LearnedObjective, time: float, swarms: Table) -> Table:
        """The same for swarms at one of the `stages`' times, taken to have arrived and stayed."""
        return -_least_cost(objective, {number: self.of(number, swarms) for number in self.stages[time]})


def _least_cost(objective: LearnedObjective, gaps: Mapping[int, Table]) -> Table:
    weights = {n: np.ravel([term.weights for term in objective.goals[n].terms]).astype(np.float32) for n in gaps}
    # einsum adds up in the same order whatever the batch, which BLAS does not.
    return np.min([np.einsum("ij,j->i", own, weights[number]) for number, own in gaps.items()], axis=0)


def _on_a_tick(time: float) -> float:
    return tick_at(time) / TICKS_PER_SECOND
