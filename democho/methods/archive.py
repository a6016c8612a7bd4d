"""Every episode that a search has run."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from democho.controller import StateMachine
from democho.methods.evaluator import Measurements
from democho.optimisers import Trial
from democho.optimisers.niches import niche_of, select_elites
from democho.optimisers.tally import Tally

CAUTION = 1.5  # standard errors; more than in a race, as most controllers here have had a single run


class Archive:
    """An episode's measurements do not depend on the weights, so they can all be scored again for nothing."""

    def __init__(self) -> None:
        self.winner: StateMachine | None = None  # of the latest search
        self._measurements: dict[StateMachine, list[Measurements]] = {}

    @staticmethod
    def pooled(archives: Sequence["Archive"]) -> "Archive":
        pool = Archive()
        for archive in archives:
            for controller, parts in archive._measurements.items():
                pool._measurements.setdefault(controller, []).extend(parts)
        pool.winner = archives[0].winner
        return pool

    def __contains__(self, controller: object) -> bool:
        return controller in self._measurements

    def add(self, trials: Sequence[Trial], measurements: Measurements) -> None:
        end = 0
        for controller, own in groupby(trial.controller for trial in trials):
            start, end = end, end + len(list(own))
            self._measurements.setdefault(controller, []).append(measurements[start:end])

    def leaders(self, score: Callable[[Measurements], NDArray[np.floating]], count: int) -> tuple[StateMachine, ...]:
        """The best of each kind, by a cautious mean, so that a lucky run or two do not lead."""
        trials = [Trial(machine, 0) for machine, parts in self._measurements.items() for part in parts for _ in part]
        tally = Tally(len(self._measurements))
        tally.add(trials, score(np.concatenate([part for parts in self._measurements.values() for part in parts])))
        return tuple(select_elites(tally.ranked(list(self._measurements), CAUTION), count, niche_of))

    def of(self, controller: StateMachine) -> Measurements:
        return np.concatenate(self._measurements[controller])
