"""The default method: apprenticeship learning from several starts, then a search aimed at the demonstrations."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from democho.controller import StateMachine
from democho.methods.archive import Archive
from democho.methods.evaluator import Evaluator, Measurements, Metric
from democho.methods.method import Method
from democho.methods.records import Progress, Settings
from democho.methods.simplify import simplify
from democho.objective.features.landmarks import LandmarkFeatures
from democho.optimisers.kinds import kind_of
from democho.simulation import Episodes

Score = Callable[[Measurements], NDArray[np.floating]]
Elites = tuple[StateMachine, ...]
BUDGET_FOR_A_START = 15_000
FIRST_RUNS = 16  # of the random controller that learning starts from
STEPS_BETWEEN_LEADERS = 12
STARTS, ITERATIONS = 3, 3
# Shares of the budget. What they leave goes to a final among the best of all the starts.
LEARNING, MATCHING, SIMPLIFYING = 0.1, 0.63, 0.06


def likeness(measurements: Measurements) -> Measurements:
    """An episode's measurements are its mismatch, then its features."""
    return -measurements[:, 0]


class Democho(Method):
    def __init__(self, evaluator: Evaluator, settings: Settings) -> None:
        super().__init__(evaluator, settings)
        self._kind = kind_of(settings.optimizer)
        self._features = LandmarkFeatures(evaluator.sketch, device=evaluator.simulator.device)
        self._metric = Metric(self._read, evaluator.sketch.times)
        self._policies: list[Measurements] = []
        self._leading = -np.inf

    @staticmethod
    def least_budget(iterations: int, least_search: int) -> int:
        return math.ceil(iterations * least_search / LEARNING)

    def run(self) -> Iterator[Progress]:
        budget = self.settings.budget
        learning = max(int(LEARNING * budget), self._kind.least_budget)
        searches = learning // self._kind.least_budget
        iterations = min(self.settings.iterations or ITERATIONS, searches)
        count = min(STARTS, searches // iterations, math.ceil(budget / BUDGET_FOR_A_START))
        starts = [Archive() for _ in range(count if self._kind.side_by_side else 1)]

        self._policies.append(self._measure([self.best], FIRST_RUNS).mean(0)[1:])
        for _ in range(iterations):
            yield from self._search("Learning what matters", starts, learning // iterations, self._reward())
        self._reward()
        yield from self._search("Matching the sketch", starts, int(MATCHING * budget), likeness)
        self._reward()
        final = self.left - int(SIMPLIFYING * budget)
        yield from self._search("Refining the best", [Archive.pooled(starts)], final, likeness)
        self._reward()
        yield self.progress("Simplifying")
        self.best = simplify(self.best, self.left, lambda *runs: likeness(self._measure(*runs)), self.settings.depth)
        yield self.progress("Done")

    def _read(self, episodes: Episodes) -> NDArray[np.floating]:
        features, mismatches = self._features.compare(episodes.snapshots)
        return np.column_stack([mismatches.mean(1), features])

    def _measure(self, controllers: Sequence[StateMachine], seeds: int) -> Measurements:
        return self.evaluator.measure(self.trials(controllers, seeds), self._metric)

    def _reward(self) -> Score:
        """w·φ, under weights that set the demonstrations apart from every winner so far."""
        weights = self.learn_weights(self._features, self._policies).astype(np.float32)
        return lambda measurements: np.einsum("ij,j->i", measurements[:, 1:], weights)

    def _search(self, stage: str, starts: list[Archive], budget: int, score: Score) -> Iterator[Progress]:
        """One search for each start, side by side, from the best that the start has seen under this score."""
        each = min(budget, self.left) // len(starts)
        if each < self._kind.least_budget:
            return
        searches = [self.optimiser(each, self._elites(start, score, each), among=len(starts)) for start in starts]
        for step, batches in enumerate(self.evaluator.serve(searches, self._metric, score)):
            for start, search, (trials, measurements) in zip(starts, searches, batches, strict=True):
                start.add(trials, measurements)
                start.winner = search.best
            if step % STEPS_BETWEEN_LEADERS == 2:
                self._update_best(starts, self._leading)
            yield self.progress(stage)
        means = self._update_best(starts, -np.inf if score is likeness else self._leading)
        self._policies += list(means[:, 1:])

    def _elites(self, start: Archive, score: Score, budget: int) -> Elites:
        if start.winner is None:
            return ()
        count = min(32, math.ceil(budget // 40 / self.settings.depth))
        return start.leaders(score, count)

    def _update_best(self, starts: list[Archive], bar: float) -> Measurements:
        """The winner nearest the sketch becomes the best, if it passes the bar. Gives each winner's means."""
        winners = [
            (start.winner, start.mean(start.winner)) for start in starts if start.winner and start.winner in start
        ]
        for winner, mean in winners:
            if (near := likeness(mean[None])[0]) > bar:
                self.best, self._leading, bar = winner, near, near
        return np.array([mean for _, mean in winners])
