"""The default method's search: try known machines, and then race in rounds while they gain."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from democho.controller import StateMachine
from democho.methods import repertoire
from democho.methods.apprenticeship import Apprenticeship
from democho.methods.archive import Archive
from democho.methods.evaluator import Evaluator, Measurements, Metric
from democho.methods.records import Progress, Settings
from democho.mission import PROFILES, Noise
from democho.mission.noise import on_board
from democho.objective.terms import LearnedObjective
from democho.optimisers.kinds import kind_of

# A round is followed by a new fit if that moves this share of the weight, until so many rounds have passed.
LEAST_CHANGE, MOST_ITERATIONS = 0.05, 6
ROUNDS_IN_A_BUDGET = 24  # so a larger budget buys longer rounds, and with them more patience
# The repertoire was found under the standard profile. Under another, better machines lie further from it.
ROUNDS_FOR_OTHER_ROBOTS = 6
LEAST_ROUND = 600  # trials, below which a round gets too few generations to gain anything
# The search ends when the last rounds, up to so many, have gained less than this score each: 0.04 of a robot in twenty.
PATIENCE, LEAST_GAIN = 2, 0.0015
STRANGERS = 48  # random machines tried beside the repertoire, for a mission unlike any that it came from
TRIALS_FOR_AN_ELITE = 120  # elites run again first, which should be a small part of a round
LEADERS_IN_A_FIT = 12
RUNGS, KEPT = 5, 1 / 2  # of successive halving; keeping a third lost the best machine to one unlucky run too often


class Rounds(Apprenticeship):
    """A design has to work both in ARGoS and on a real e-puck, so every other seed runs as on the robot."""

    best: StateMachine

    def __init__(self, evaluator: Evaluator, settings: Settings, objective: LearnedObjective | None) -> None:
        super().__init__(evaluator, settings, objective)
        self.archive, self._iterations = Archive(), settings.iterations or 0
        self.metrics, self.short_metrics = (
            self.under(metrics, lambda own: [own, on_board(own)]) for metrics in (self.metrics, self.short_metrics)
        )

    @staticmethod
    def least_budget(iterations: int, least_search: int) -> int:
        return 2 * (iterations + 1) * least_search

    def under(self, metrics: Sequence[Metric], profiles: Callable[[Noise], Sequence[Noise]]) -> list[Metric]:
        """The missions' metrics, with profiles that come from each mission's own."""
        pairs = zip(metrics, self.evaluator.sketches, strict=False)
        return [replace(metric, profiles=profiles(sketch.mission.noise)) for metric, sketch in pairs]

    def known_machines(self) -> Sequence[StateMachine]:
        return [*repertoire.variants(self.space), *(self.space.sample(self.random) for _ in range(STRANGERS))]

    def round_size(self) -> int:
        is_standard = all(sketch.mission.noise == PROFILES["standard"] for sketch in self.evaluator.sketches)
        usual = max(self.left // (ROUNDS_IN_A_BUDGET if is_standard else ROUNDS_FOR_OTHER_ROBOTS), LEAST_ROUND)
        return min(usual, self.left // (2 * (self._iterations + 1)))

    def has_stalled(self, leaders: Sequence[StateMachine]) -> bool:
        """Given those before each of the last rounds. A new one is partly lucky, so a standard error comes off."""
        new, old = (self.score(self.archive.of(machine)) for machine in (self.best, leaders[0]))
        gain = new.mean() - old.mean() - math.sqrt(new.var() / len(new) + old.var() / len(old))
        return bool(gain < LEAST_GAIN * len(leaders))

    def screen(self, machines: Sequence[StateMachine], share: float) -> None:
        """The user's start, and as many of the machines as this share of the budget allows."""
        each = RUNGS * self.settings.depth
        tried = [*self.start, *machines][: int(share * self.left / each)]
        self.halve(tried, each * len(tried))
        self._refit()

    def rounds(self, size: int, reserve: int = 0) -> Iterator[Progress]:
        """The last one is never followed by a new fit, so that it maximises the objective that is kept."""
        leaders = [self.best]
        for number in count(1):
            stage = "Learning what matters" if number <= self._iterations else "Improving"
            yield from self._round(stage, min(size, self.left - reserve))
            if number <= self._iterations:
                self._refit()
            elif self.left - reserve < kind_of(self.settings.optimizer).least_budget or (
                not (number <= MOST_ITERATIONS and self._refit(LEAST_CHANGE)) and self.has_stalled(leaders[-PATIENCE:])
            ):
                return
            leaders.append(self.best)

    def _round(self, stage: str, budget: int) -> Iterator[Progress]:
        """From the best that have been seen under the present weights."""
        elites = self.leaders(math.ceil(budget / TRIALS_FOR_AN_ELITE / self.settings.depth))
        optimiser = self.optimiser(budget, elites, bool(self.short_metrics))
        for batch in self.evaluator.serve(optimiser, *self.metrics, score=self.score, short=self.short_metrics):
            self.archive.add(*batch)
            yield self.progress(stage)
        self.best = self.leaders(1)[0]

    def halve(self, candidates: Sequence[StateMachine], budget: int) -> None:
        """Successive halving: each rung spends as much on fewer candidates. The last one left becomes the best."""
        alive = list(dict.fromkeys(candidates))
        rungs = min(RUNGS, math.ceil(math.log2(len(alive) + 1)) - 1) or 1
        for _ in range(rungs):
            self.evaluate(alive, max(1, budget // rungs // len(alive)))
            alive = self.archive.ranked(alive, self.score)[: math.ceil(KEPT * len(alive))]
        self.best = alive[0]

    def _refit(self, least_change: float = 0) -> bool:
        changed = self.refit(np.concatenate(list(map(self.archive.of, self.leaders(LEADERS_IN_A_FIT)))), least_change)
        self.best = self.leaders(1)[0]
        return changed

    def evaluate(self, controllers: Sequence[StateMachine], seeds: int) -> Measurements:
        trials = self.trials(controllers, seeds)
        self.archive.add(trials, measurements := self.evaluator.measure(trials, *self.metrics))
        return self.score(measurements)

    def leaders(self, count: int) -> tuple[StateMachine, ...]:
        return self.archive.leaders(self.score, count)

    def mean(self, controller: StateMachine) -> float:
        return float(self.score(self.archive.of(controller)).mean())
