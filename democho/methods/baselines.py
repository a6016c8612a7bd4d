"""The published methods, to compare against."""

from collections.abc import Iterator

import numpy as np

from democho.methods.evaluator import Metric
from democho.methods.method import Method
from democho.methods.records import Progress
from democho.objective.features.published import PublishedFeatures
from democho.objective.mission_scores import Scorer
from democho.optimisers import Space

PAPER_ITERATIONS, PAPER_SEARCH, PAPER_RUNS = 50, 10_000, 10
CHECKPOINTS = 10


class Paper(Method):
    """Demo-Cho: a fresh search for each set of weights. The controller nearest μ_E is kept."""

    @staticmethod
    def least_budget(iterations: int, least_search: int) -> int:
        return iterations * (least_search + PAPER_RUNS) + PAPER_RUNS

    def run(self) -> Iterator[Progress]:
        sketch = self.evaluator.sketch
        features = PublishedFeatures(sketch)
        describe = Metric(lambda episodes: features(episodes.snapshots), sketch.times)
        self.space = Space()
        count = self.settings.iterations or paper_iterations(self.settings.budget)
        controllers, policies = [self.best], []
        for iteration in range(count + 1):
            policies.append(self.evaluator.measure(self.trials(controllers[-1:], PAPER_RUNS), describe).mean(0))
            self.best = controllers[np.linalg.norm(np.array(policies) - features.expert, axis=1).argmin()]
            weights = self.learn_weights(features, policies)
            if iteration < count:
                search = self.optimiser(self.left // (count - iteration) - PAPER_RUNS)
                reward = Metric(lambda episodes, w=weights: features(episodes.snapshots) @ w, sketch.times)  # type: ignore[misc]
                for _ in self.evaluator.serve([search], reward):
                    self.best = self.best if iteration else search.best
                    yield self.progress(f"Iteration {iteration + 1} of {count}")
                controllers.append(search.best)
        yield self.progress("Done")


def paper_iterations(budget: int) -> int:
    """As many searches of the published size as fit, but at least five while an optimiser can still use them."""
    return min(PAPER_ITERATIONS, max(budget // PAPER_SEARCH, min(5, budget // 2000)))


class Chocolate(Method):
    """AutoMoDe-Chocolate: one search, given the mission's objective."""

    def run(self) -> Iterator[Progress]:
        scorer = Scorer(self.evaluator.mission, self.evaluator.hooks.objective)
        search = self.optimiser(self.left)
        for _ in self.evaluator.serve([search], Metric(scorer, region=scorer.timed_region)):
            self.best = search.best
            if self.evaluator.episodes * CHECKPOINTS >= (len(self.iterations) + 1) * self.settings.budget:
                self.note()
            yield self.progress("Searching for the objective")
        if len(self.iterations) < CHECKPOINTS:
            self.note()
        yield self.progress("Done")
