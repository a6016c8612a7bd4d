"""Iterated racing: race candidates on shared seeds, drop the statistically worse, and mutate the elites."""

import math
from collections.abc import Generator
from dataclasses import dataclass, field
from operator import attrgetter
from random import Random
from typing import NamedTuple

import numpy as np

from democho.controller import StateMachine
from democho.optimisers.interface import Batches, Scores, Search, ShortTrial, Stepped, Trial, on_shared_seeds
from democho.optimisers.mutation import cross, mutate
from democho.optimisers.niches import Niche, niche_of, select_elites
from democho.optimisers.tally import cautious_mean

# These, and the schedules below, were set by trial on the shipped missions.
FEWEST_ELITES, MOST_ELITES = 6, 40  # at the end of a search, and at its start
RETEST = 1 / 24  # elites that are run again in a race, for each new candidate
CANDIDATES_PER_TRIAL_OF_WIDTH = 0.5
CONFIDENCE = 0.5  # standard errors by which a candidate must trail its rival to be dropped
CROSSOVER = 0.1  # the share of offspring that have two parents
WANDER = 0.2  # the chance that a mutant which was seen before is mutated further, so that a search cannot stall
LANES = 16  # trials that two cores run at once with AVX2; a batch short of a multiple of them takes as long
FINAL_SHARE = 0.06  # of the budget, to tell the last elites apart


class Schedule(NamedTuple):
    steps: tuple[int, ...]  # new seeds at each step of a race, in multiples of the search's depth
    least_races: int  # first steps that the budget must cover, so that a small one has more races and smaller ones
    final: float  # the share of what is left that a step of the final takes
    shortlisted: float = 1  # the share of new candidates that a short trial lets into the race


# Where a batch takes as long for many seeds as for one, fewer batches matter more than fewer episodes.
FEW_SEEDS, MANY_SEEDS = Schedule((1, 2, 4), 40, 0.5), Schedule((1, 4), 10, 1)
SHORT_FIRST = Schedule((2, 4), 24, 0.5, shortlisted=1 / 3)


@dataclass(slots=True)
class Candidate:
    """A controller and its scores so far."""

    controller: StateMachine
    runs: int = 0
    total: float = 0.0
    squares: float = 0.0
    niche: Niche = field(init=False)

    def __post_init__(self) -> None:
        self.niche = niche_of(self.controller)

    @property
    def mean(self) -> float:
        return self.total / self.runs

    @property
    def scatter(self) -> float:
        return max(self.squares - self.total**2 / self.runs, 0.0)


class IteratedRace(Stepped):
    def __init__(self, search: Search) -> None:
        super().__init__(self._search())
        self._space, self._left = search.space, search.budget
        self._budget, self._depth = search.budget, search.depth
        self._schedule = MANY_SEEDS if search.depth > 1 else SHORT_FIRST if search.short_trials else FEW_SEEDS
        self._steps = [search.depth * seeds for seeds in self._schedule.steps]
        self._most_elites = min(MOST_ELITES, max(FEWEST_ELITES, search.budget // search.depth // 200))
        self._reserve = int(FINAL_SHARE * search.budget)
        self._random = Random(search.seed)
        first_step = min(
            round(search.width * CANDIDATES_PER_TRIAL_OF_WIDTH), search.budget // self._schedule.least_races
        )
        self._race_size = max(16, first_step // search.depth)
        if self._schedule is SHORT_FIRST:
            self._race_size = LANES * round(self._race_size / LANES)
        self._elites = [Candidate(controller) for controller in search.elites]
        self._seen = set(search.elites)
        self._first = search.elites[0] if search.elites else search.space.sample(Random(search.seed))
        self._deviation = 0.0

    @property
    def best(self) -> StateMachine:
        return self._elites[0].controller if self._elites else self._first

    def _search(self) -> Batches:
        if self._elites:
            yield from self._run(self._elites, self._steps[-1])
            self._choose_elites([])
        else:
            yield from self._race(self._sample(4 * self._race_size))
        while self._left - self._reserve >= 2 * self._race_size * self._depth:
            yield from self._race(self._breed())
        del self._elites[FEWEST_ELITES:]
        while self._left >= len(self._elites) > 0:
            leaders = self._elites[: 3 if self._left < self._reserve / 2 else None]
            trials = min(int(self._schedule.final * self._left), 4 * self._race_size * self._depth)
            yield from self._run(leaders, max(1, trials // len(leaders)))
            self._elites = self._ranked(self._elites)

    def _race(self, alive: list[Candidate]) -> Batches:
        """Each step gives more seeds to those still in."""
        if self._schedule is SHORT_FIRST:
            alive = yield from self._shortlist(alive)
        for seeds in self._steps:
            # Elites run too, or the luck that made them elites would never wear off.
            yield from self._run(alive + self._least_tested(len(alive)) if seeds == self._steps[-1] else alive, seeds)
            if seeds != self._steps[-1]:
                alive = self._survivors([candidate for candidate in alive if candidate.runs])
        self._choose_elites(alive)

    def _shortlist(self, candidates: list[Candidate]) -> Generator[list[Trial[StateMachine]], Scores, list[Candidate]]:
        """Those that lead after the beginning of one episode. About half of all mutants are hopeless by then."""
        candidates = candidates[: self._left // 2]
        self._left -= len(candidates)
        trials = on_shared_seeds(self._random, [candidate.controller for candidate in candidates], 1)
        scores = yield [ShortTrial(*trial) for trial in trials]
        places = _in_full_batches(round(self._schedule.shortlisted * len(candidates)), self._steps[0])
        return [candidates[k] for k in np.argsort(-scores, kind="stable")[:places]]

    def _least_tested(self, beside: int) -> list[Candidate]:
        """The elites with the fewest runs for their rank, to run beside so many candidates."""
        ranks = sorted(range(len(self._elites)), key=lambda k: self._elites[k].runs * (k + 2))
        count = max(1, round(self._race_size * RETEST))
        if self._schedule is SHORT_FIRST:
            count = _in_full_batches(beside + count, self._steps[-1]) - beside
        return [self._elites[k] for k in ranks[: max(count, 1)]]

    def _survivors(self, alive: list[Candidate]) -> list[Candidate]:
        """Those that a one-sided test does not put below the elite that they would replace; a third at most."""
        if len(self._elites) < FEWEST_ELITES:
            return self._ranked(alive)[: max(FEWEST_ELITES, len(alive) // 3)]
        rivals = {elite.niche: elite for elite in reversed(self._elites)}

        def lead(candidate: Candidate) -> float:
            rival = rivals.get(candidate.niche, self._elites[-1])
            return (
                candidate.mean
                - rival.mean
                + CONFIDENCE * self._deviation * math.sqrt(1 / candidate.runs + 1 / rival.runs)
            )

        return sorted((r for r in alive if lead(r) >= 0), key=lead, reverse=True)[: max(2, len(alive) // 3)]

    def _choose_elites(self, challengers: list[Candidate]) -> None:
        """Many count at first, to explore, and few by the end."""
        count = round(FEWEST_ELITES * (self._most_elites / FEWEST_ELITES) ** (self._left / self._budget))
        self._elites = select_elites(self._ranked(self._elites + challengers), count, attrgetter("niche"))

    def _ranked(self, candidates: list[Candidate]) -> list[Candidate]:
        return sorted((r for r in candidates if r.runs), key=lambda r: -cautious_mean(r.mean, r.runs, self._deviation))

    def _run(self, candidates: list[Candidate], seeds: int) -> Generator[list[Trial[StateMachine]], Scores, None]:
        candidates = candidates[: self._left]
        seeds = min(seeds, self._left // max(len(candidates), 1))
        if not seeds or not candidates:
            return
        self._left -= seeds * len(candidates)
        scores = yield on_shared_seeds(self._random, [candidate.controller for candidate in candidates], seeds)
        table = scores.astype(float).reshape(len(candidates), seeds)
        for candidate, total, squares in zip(
            candidates, table.sum(1).tolist(), (table**2).sum(1).tolist(), strict=True
        ):
            candidate.runs += seeds
            candidate.total += total
            candidate.squares += squares
        # Pooled over the elites, as a few runs say little about one candidate's own spread.
        known = [r for r in self._elites or candidates if r.runs > 1]
        if known:
            self._deviation = math.sqrt(sum(r.scatter for r in known) / sum(r.runs - 1 for r in known))

    def _sample(self, count: int) -> list[Candidate]:
        return self._unseen([self._space.sample(self._random) for _ in range(count)])

    def _breed(self) -> list[Candidate]:
        ranks = [1 / (rank + 3) for rank in range(len(self._elites))]
        parents = self._random.choices(self._elites, ranks, k=self._race_size)
        return self._unseen([self._offspring(parent.controller) for parent in parents])

    def _offspring(self, controller: StateMachine) -> StateMachine:
        if self._random.random() < CROSSOVER:
            controller = cross(self._random, controller, self._random.choice(self._elites).controller)
            if controller not in self._seen:
                return controller
        while (mutant := mutate(self._random, self._space, controller)) in self._seen:
            controller = mutant if self._random.random() < WANDER else controller
        return mutant

    def _unseen(self, controllers: list[StateMachine]) -> list[Candidate]:
        fresh = dict.fromkeys(controllers)
        self._seen.update(fresh)
        return [Candidate(controller) for controller in fresh]


def _in_full_batches(candidates: int, seeds: int) -> int:
    """The nearest number of candidates whose trials leave no lane empty."""
    return max(1, round(candidates * seeds / LANES)) * LANES // seeds
