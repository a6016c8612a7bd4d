"""The default method: learn the objective while searching from several starts, then refine the best under it."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from democho.controller import StateMachine
from democho.methods.apprenticeship import Apprenticeship
from democho.methods.archive import Archive
from democho.methods.evaluator import Measurements
from democho.methods.records import Progress
from democho.methods.simplify import simplify
from democho.optimisers.kinds import kind_of

STARTS = 3  # independent searches, as one may settle on a poor kind of machine
BUDGET_FOR_A_START = 15_000  # with less, a start does not get far enough to be worth its share
ITERATIONS = 3  # short searches, each followed by a fit; the weights hardly move after that
# Shares of the budget. What they leave goes to a final among the best of all the starts.
LEARNING, SEARCHING, SIMPLIFYING = 0.1, 0.62, 0.06
STEPS_BETWEEN_LEADERS = 12  # finding the leader costs as much as a small batch
TRIALS_FOR_AN_ELITE, MOST_ELITES = 40, 32  # elites run again first, which should take a tenth of a search at most
LEADERS_IN_A_FIT = 4  # of each start


class Democho(Apprenticeship):
    best: StateMachine

    @staticmethod
    def least_budget(iterations: int, least_search: int) -> int:
        return math.ceil(iterations * least_search / LEARNING)

    def run(self) -> Iterator[Progress]:
        budget, kind = self.left, kind_of(self.settings.optimizer)
        learning = max(int(LEARNING * budget), kind.least_budget)
        searches = learning // kind.least_budget
        iterations = min(self.settings.iterations or ITERATIONS, searches)
        count = min(STARTS, searches // iterations, math.ceil(budget / BUDGET_FOR_A_START))
        starts = [Archive() for _ in range(count if kind.side_by_side else 1)]

        self.fit_to_random_machines()
        for _ in range(iterations):
            yield from self._search("Learning what matters", starts, learning // iterations)
            self.refit(self._leading_episodes(starts))
        # Whatever the budget, it keeps enough for one search under the last weights.
        spare = self.left - int(SIMPLIFYING * budget) - kind.least_budget
        yield from self._search("Matching the sketch", starts, min(int(SEARCHING * budget), spare))
        self.refit(self._leading_episodes(starts))
        yield from self._search("Refining the best", [Archive.pooled(starts)], self.left - int(SIMPLIFYING * budget))
        yield self.progress("Simplifying")
        self.best = simplify(self.best, self.left, self._evaluate, self.settings.depth)
        yield self.progress("Done")

    def _evaluate(self, controllers: Sequence[StateMachine], seeds: int) -> Measurements:
        return self.score(self.evaluator.measure(self.trials(controllers, seeds), *self.metrics))

    def _search(self, stage: str, starts: list[Archive], budget: int) -> Iterator[Progress]:
        """One search for each start, side by side, from the best that the start has seen under the present weights."""
        each = budget // len(starts)
        if each < kind_of(self.settings.optimizer).least_budget:
            return
        searches = [self.optimiser(each, self._elites(start, each), among=len(starts)) for start in starts]
        for step, batches in enumerate(self.evaluator.serve(searches, *self.metrics, score=self.score)):
            for start, search, (trials, measurements) in zip(starts, searches, batches, strict=True):
                start.add(trials, measurements)
                start.winner = search.best
            if step % STEPS_BETWEEN_LEADERS == 2:
                self._update_best(starts, self.best)
            yield self.progress(stage)
        self._update_best(starts)

    def _elites(self, start: Archive, budget: int) -> tuple[StateMachine, ...]:
        count = min(MOST_ELITES, math.ceil(budget // TRIALS_FOR_AN_ELITE / self.settings.depth))
        return start.leaders(self.score, count) if start.winner else ()

    def _leading_episodes(self, starts: list[Archive]) -> Measurements:
        return np.concatenate([s.of(c) for s in starts for c in s.leaders(self.score, LEADERS_IN_A_FIT)])

    def _update_best(self, starts: list[Archive], *rivals: StateMachine) -> None:
        """The winner with the highest mean score, unless a rival has a higher one."""
        known = [(c, start.of(c)) for start in starts for c in (*rivals, start.winner) if c and c in start]
        self.best = max(known, key=lambda pair: self.score(pair[1]).mean(), default=(self.best,))[0]
