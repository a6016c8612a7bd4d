"""A design, and then NSGA-II from the controllers that it met."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from pymoo.util.nds.non_dominated_sorting import find_non_dominated

from democho.assessment import Judge
from democho.controller import StateMachine
from democho.methods.democho import Democho
from democho.methods.evaluator import Evaluator, Measurements, Metric
from democho.methods.fronts.criteria import Criteria, Table
from democho.methods.method import Method
from democho.methods.records import Front, Member, Progress, Settings
from democho.methods.simplify import simpler
from democho.mission import Noise
from democho.objective.terms import LearnedObjective
from democho.optimisers import Search, Trial
from democho.optimisers.genetic import Evolution

DESIGN_SHARE = 0.65  # of the budget
MOST_MET = 24


class FrontSearch(Method):
    best: StateMachine

    def __init__(self, evaluator: Evaluator, settings: Settings, objective: LearnedObjective | None) -> None:
        super().__init__(evaluator, settings, objective)
        assert settings.front
        self._criteria = Criteria(evaluator.sketch, settings.front)
        self._population: list[StateMachine] = []

    def run(self) -> Iterator[Progress]:
        share = self.settings.model_copy(update={"budget": int(DESIGN_SHARE * self.settings.budget)})
        met = []
        for progress in (design := Democho(self.evaluator, share, self.objective)).run():
            self.best, self.iterations, self.objective = design.best, design.iterations, design.objective
            met.append(self.best)
            yield self.progress(progress.stage)
        budget = self.left // len(self._criteria.noises)
        elites = [*list(dict.fromkeys(reversed(met)))[:MOST_MET], *simpler(self.best)][: budget // 16]
        search = Evolution(
            Search(self.space, budget, self.random.getrandbits(31), tuple(elites)), len(self._criteria.axes)
        )
        while trials := search.ask():
            search.tell(-self._criteria.costs([trial.controller for trial in trials], partial(self._distances, trials)))
            self._population = search.population
            yield self.progress("Finding trade-offs")
        yield self.progress("Done")

    def _distances(self, trials: Sequence[Trial], noise: Noise) -> Measurements:
        return self.evaluator.measure(
            trials, Metric(self._criteria.distances, self.evaluator.sketch.times, profiles=[noise])
        )

    def front(self, judge: Judge) -> Front | None:
        if not self._population:
            return None
        controllers = list(dict.fromkeys([self.best, *self._population]))

        def medians(noise: Noise) -> Table:
            runs = (judge.fresh_runs(controller, max(16, judge.runs // 2), noise=noise) for controller in controllers)
            return np.array([np.median(self._criteria.distances(episodes), axis=0) for episodes in runs])

        costs = self._criteria.costs(controllers, medians).round(1)
        members = [Member(controller=str(c), values=row) for c, row in zip(controllers, costs.tolist(), strict=True)]
        unbeaten = {members[k].values: members[k] for k in reversed(find_non_dominated(costs))}
        return Front(axes=self._criteria.axes, members=tuple(unbeaten[v] for v in sorted(unbeaten)), kept=members[0])
