"""Short trials of machines by their plain distance from a sketch, with no objective learned."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from random import Random
from typing import Generic, TypeVar

import numpy as np

from democho.controller import StateMachine
from democho.core.geometry import Points
from democho.mission import Mission
from democho.objective.sketch import Sketch
from democho.optimisers.interface import search_seeds
from democho.simulation import Simulator

A = TypeVar("A", bound=Hashable)  # what names an arena
RUNGS, KEPT = 3, 1 / 4  # of successive halving
RUNS_TO_LOOK_AT = 32


class Trials(Generic[A]):
    """Runs pairs of an arena and a machine, and remembers their distances."""

    def __init__(self, sketch: Sketch, mission_of: Callable[[A], Mission], random: Random, threads: int | None) -> None:
        self._sketch, self._random = sketch, random
        self._simulator = lru_cache(12)(lambda arena: Simulator(mission_of(arena), threads=threads))
        self._distances: dict[tuple[A, StateMachine], list[float]] = {}

    def run(self, pairs: Sequence[tuple[A, StateMachine]], runs: int) -> None:
        seeds = search_seeds(self._random, runs)
        for arena in dict.fromkeys(arena for arena, _ in pairs):
            machines = [machine for own, machine in pairs if own == arena]
            snapshots = self._snapshots(arena, machines, seeds)
            stages = [stage.distance(snapshots[:, k]) for k, stage in enumerate(self._sketch.stages)]
            for machine, distances in zip(machines, np.mean(stages, axis=0).reshape(-1, runs), strict=True):
                self._distances.setdefault((arena, machine), []).extend(distances)

    def mean(self, pair: tuple[A, StateMachine]) -> float:
        return float(np.mean(self._distances[pair]))

    def snapshots(self, pair: tuple[A, StateMachine]) -> Points:
        """Of some new runs, at each of the sketch's times."""
        return self._snapshots(pair[0], [pair[1]], search_seeds(self._random, RUNS_TO_LOOK_AT))

    def _snapshots(self, arena: A, machines: Sequence[StateMachine], seeds: list[int]) -> Points:
        controllers = [machine for machine in machines for _ in seeds]
        return self._simulator(arena).run(controllers, seeds * len(machines), times=self._sketch.times).snapshots


def halve(
    pairs: Sequence[tuple[A, StateMachine]],
    budget: int,
    trials: Trials[A],
    cost: Callable[[tuple[A, StateMachine]], float],
) -> list[tuple[A, StateMachine]]:
    """Successive halving. It gives the pairs of the last rung, the cheapest first. Each runs at least once."""
    alive = list(dict.fromkeys(pairs))
    for rung in range(RUNGS if len(alive) > 1 else 0):
        if rung:
            alive = alive[: max(2, math.ceil(KEPT * len(alive)))]
        trials.run(alive, max(1, budget // RUNGS // len(alive)))
        alive.sort(key=cost)
    return alive
