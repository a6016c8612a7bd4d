"""pymoo's genetic algorithms, with operators that work on the machine's structure."""

from collections.abc import Sequence
from random import Random
from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.crossover import Crossover
from pymoo.core.mutation import Mutation
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination

from democho.controller import StateMachine
from democho.optimisers.interface import Batches, Search, Stepped, on_shared_seeds
from democho.optimisers.mutation import cross, mutate
from democho.optimisers.space import Space
from democho.optimisers.tally import Tally

# These were set by trial on the shipped missions.
SMALLEST, LARGEST = 6, 32  # population
BROOD = 2  # offspring for each member
SEEDS = 2  # for everyone in a generation, parents too: pymoo would otherwise keep the lucky for ever
CROSSOVER = 0.2  # the share of offspring that have two parents
FINAL_SHARE = 0.08  # of the budget, to tell the last population apart


def _column(controllers: Sequence[StateMachine]) -> np.ndarray:
    return np.array([[controller] for controller in controllers], object)


def _machines(population: Population) -> list[StateMachine]:
    return [member.X[0] for member in population]


class _Grafting(Crossover):
    def __init__(self, random: Random) -> None:
        super().__init__(n_parents=2, n_offsprings=1, prob=CROSSOVER)
        self._random = random

    def _do(self, problem: Problem, parents: np.ndarray, **_: Any) -> np.ndarray:
        return _column([cross(self._random, mother, father) for mother, father in parents[..., 0].T])[None]


class _Rewiring(Mutation):
    """Every offspring is a machine that has not been seen."""

    def __init__(self, random: Random, space: Space, seen: set[StateMachine]) -> None:
        super().__init__()
        self._random, self._space, self._seen = random, space, seen

    def _do(self, problem: Problem, offspring: np.ndarray, **_: Any) -> np.ndarray:
        return _column([self._novel(controller) for controller in offspring[:, 0]])

    def _novel(self, controller: StateMachine) -> StateMachine:
        while controller in self._seen:
            controller = mutate(self._random, self._space, controller)
        self._seen.add(controller)
        return controller


class Evolution(Stepped):
    """A GA for one objective. For several it is NSGA-II, and `tell` takes a row of scores for each trial."""

    def __init__(self, search: Search, objectives: int = 1) -> None:
        super().__init__(self._search())
        self._random, self._left = Random(search.seed), search.budget
        self._reserve = int(FINAL_SHARE * search.budget) if objectives == 1 else 0
        self._tally = Tally(search.budget, objectives)
        size = min(LARGEST, max(SMALLEST, search.budget // 100))
        drawn = [search.space.sample(self._random) for _ in range((1 if search.elites else 4) * size)]
        self.population = list(dict.fromkeys([*search.elites, *drawn]))[: search.budget // SEEDS]
        self._generation = (1 + BROOD) * size * SEEDS
        self._algorithm = (GA if objectives == 1 else NSGA2)(
            pop_size=size,
            n_offsprings=BROOD * size,
            sampling=_column(self.population),
            crossover=_Grafting(self._random),
            mutation=_Rewiring(self._random, search.space, set(self.population)),
            eliminate_duplicates=False,
        )
        problem = Problem(n_var=1, n_obj=objectives, vtype=object)
        self._algorithm.setup(problem, termination=NoTermination(), seed=search.seed)

    @property
    def best(self) -> StateMachine:
        return self.population[0]

    def _search(self) -> Batches:
        yield from self._select(self._algorithm.ask(), Population())
        while self._left - self._reserve >= self._generation:
            yield from self._select(self._algorithm.ask(), self._algorithm.pop)
        if self._reserve:
            yield from self._final(self.population[:SMALLEST], self._left // 2)
            yield from self._final(self.population[: SMALLEST // 2], self._left)

    def _final(self, leaders: list[StateMachine], budget: int) -> Batches:
        if budget >= len(leaders):
            yield from self._run(leaders, budget // len(leaders))
            self.population = self._tally.ranked(leaders)

    def _select(self, offspring: Population, parents: Population) -> Batches:
        everyone = Population.merge(parents, offspring)
        yield from self._run(_machines(everyone), SEEDS)
        everyone.set("F", -self._tally.merits(_machines(everyone)))
        self._algorithm.tell(infills=offspring)
        self.population = self._tally.ranked(_machines(self._algorithm.pop))

    def _run(self, controllers: Sequence[StateMachine], seeds: int) -> Batches:
        trials = on_shared_seeds(self._random, controllers, seeds)
        self._left -= len(trials)
        self._tally.add(trials, (yield trials))
