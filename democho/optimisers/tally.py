"""The scores that controllers have had so far."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from democho.controller import StateMachine
from democho.optimisers.interface import Scores, Trial

Figure = TypeVar("Figure", float, Scores)


def cautious_mean(mean: Figure, runs: Figure, deviation: Figure, errors: float = 1) -> Figure:
    """mean − errors × deviation / √runs, so that a lucky run or two do not lead."""
    return mean - errors * deviation / runs**0.5


class Tally:
    """Running sums, with a column for each objective. There is room for a controller for each trial of the budget."""

    def __init__(self, budget: int, objectives: int = 1) -> None:
        self._rows: dict[StateMachine, int] = {}
        self._runs = np.zeros((budget, 1))
        self._totals, self._squares = np.zeros((2, budget, objectives))

    def __contains__(self, controller: StateMachine) -> bool:
        return controller in self._rows

    def add(self, trials: Sequence[Trial[StateMachine]], scores: Scores) -> None:
        rows = [self._rows.setdefault(trial.controller, len(self._rows)) for trial in trials]
        table = scores.astype(float).reshape(len(rows), -1)
        for sums, values in (self._runs, np.ones(1)), (self._totals, table), (self._squares, table**2):
            np.add.at(sums, rows, values)

    def merits(self, controllers: Sequence[StateMachine]) -> Scores:
        """Cautious means, by the deviation pooled over these controllers: shape (controllers, objectives)."""
        rows = [self._rows[controller] for controller in controllers]
        runs, totals = self._runs[rows], self._totals[rows]
        scatter = np.maximum(self._squares[rows] - totals**2 / runs, 0).sum(0)
        return cautious_mean(totals / runs, runs, np.sqrt(scatter / max((runs - 1).sum(), 1)))

    def ranked(self, controllers: Sequence[StateMachine]) -> list[StateMachine]:
        """By the first objective, the best first."""
        return [controllers[k] for k in np.argsort(-self.merits(controllers)[:, 0], kind="stable")]
