"""Take from a controller whatever makes no difference."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from democho.controller import StateMachine
from democho.controller.tidy import live_states, tidy, with_exits, without_state

# Scores of each controller in turn, on so many shared seeds.
Evaluate = Callable[[Sequence[StateMachine], int], NDArray[np.floating]]
SCREENING = 4  # seeds that every candidate gets
MOST_SEEDS = 256
NEGLIGIBLE = 0.12  # of the spread between runs


def size(controller: StateMachine) -> int:
    return sum(1 + len(state.transitions) for state in live_states(controller))


def simpler(controller: StateMachine) -> list[StateMachine]:
    """Every machine with one state or one transition less, the smallest first."""
    states = live_states(controller)
    found = [without_state(states, dropped, heir) for dropped, heir in permutations(range(len(states)), 2)]
    for i, (_, _, exits) in enumerate(states):
        found += [tidy(with_exits(states, i, exits[:j] + exits[j + 1 :])) for j in range(len(exits))]
    return sorted(dict.fromkeys(found), key=size)


def simplify(controller: StateMachine, budget: int, evaluate: Evaluate, depth: int = 1) -> StateMachine:
    """The simplest controller found that scores as well as this one, within a budget of episodes."""
    seeds = min(budget // 22, MOST_SEEDS)
    if seeds < SCREENING or not simpler(controller):
        return controller
    # Every step is held against the first controller, so that small losses cannot add up.
    original = evaluate([controller], 3 * seeds)
    bar = original.mean() - NEGLIGIBLE * original.std()
    steps = list(
        _steps(controller, budget - 7 * seeds, seeds, bar, original.std(), evaluate, min(SCREENING * depth, seeds))
    )
    # The best of several candidates was also the luckiest, so it has to pass again.
    for candidate in steps[:-3:-1]:
        if evaluate([candidate], 2 * seeds).mean() >= bar:
            return candidate
    return controller


def _steps(
    controller: StateMachine, budget: int, seeds: int, bar: float, deviation: float, evaluate: Evaluate, screening: int
) -> Iterator[StateMachine]:
    """Race the simpler machines against the bar, and go on from the smallest that stays above it."""
    while (alive := simpler(controller)) and budget >= len(alive) * screening + seeds:
        scores = np.empty((len(alive), 0))
        while alive and (runs := scores.shape[1]) < seeds:
            step = min(max(runs, screening), seeds - runs)
            budget -= len(alive) * step
            if budget < 0:
                return
            scores = np.hstack([scores, evaluate(alive, step).reshape(len(alive), step)])
            means, runs = scores.mean(1), runs + step
            kept = [k for k in np.argsort(-means, kind="stable") if means[k] >= bar - 1.5 * deviation / runs**0.5]
            kept = kept[: max(2, seeds // runs)]
            alive, scores = [alive[k] for k in kept], scores[kept]
        worthy = [c for c, row in zip(alive, scores, strict=True) if row.mean() - row.std() / seeds**0.5 / 2 >= bar]
        if not worthy:
            return
        controller = min(worthy, key=size)
        yield controller
