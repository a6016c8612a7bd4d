"""The published methods, to compare against."""

from collections.abc import Iterator, Sequence

import numpy as np

from democho.controller import StateMachine
from democho.methods.evaluator import Metric
from democho.methods.method import Method
from democho.methods.records import Progress
from democho.objective.features.interface import Vectors
from democho.objective.features.published import PublishedFeatures
from democho.objective.margin import max_margin
from democho.objective.mission_scores import Scorer
from democho.objective.weights import LandmarkWeights
from democho.optimisers import Space

PAPER_ITERATIONS, PAPER_SEARCH, PAPER_RUNS = 50, 10_000, 10
CHECKPOINTS = 10


class Paper(Method):
    """Demo-Cho: a fresh search for each set of weights. The controller nearest μ_E is kept."""

    best: StateMachine
    _weights: tuple[LandmarkWeights, ...] = ()

    @property
    def weights(self) -> tuple[LandmarkWeights, ...]:
        return self._weights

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
            weights = self._learn_weights(features, policies)
            if iteration < count:
                search = self.optimiser(self.left // (count - iteration) - PAPER_RUNS)
                reward = Metric(lambda episodes, w=weights: features(episodes.snapshots) @ w, sketch.times)  # type: ignore[misc]
                for _ in self.evaluator.serve(search, reward):
                    self.best = self.best if iteration else search.best
                    yield self.progress(f"Iteration {iteration + 1} of {count}")
                controllers.append(search.best)
        yield self.progress("Done")

    def _learn_weights(self, features: PublishedFeatures, policies: Sequence[Vectors]) -> Vectors:
        """One iteration of apprenticeship learning, from the mean features of the controllers so far."""
        weights, margin = max_margin(features.expert, policies)
        distance = float(np.linalg.norm(np.array(policies) - features.expert, axis=1).min())
        self.note(margin, distance)
        parts = np.split(weights, np.cumsum([block.size for block in features.blocks])[:-1])
        self._weights = tuple(
            LandmarkWeights(landmark=block.landmark, time=block.time, weights=tuple(part.round(6).tolist()))
            for block, part in zip(features.blocks, parts, strict=True)
        )
        return weights


def paper_iterations(budget: int) -> int:
    """As many searches of the published size as fit, but at least five while an optimiser can still use them."""
    return min(PAPER_ITERATIONS, max(budget // PAPER_SEARCH, min(5, budget // 2000)))


class Chocolate(Method):
    """AutoMoDe-Chocolate: one search, given the mission's objective."""

    def run(self) -> Iterator[Progress]:
        scorer = Scorer(self.evaluator.mission, self.evaluator.hooks.objective)
        search = self.optimiser(self.left)
        for _ in self.evaluator.serve(search, Metric(scorer, region=scorer.region, watch=scorer.watch)):
            self.best = search.best
            if self.evaluator.episodes * CHECKPOINTS >= (len(self.iterations) + 1) * self.settings.budget:
                self.note()
            yield self.progress("Searching for the objective")
        if len(self.iterations) < CHECKPOINTS:
            self.note()
        yield self.progress("Done")
