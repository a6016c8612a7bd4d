"""The default method: start from the repertoire, learn the objective, and search in rounds while they gain."""

import math
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from democho.controller import StateMachine
from democho.methods import repertoire
from democho.methods.apprenticeship import Apprenticeship
from democho.methods.archive import Archive
from democho.methods.evaluator import Measurements
from democho.methods.records import Progress
from democho.methods.simplify import USUAL_SIZE, simplify
from democho.methods.simplify import size as size_of
from democho.optimisers.kinds import kind_of

ITERATIONS = 1  # rounds that a new fit always follows
# A later round is followed by one if that moves this share of the weight, until so many rounds have passed.
LEAST_CHANGE, MOST_ITERATIONS = 0.05, 6
ROUNDS_IN_A_BUDGET = 18  # so a larger budget buys longer rounds, and with them more patience
LEAST_ROUND = 600  # trials, below which a round gets too few generations to gain anything
# The search ends when so many rounds together have gained less than this score: about a sixth of a robot in twenty.
PATIENCE, LEAST_GAIN = 2, 0.006
SCREENING = 0.2  # the most of a budget that the repertoire takes
FINAL, SIMPLIFYING = 0.2, 0.3  # of a round's trials; a larger machine than usual gets more simplifying
FINALISTS = 9
STRANGERS = 48  # random machines tried beside the repertoire, for a mission unlike any that it came from
TRIALS_FOR_AN_ELITE = 120  # elites run again first, which should be a small part of a round
LEADERS_IN_A_FIT = 12
RUNGS, KEPT = 5, 1 / 2  # of successive halving; keeping a third lost the best machine to one unlucky run too often


class Democho(Apprenticeship):
    best: StateMachine

    @staticmethod
    def least_budget(iterations: int, least_search: int) -> int:
        return 2 * (iterations + 1) * least_search

    def run(self) -> Iterator[Progress]:
        self._archive, iterations = Archive(), self.settings.iterations or ITERATIONS
        size = min(self.round_size(), self.left // (2 * (iterations + 1)))
        reserve = int((FINAL + SIMPLIFYING) * size)
        self.fit_to_random_machines()
        yield self.progress("Trying known machines")
        drawn = [self.space.sample(self.random) for _ in range(STRANGERS)]
        known = [*self.start, *self.known_machines(), *drawn][: int(SCREENING * self.left / RUNGS)]
        self._halve(known, RUNGS * len(known))
        self._refit()
        yield from self._rounds(size, reserve, iterations)
        yield self.progress("Choosing the best")
        self._halve([*self.start, *self.leaders(FINALISTS)], int(FINAL * size))
        yield self.progress("Simplifying")
        allowed = int(SIMPLIFYING * size * max(size_of(self.best) / USUAL_SIZE, 1))
        self.best = simplify(self.best, min(self.left, allowed), self._evaluate, self.settings.depth)
        yield self.progress("Done")

    def _rounds(self, size: int, reserve: int, iterations: int) -> Iterator[Progress]:
        """The last one is never followed by a new fit, so that it maximises the objective that is kept."""
        leaders = [self.best]
        for number in count(1):
            stage = "Learning what matters" if number <= iterations else "Improving"
            yield from self._search(stage, min(size, self.left - reserve))
            if number <= iterations:
                self._refit()
            elif self.left - reserve < kind_of(self.settings.optimizer).least_budget or (
                not (number <= MOST_ITERATIONS and self._refit(LEAST_CHANGE)) and self.has_stalled(leaders[-PATIENCE])
            ):
                return
            leaders.append(self.best)

    def known_machines(self) -> Sequence[StateMachine]:
        return repertoire.variants(self.space)

    def round_size(self) -> int:
        return max(self.left // ROUNDS_IN_A_BUDGET, LEAST_ROUND)

    def has_stalled(self, before: StateMachine) -> bool:
        return self._mean(self.best) - self._mean(before) < LEAST_GAIN

    def _search(self, stage: str, budget: int) -> Iterator[Progress]:
        """One round, from the best that have been seen under the present weights."""
        elites = self.leaders(math.ceil(budget / TRIALS_FOR_AN_ELITE / self.settings.depth))
        for trials, measurements in self.evaluator.serve(
            self.optimiser(budget, elites), *self.metrics, score=self.score
        ):
            self._archive.add(trials, measurements)
            yield self.progress(stage)
        self.best = self.leaders(1)[0]

    def _halve(self, candidates: Sequence[StateMachine], budget: int) -> None:
        """Successive halving: each rung spends as much on fewer candidates. The last one left becomes the best."""
        alive = list(dict.fromkeys(candidates))
        rungs = min(RUNGS, math.ceil(math.log2(len(alive) + 1)) - 1) or 1
        for _ in range(rungs):
            self._evaluate(alive, max(1, budget // rungs // len(alive)))
            alive = self._archive.ranked(alive, self.score)[: math.ceil(KEPT * len(alive))]
        self.best = alive[0]

    def _refit(self, least_change: float = 0) -> bool:
        changed = self.refit(np.concatenate(list(map(self._archive.of, self.leaders(LEADERS_IN_A_FIT)))), least_change)
        self.best = self.leaders(1)[0]
        return changed

    def _evaluate(self, controllers: Sequence[StateMachine], seeds: int) -> Measurements:
        trials = self.trials(controllers, seeds)
        self._archive.add(trials, measurements := self.evaluator.measure(trials, *self.metrics))
        return self.score(measurements)

    def leaders(self, count: int) -> tuple[StateMachine, ...]:
        return self._archive.leaders(self.score, count)

    def _mean(self, controller: StateMachine) -> float:
        return float(self.score(self._archive.of(controller)).mean())
