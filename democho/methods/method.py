"""What the design methods share."""

from collections.abc import Iterator, Sequence
from random import Random

from democho.assessment import Judge
from democho.controller import Controller, StateMachine
from democho.methods.evaluator import Evaluator
from democho.methods.records import Front, Iteration, Progress, Settings
from democho.methods.spaces import space_for
from democho.objective.terms import LearnedObjective
from democho.objective.weights import LandmarkWeights
from democho.optimisers import Optimiser, Search, Trial
from democho.optimisers.guarded import Guarded
from democho.optimisers.interface import on_shared_seeds
from democho.optimisers.kinds import kind_of


class Method:
    """A design in progress. Iterating over `run` does it."""

    def __init__(self, evaluator: Evaluator, settings: Settings, objective: LearnedObjective | None) -> None:
        self.evaluator = evaluator
        self.settings = settings
        self.random = Random(settings.seed)
        self.space = space_for([sketch.mission for sketch in evaluator.sketches], settings)
        self.objective = objective  # for the methods that learn one
        self.start = (StateMachine.parse(settings.start),) if settings.start else ()
        self.best: Controller = self.start[0] if self.start else self.space.sample(self.random)
        self.iterations: list[Iteration] = []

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
        """Trials that the budget still allows."""
        return (self.settings.budget - self.evaluator.episodes) // len(self.evaluator.sketches)

    @property
    def weights(self) -> tuple[LandmarkWeights, ...]:
        return self.objective.weights(self.evaluator.mission) if self.objective else ()

    def progress(self, stage: str) -> Progress:
        return Progress(
            stage,
            self.evaluator.episodes,
            self.settings.budget,
            self.best,
            tuple(self.iterations),
            self.weights,
            self.objective,
        )

    def optimiser(self, budget: int, elites: Sequence[StateMachine] = (), short_trials: bool = False) -> Optimiser:
        """A fresh search, in which the user's own start is always an elite."""
        search = Search(
            self.space,
            budget,
            self.random.getrandbits(31),
            tuple(dict.fromkeys([*elites, *self.start])),
            self.settings.width,
            self.settings.depth,
            short_trials,
        )
        if own := self.evaluator.hooks.optimizer:
            return Guarded(own, search)
        return kind_of(self.settings.optimizer).load()(search)

    def trials(self, controllers: Sequence[StateMachine], seeds: int) -> list[Trial]:
        return on_shared_seeds(self.random, controllers, seeds)

    def note(self, margin: float | None = None, distance: float | None = None) -> None:
        self.iterations.append(
            Iteration(
                episodes=self.evaluator.episodes, margin=margin, distance=distance, controller=self.best.fsm_config
            )
        )
