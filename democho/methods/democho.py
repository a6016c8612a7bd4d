"""The default method: start from the repertoire, learn the objective, and search in rounds while they gain."""

import math
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from democho.controller import StateMachine
from democho.methods import repertoire
from democho.methods.apprenticeship import SAMPLE, Apprenticeship
from democho.methods.archive import Archive
from democho.methods.evaluator import Evaluator, Measurements, Metric
from democho.methods.miniature import miniature_of
from democho.methods.records import Progress, Settings
from democho.methods.simplify import USUAL_SIZE, simplify
from democho.methods.simplify import size as size_of
from democho.mission import Noise
from democho.mission.noise import on_board, other_profiles
from democho.objective.reading import read_objective
from democho.objective.terms import LearnedObjective
from democho.optimisers.kinds import kind_of

ITERATIONS = 1  # rounds that a new fit always follows
# A later round is followed by one if that moves this share of the weight, until so many rounds have passed.
LEAST_CHANGE, MOST_ITERATIONS = 0.05, 6
ROUNDS_IN_A_BUDGET = 24  # so a larger budget buys longer rounds, and with them more patience
LEAST_ROUND = 600  # trials, below which a round gets too few generations to gain anything
# The search ends when so many rounds together have gained less than this score: about a sixth of a robot in twenty.
PATIENCE, LEAST_GAIN = 2, 0.006
SCREENING = 0.2  # the most of a budget that the repertoire takes
# Of a round's trials. A larger machine than usual gets more simplifying.
FINAL, ROBUSTNESS, SIMPLIFYING = 0.25, 0.08, 0.3
ABOUT_AS_GOOD, MOST_TIED = 0.01, 4  # a score that is worth about 0.3 of a robot in twenty
WEIGHT_ELSEWHERE = 0.25  # of the score under other profiles; with more, its noise would decide
FINALISTS = 9
# The most of a budget that a miniature takes, the most of that for the repertoire, and its leaders that go on.
IN_MINIATURE, SCREENING_IN_MINIATURE, FROM_A_MINIATURE = 0.6, 0.45, 32
SAMPLE_OF_A_LARGE_SWARM = 64  # random machines in a fit; each episode tells more, and costs more
STRANGERS = 48  # random machines tried beside the repertoire, for a mission unlike any that it came from
TRIALS_FOR_AN_ELITE = 120  # elites run again first, which should be a small part of a round
LEADERS_IN_A_FIT = 12
RUNGS, KEPT = 5, 1 / 2  # of successive halving; keeping a third lost the best machine to one unlucky run too often


class Democho(Apprenticeship):
    best: StateMachine

    @staticmethod
    def least_budget(iterations: int, least_search: int) -> int:
        return 2 * (iterations + 1) * least_search

    def __init__(self, evaluator: Evaluator, settings: Settings, objective: LearnedObjective | None) -> None:
        super().__init__(evaluator, settings, objective)
        # A design has to work both in ARGoS and on a real e-puck, so every other seed runs as on the robot.
        self.metrics, self.short_metrics = (
            self._under(metrics, lambda own: [own, on_board(own)]) for metrics in (self.metrics, self.short_metrics)
        )

    def _under(self, metrics: Sequence[Metric], profiles: Callable[[Noise], Sequence[Noise]]) -> list[Metric]:
        pairs = zip(metrics, self.evaluator.sketches, strict=False)
        return [replace(metric, profiles=profiles(sketch.mission.noise)) for metric, sketch in pairs]

    def run(self) -> Iterator[Progress]:
        known = yield from self._in_miniature()
        size = yield from self.search(known)
        yield self.progress("Choosing the best")
        self._halve(finalists := [*self.start, *self.leaders(FINALISTS)], int(FINAL * size))
        self._prefer_robust(finalists, int(ROBUSTNESS * size))
        yield self.progress("Simplifying")
        allowed = int(SIMPLIFYING * size * max(size_of(self.best) / USUAL_SIZE, 1))
        self.best = simplify(self.best, min(self.left, allowed), self._evaluate, self.settings.depth)
        yield self.progress("Done")

    def search(
        self, known: Sequence[StateMachine] = (), screening: float = SCREENING
    ) -> Generator[Progress, None, int]:
        """From some machines, or else from the repertoire and random ones. Returns the trials of a round."""
        self._archive, iterations = Archive(), self.settings.iterations or ITERATIONS
        self.fit_to_random_machines(SAMPLE_OF_A_LARGE_SWARM if known else SAMPLE)
        yield self.progress("Trying known machines")
        known = known or [*self.known_machines(), *(self.space.sample(self.random) for _ in range(STRANGERS))]
        known = [*self.start, *known][: int(screening * self.left / RUNGS)]
        size = min(self.round_size(), self.left // (2 * (iterations + 1)))
        self._halve(known, RUNGS * len(known))
        self._refit()
        yield from self._rounds(size, int((FINAL + ROBUSTNESS + SIMPLIFYING) * size), iterations)
        return size

    def _in_miniature(self) -> Generator[Progress, None, list[StateMachine]]:
        """The leaders of a search with few robots, if the swarm is large and its sketch is all that there is to go by."""
        settings, (sketch, *others) = self.settings, self.evaluator.sketches
        if others or settings.given_objective or sketch.landmarks or not (miniature := miniature_of(sketch)):
            return []
        share = {"budget": int(IN_MINIATURE * settings.budget), "iterations": None, "start": None}
        objective = read_objective([miniature.sketch]).emphasised(settings.emphasis or {})
        small = Democho(self.evaluator.of_sketch(miniature.sketch), settings.model_copy(update=share), objective)
        for _ in small.search(screening=SCREENING_IN_MINIATURE):
            self.evaluator.episodes = small.evaluator.episodes
            self.best = self.start[0] if self.start else miniature.enlarged(small.best, self.space)
            yield self.progress("Trying a smaller swarm")
        self.evaluator.episodes = small.evaluator.episodes
        return [miniature.enlarged(machine, self.space) for machine in small.leaders(FROM_A_MINIATURE)]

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
        optimiser = self.optimiser(budget, elites, bool(self.short_metrics))
        for trials, measurements in self.evaluator.serve(
            optimiser, *self.metrics, score=self.score, short=self.short_metrics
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

    def _prefer_robust(self, finalists: Sequence[StateMachine], budget: int) -> None:
        """Among those that are about as good as the best, take one that does well under other profiles too."""
        ranked = self._archive.ranked(list(dict.fromkeys(finalists)), self.score)[:MOST_TIED]
        tied = [machine for machine in ranked if self._mean(machine) >= self._mean(self.best) - ABOUT_AS_GOOD]
        if len(tied) > 1 and (seeds := min(budget, self.left) // len(tied)):
            metrics = self._under(self.metrics, lambda own: list(other_profiles(own).values()))
            elsewhere = self.score(self.evaluator.measure(self.trials(tied, seeds), *metrics)).reshape(-1, seeds)
            self.best = tied[np.argmax([*map(self._mean, tied)] + WEIGHT_ELSEWHERE * elsewhere.mean(1))]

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
