"""The one ask-and-tell interface."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from democho.controller import Controller, StateMachine
from democho.optimisers.space import Space

C = TypeVar("C", bound=Controller, covariant=True)
Scores = NDArray[np.floating]
# Searches draw their episodes' seeds below this, and assessments at or above it.
FIRST_FRESH_SEED = 2**31


class Trial(NamedTuple, Generic[C]):
    """One episode to run. Optimisers try state machines, and learners try policies."""

    controller: C
    seed: int


class ShortTrial(Trial[StateMachine]):
    """Only the beginning of an episode. Its score compares with those of the same batch, and with no others."""


def search_seeds(random: Random, count: int) -> list[int]:
    return [random.randrange(FIRST_FRESH_SEED) for _ in range(count)]


def on_shared_seeds(random: Random, controllers: Sequence[StateMachine], seeds: int) -> list[Trial[StateMachine]]:
    """Each controller in turn, on the same new seeds."""
    shared = search_seeds(random, seeds)
    return [Trial(controller, seed) for controller in controllers for seed in shared]


@dataclass(frozen=True)
class Search:
    """What an optimiser is given."""

    space: Space
    budget: int  # the most trials that it may ask for
    seed: int
    elites: tuple[StateMachine, ...] = ()  # good controllers to start from
    width: int = 256  # about how many trials to offer at a time
    depth: int = 1  # how many seeds of a controller cost about as much as one
    short_trials: bool = False  # whether it may ask for a batch of them


class Optimiser(Protocol):
    """Maximises a noisy score. The same search and the same scores give the same trials."""

    @property
    def best(self) -> StateMachine:
        """The best so far, from the first `ask` on."""

    def ask(self) -> Sequence[Trial[StateMachine]]:
        """The next batch; empty once the search is over."""

    def tell(self, scores: Scores) -> None:
        """One score for each trial of the last batch."""


OptimiserFactory = Callable[[Search], Optimiser]
Batches = Generator[list[Trial[StateMachine]], Scores, None]


class Stepped:
    """Ask and tell for a search that is written as one loop: `scores = yield trials`."""

    def __init__(self, batches: Batches) -> None:
        self._batches = batches
        self._batch: list[Trial[StateMachine]] | None = None

    def ask(self) -> Sequence[Trial[StateMachine]]:
        if self._batch is None:
            self._batch = next(self._batches, [])
        return self._batch

    def tell(self, scores: Scores) -> None:
        try:
            self._batch = self._batches.send(scores)
        except StopIteration:
            self._batch = []
