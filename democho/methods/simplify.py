"""Take from a controller whatever makes no difference."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from democho.controller import State, StateMachine
from democho.controller.tidy import live_states, tidy, without_state

# Scores of each controller in turn, on so many shared seeds.
Evaluate = Callable[[Sequence[StateMachine], int], NDArray[np.floating]]
SCREENING = 4  # seeds that every candidate gets
MOST_SEEDS = 256
NEGLIGIBLE = 0.12  # of the spread between runs
USUAL_SIZE = 8  # states and transitions of a machine that Chocolate's search ends with
SEEDS_OF_A_PART = 3  # times a full set of seeds, which the budget holds for each state and transition
BASELINE, RECHECK = 3, 2  # sets of seeds for the first machine, and for each of the last two candidates
HOPELESS = 1.5  # standard errors under the bar, at which a candidate gets no more seeds
FEW_STATES = 4  # with more, trying every state as every other's heir, one removal at a time, costs too much


def size(controller: StateMachine) -> int:
    return sum(1 + len(state.transitions) for state in live_states(controller))


def simpler(controller: StateMachine) -> list[StateMachine]:
    """Machines with one state or one transition less, the smallest first."""
    states = live_states(controller)
    found = [
        without_state(states, dropped, heir)
        for dropped, heir in permutations(range(len(states)), 2)
        if len(states) <= FEW_STATES or any(way.target == heir for way in states[dropped].transitions)
    ]
    found += [_without_transitions(states, [(i, j)]) for i, s in enumerate(states) for j in range(len(s.transitions))]
    return _smallest_first(found)


def _without_transitions(states: Sequence[State], places: Sequence[tuple[int, int]]) -> StateMachine:
    return tidy(
        [
            state._replace(transitions=tuple(t for j, t in enumerate(state.transitions) if (i, j) not in places))
            for i, state in enumerate(states)
        ]
    )


def _smallest_first(controllers: Iterable[StateMachine]) -> list[StateMachine]:
    return sorted(dict.fromkeys(controllers), key=size)


def simplify(controller: StateMachine, budget: int, evaluate: Evaluate, depth: int = 1) -> StateMachine:
    """The simplest controller found that scores as well as this one, within a budget of episodes."""
    seeds = min(budget // (SEEDS_OF_A_PART * max(size(controller), USUAL_SIZE)), MOST_SEEDS)
    if seeds < SCREENING or not simpler(controller):
        return controller
    # Every step is held against the first controller, so that small losses cannot add up.
    original = evaluate([controller], BASELINE * seeds)
    bar = original.mean() - NEGLIGIBLE * original.std()
    left, screening = budget - (BASELINE + 2 * RECHECK) * seeds, min(SCREENING * depth, seeds)
    comparison = _Comparison(evaluate, left, seeds, screening, bar, original.std(), equivalent=controller)
    steps = list(_steps(controller, comparison))
    # The best of several candidates was also the luckiest, so it has to pass again.
    for candidate in steps[:-3:-1]:
        if candidate == comparison.equivalent or evaluate([candidate], RECHECK * seeds).mean() >= bar:
            return candidate
    return comparison.equivalent


def _steps(controller: StateMachine, comparison: "_Comparison") -> Iterator[StateMachine]:
    """Go on from the smallest simpler machine that stays above the bar. A large one first loses many parts at once."""
    while len(controller.states) > FEW_STATES and (
        pruned := comparison.step(controller, comparison.prunings(controller))
    ):
        yield (controller := pruned)
    while smaller := comparison.step(controller, simpler(controller)):
        yield (controller := smaller)


@dataclass
class _Comparison:
    """Holds machines against a bar, until its budget of episodes is spent."""

    evaluate: Evaluate
    budget: int
    seeds: int  # for a machine that passes
    screening: int
    bar: float
    deviation: float
    equivalent: StateMachine  # the smallest yet whose episodes are those of the first machine

    def prunings(self, controller: StateMachine) -> list[StateMachine]:
        """The machine without the transition that it misses least, without the two least, and so on."""
        states = live_states(controller)
        places = [(i, j) for i, state in enumerate(states) for j in range(len(state.transitions))]
        if self.budget < 2 * len(places) * self.screening + self.seeds:
            return []
        means = self._scores([_without_transitions(states, [place]) for place in places], self.screening).mean(1)
        ranked = [places[k] for k in np.argsort(-means, kind="stable")]
        return _smallest_first(_without_transitions(states, ranked[: k + 1]) for k in range(len(ranked)))

    def step(self, controller: StateMachine, candidates: list[StateMachine]) -> StateMachine | None:
        """The smallest of the candidates that is as good. They come smallest first."""
        if not candidates or self.budget < (len(candidates) + 1) * self.screening:
            return None
        table = self._scores([controller, *candidates], self.screening)
        own, scores = table[0], table[1:]
        # If only parts that never act are gone, the episodes are the same. Scores that repeat could match by chance.
        same = (scores == own).all(1) & (len(set(own)) == len(own))
        if not same.any():
            return self._race(candidates, scores)
        if controller == self.equivalent:
            self.equivalent = candidates[same.argmax()]
        return candidates[same.argmax()]

    def _race(self, alive: list[StateMachine], scores: NDArray[np.floating]) -> StateMachine | None:
        while True:
            means, runs = scores.mean(1), scores.shape[1]
            hopeless = self.bar - HOPELESS * self.deviation / runs**0.5
            kept = [k for k in np.argsort(-means, kind="stable") if means[k] >= hopeless][: max(2, self.seeds // runs)]
            alive, scores, step = [alive[k] for k in kept], scores[kept], min(runs, self.seeds - runs)
            if not alive or self.budget < len(alive) * step:
                return None
            if not step:
                break
            scores = np.hstack([scores, self._scores(alive, step)])
        cautious = (row.mean() - row.std() / self.seeds**0.5 / 2 for row in scores)
        return min((c for c, mean in zip(alive, cautious, strict=True) if mean >= self.bar), key=size, default=None)

    def _scores(self, controllers: Sequence[StateMachine], seeds: int) -> NDArray[np.floating]:
        self.budget -= len(controllers) * seeds
        return self.evaluate(controllers, seeds).reshape(len(controllers), seeds)
