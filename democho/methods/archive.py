"""Every episode that a design has run."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from democho.controller import StateMachine
from democho.methods.evaluator import Measurements
from democho.optimisers import Trial
from democho.optimisers.niches import niche_of, select_elites
from democho.optimisers.tally import cautious_mean

Score = Callable[[Measurements], NDArray[np.floating]]
CAUTION = 3  # standard errors: among thousands of controllers, some are that lucky


class Archive:
    """An episode's measurements do not depend on the weights, so they can all be scored again for nothing."""

    def __init__(self) -> None:
        self._measurements: dict[StateMachine, list[Measurements]] = {}

    def add(self, trials: Sequence[Trial], measurements: Measurements) -> None:
        end = 0
        for controller, own in groupby(trial.controller for trial in trials):
            start, end = end, end + len(list(own))
            self._measurements.setdefault(controller, []).append(measurements[start:end])

    def of(self, controller: StateMachine) -> Measurements:
        return np.concatenate(self._measurements[controller])

    def leaders(self, score: Score, count: int) -> tuple[StateMachine, ...]:
        """The best, with no more than a few of one kind."""
        return tuple(select_elites(self.ranked(list(self._measurements), score), count, niche_of))

    def ranked(self, controllers: Sequence[StateMachine], score: Score) -> list[StateMachine]:
        """By a cautious mean, the best first."""
        parts = [self._measurements[controller] for controller in controllers]
        runs = np.array([sum(map(len, own)) for own in parts], float)
        owners = np.repeat(np.arange(len(runs)), runs.astype(int))
        scores = score(np.concatenate([part for own in parts for part in own])).astype(float)
        means = np.bincount(owners, scores) / runs
        deviation = np.sqrt(np.square(scores - means[owners]).sum() / max(len(scores) - len(runs), 1))
        return [controllers[k] for k in np.argsort(-cautious_mean(means, runs, deviation, CAUTION), kind="stable")]
