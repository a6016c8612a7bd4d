"""A study's outcomes, and what can be concluded from them."""

from collections import defaultdict
from functools import cached_property
from itertools import combinations, count
from typing import NamedTuple

import numpy as np

from democho.studies.plan import Job, Study, Task
from democho.studies.records import MODELS, Measure, Outcome
from democho.studies.statistics import ALPHA, Friedman, RankSum, Sample, friedman, holm, least_p, rank_sum

TOO_FEW = "too few repeats"


class Comparison(NamedTuple):
    task: Task
    model: str
    first: str
    second: str
    difference: float  # of the medians, in the mission's own measure
    test: RankSum
    adjusted_p: float  # by Holm's method, over all the missions and pairs of one model
    too_few: bool

    @property
    def winner(self) -> str | None:
        if self.too_few or self.adjusted_p > ALPHA:
            return None
        return self.first if self.test.a12 > 0.5 else self.second

    @property
    def conclusion(self) -> str:
        return f"{self.winner} is better" if self.winner else TOO_FEW if self.too_few else "no significant difference"


class Results:
    def __init__(self, study: Study, outcomes: dict[str, Outcome], failures: dict[str, str]) -> None:
        """Both are by the job's key."""
        self.study = study
        self.outcomes = {job: outcomes[job.key] for job in study.jobs if job.key in outcomes}
        self.failures: dict[Job, str] = {job: failures[job.key] for job in study.jobs if job.key in failures}
        self._cells: dict[tuple[Task, str], dict[int, Outcome]] = defaultdict(dict)
        for job, outcome in self.outcomes.items():
            self._cells[job.task, job.method][job.repeat] = outcome

    def __repr__(self) -> str:
        missions, methods = len(self.study.tasks), len(self.study.methods)
        size = f"{missions} mission{'s' * (missions > 1)}, {methods} method{'s' * (methods > 1)}"
        designs = f"{len(self.outcomes)} of {len(self.study.jobs)} designs"
        return f"<Results of the study {self.study.name!r}: {size}, {designs}>"

    def designs(self, task: Task, method: str) -> list[Outcome]:
        return list(self._cells[task, method].values())

    def values(self, task: Task, method: str, model: str, measure: Measure | None = None) -> Sample:
        """For each repeat that did not fail; by default in the measure that is tested."""
        return np.array([outcome.scores[model].of(measure or task.measure) for outcome in self.designs(task, method)])

    @cached_property
    def views(self) -> dict[str, dict[Task, Measure]]:
        """By figure's name: the measures that are tested, and then the other one of each mission that has both."""
        views = {"boxplots": {task: task.measure for task in self.study.tasks}}
        for task in self.study.tasks:
            for measure in task.measures[1:]:
                views.setdefault(f"boxplots-{measure}", {})[task] = measure
        return views

    @cached_property
    def ranked_methods(self) -> list[str]:
        """One that always failed would leave no complete block."""
        return [method for method in self.study.methods if any(self._cells[t, method] for t in self.study.tasks)]

    @cached_property
    def rankings(self) -> dict[str, Friedman]:
        """By model. A block is one repeat of one mission, and needs every method."""
        blocks = [
            (task, [self._cells[task, method][repeat] for method in self.ranked_methods])
            for task in self.study.tasks
            for repeat in range(1, self.study.repeats + 1)
            if all(repeat in self._cells[task, method] for method in self.ranked_methods)
        ]
        if not blocks or len(self.ranked_methods) < 2:
            return {}
        return {
            model: friedman(np.array([[_sign(t) * o.scores[model].of(t.measure) for o in row] for t, row in blocks]))
            for model in MODELS
        }

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return [comparison for model in MODELS for comparison in self._family(model)]

    def _family(self, model: str) -> list[Comparison]:
        pairs = [
            (task, first, second, self.values(task, first, model), self.values(task, second, model))
            for task in self.study.tasks
            for first, second in combinations([m for m in self.study.methods if self._cells[task, m]], 2)
        ]
        tests = [rank_sum(_sign(task) * a, _sign(task) * b) for task, _, _, a, b in pairs]
        family = []
        for (task, first, second, a, b), test, p in zip(pairs, tests, holm([test.p for test in tests]), strict=True):
            too_few = test.least_p * (len(tests) if p > ALPHA else 1) > ALPHA
            family.append(Comparison(task, model, first, second, float(np.median(a) - np.median(b)), test, p, too_few))
        return family

    @cached_property
    def warnings(self) -> list[str]:
        """All that a reader must know before trusting the figures."""
        found = []
        if self.failures:
            found.append(
                f"{len(self.failures)} of {len(self.study.jobs)} designs failed. They are left out of the figures and "
                "the tests, and are tried again when the study is run again."
            )
        if any(comparison.too_few for comparison in self.comparisons):
            tests = len(self.comparisons) // len(MODELS)
            needed = next(n for n in count(2) if least_p(n, n) * tests <= ALPHA)
            found.append(
                f"There are too few repeats for some Wilcoxon tests to be significant, however large the difference. "
                f"With {tests} test{'s' * (tests > 1)} to correct for, each method needs at least {needed} designs."
            )
        if any(ranking.p is None for ranking in self.rankings.values()):
            found.append("There are too few repeats for a Friedman test, so the mean ranks have no intervals.")
        if len(self.study.methods) < 2:
            found.append("There is only one method, so there is nothing to test.")
        elif not self.rankings:
            found.append("No repeat has a result from every method, so there are no ranks.")
        if len(self.platforms) > 1:
            found.append("The designs ran on different CPUs or library versions, so a rerun may differ in detail.")
        return found + self.study.notes

    @cached_property
    def platforms(self) -> list[dict[str, str]]:
        return [dict(each) for each in dict.fromkeys(tuple(o.versions.items()) for o in self.outcomes.values())]


def _sign(task: Task) -> int:
    return 1 if task.measure == "objective" else -1
