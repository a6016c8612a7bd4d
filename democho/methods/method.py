"""What the design methods share."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from democho.assessment import Judge
from democho.controller import StateMachine
from democho.methods.evaluator import Evaluator
from democho.methods.fronts.records import Front
from democho.methods.records import Iteration, Progress, Settings
from democho.objective.features.interface import Features, LandmarkWeights, Vectors
from democho.objective.margin import max_margin
from democho.optimisers import Optimiser, Search, Space, Trial
from democho.optimisers.guarded import Guarded
from democho.optimisers.interface import on_shared_seeds
from democho.optimisers.kinds import kind_of


class Method:
    """A design in progress. Iterating over `run` does it."""

    def __init__(self, evaluator: Evaluator, settings: Settings) -> None:
        self.evaluator = evaluator
        self.settings = settings
        self.random = Random(settings.seed)
        self.space = Space.of(evaluator.mission)
        self.best = self.space.sample(self.random)
        self.iterations: list[Iteration] = []
        self.weights: tuple[LandmarkWeights, ...] = ()

    @staticmethod
    def least_budget(iterations: int, least_search: int) -> int:
        """What so many iterations need, with an optimiser that needs `least_search` episodes."""
        return iterations * least_search

    def run(self) -> Iterator[Progress]:
        raise NotImplementedError

    def front(self, judge: Judge) -> Front | None:
        """The trade-offs that it has found, if it looks for any."""
        return None

    @property
    def left(self) -> int:
        return self.settings.budget - self.evaluator.episodes

    def progress(self, stage: str) -> Progress:
        return Progress(
            stage, self.evaluator.episodes, self.settings.budget, self.best, tuple(self.iterations), self.weights
        )

    def optimiser(self, budget: int, elites: Sequence[StateMachine] = (), among: int = 1) -> Optimiser:
        """A fresh search, one of `among` that run side by side."""
        width = self.settings.width // among
        search = Search(self.space, budget, self.random.getrandbits(31), tuple(elites), width, self.settings.depth)
        if own := self.evaluator.hooks.optimizer:
            return Guarded(own, search)
        return kind_of(self.settings.optimizer).load()(search)

    def trials(self, controllers: Sequence[StateMachine], seeds: int) -> list[Trial]:
        return on_shared_seeds(self.random, controllers, seeds)

    def learn_weights(self, features: Features, policies: Sequence[Vectors]) -> Vectors:
        """One iteration of apprenticeship learning, from the mean features of the controllers so far."""
        weights, margin = max_margin(features.expert, policies)
        distance = float(np.linalg.norm(np.array(policies) - features.expert, axis=1).min())
        self.note(margin, distance)
        parts = np.split(weights, np.cumsum([block.size for block in features.blocks])[:-1])
        self.weights = tuple(
            LandmarkWeights(landmark=block.landmark, time=block.time, weights=tuple(part.round(6).tolist()))
            for block, part in zip(features.blocks, parts, strict=True)
        )
        return weights

    def note(self, margin: float | None = None, distance: float | None = None) -> None:
        self.iterations.append(
            Iteration(
                episodes=self.evaluator.episodes, margin=margin, distance=distance, controller=self.best.fsm_config
            )
        )
