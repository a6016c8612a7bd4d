"""Keep different kinds of machine alive: a new kind is poor until it has been tuned."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import TypeVar

from democho.controller import StateMachine

T = TypeVar("T")
Niche = tuple[int, ...]
MOST_IN_A_NICHE = 3  # set by trial on the shipped missions


def niche_of(controller: StateMachine) -> Niche:
    """Which behaviours it is made of."""
    return tuple(sorted([state.behaviour.code for state in controller.states]))


def select_elites(ranked: Iterable[T], count: int, niche: Callable[[T], Niche]) -> list[T]:
    """The first of those ranked, passing over any whose niche is full."""
    taken: Counter[Niche] = Counter()
    elites = []
    for member in ranked:
        taken[kind := niche(member)] += 1
        if taken[kind] <= MOST_IN_A_NICHE:
            elites.append(member)
            if len(elites) == count:
                break
    return elites
