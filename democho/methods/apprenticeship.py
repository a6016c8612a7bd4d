"""What the methods that learn an objective share: they measure, score and refit in the same way."""

import numpy as np

from democho.methods.evaluator import Evaluator, Measurements, Metric
from democho.methods.method import Method
from democho.methods.records import Settings
from democho.objective.landmarks import Landmarks
from democho.objective.learning import Apprentice, WeightFit
from democho.objective.scoring import Gaps, Table
from democho.objective.terms import Goal, LearnedObjective
from democho.optimisers import Trial
from democho.optimisers.interface import search_seeds

SAMPLE = 256  # episodes of random machines, and of the search, in a fit: plenty for a dozen weights
RANDOM_SHARE = 0.05  # the most of a budget that the random machines take


class Apprenticeship(Method):
    """`objective` is the one function that it maximises. Its weights are refitted, unless the user gave them."""

    objective: LearnedObjective

    def __init__(self, evaluator: Evaluator, settings: Settings, objective: LearnedObjective | None) -> None:
        super().__init__(evaluator, settings, objective)
        self.gaps = [
            Gaps(self.objective, Landmarks(sketch), evaluator.simulator.device) for sketch in evaluator.sketches
        ]
        self.metrics = [Metric(lambda episodes, g=gaps: g(episodes.snapshots), gaps.times) for gaps in self.gaps]  # type: ignore[misc]
        self.short_metrics = [*map(_until_first_moment, self.gaps)] if all(map(_tells_early, self.gaps)) else []
        self._apprentice = (
            None if settings.given_objective else Apprentice(self.objective, evaluator.sketches, self.gaps)
        )
        self._by_chance: list[Table] = []
        self._found: list[Measurements] = []

    def score(self, measurements: Measurements) -> Table:
        """The mean over the missions, whose scores all run from 0 down to about −1."""
        pairs = zip(self.gaps, self._by_mission(measurements), strict=True)
        return np.mean([gaps.score(self.objective, rows) for gaps, rows in pairs], axis=0)

    def fit_to_random_machines(self, episodes: int = SAMPLE) -> None:
        """They stay in every later fit, and keep in the objective what all good controllers have in common."""
        if self._apprentice:
            seeds = search_seeds(self.random, min(episodes, int(RANDOM_SHARE * self.left)))
            trials = [Trial(self.space.sample(self.random), seed) for seed in seeds]
            measurements = self.evaluator.measure(trials, *self.metrics)
            self._by_chance = self._by_mission(measurements)
            self._adopt(self._apprentice.fit([self._by_chance]), measurements)

    def refit(self, best: Measurements, least_change: float = 0) -> bool:
        """Against episodes of the best controllers, now and at every earlier fit. Says whether the weights changed.

        They stay as they are unless the fit moves more than `least_change` of a goal's weight.
        """
        if not self._apprentice:
            return False
        self._found.append(best[np.linspace(0, len(best) - 1, SAMPLE).astype(int)])
        fit = self._apprentice.fit([self._by_chance, self._by_mission(np.concatenate(self._found))])
        if changed := max(map(_moved, fit.objective.goals, self.objective.goals)) >= least_change:
            self._adopt(fit, best)
        return changed

    def _adopt(self, fit: WeightFit, latest: Measurements) -> None:
        self.objective = fit.objective
        self.note(fit.margin, float(np.linalg.norm(latest.mean(0))))

    def _by_mission(self, measurements: Measurements) -> list[Table]:
        return np.split(measurements, np.cumsum([gaps.width for gaps in self.gaps])[:-1], axis=1)


def _tells_early(gaps: Gaps) -> bool:
    """The beginning of a sequence says nothing about its later stages."""
    return len(gaps.stages) == 1 and gaps.times[0] <= gaps.landmarks.mission.seconds / 2


def _until_first_moment(gaps: Gaps) -> Metric:
    return Metric(lambda episodes: gaps.at_one_moment(episodes.positions), until=gaps.times[0])


def _moved(new: Goal, old: Goal) -> float:
    return sum(abs(a.under - b.under) + abs(a.over - b.over) for a, b in zip(new.terms, old.terms, strict=True)) / 2
