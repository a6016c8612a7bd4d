"""How soon a robot leaves a state, and for which other, while what is around it stays the same."""

import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial
from numpy.typing import NDArray

from democho.controller.states import State
from democho_sim.layout import GROUND_POINTS
from democho_sim.robot import BLACK_BELOW, GROUND_TICKS, GROUND_VOTES, WHITE_ABOVE

MARGINS = {"black": BLACK_BELOW, "white": 1 - WHITE_ABOVE}  # by which noise has to move a reading to make it grey
NEVER = 1e-12  # a chance in a tick that stands for none, and keeps the equations solvable


class Exit(NamedTuple):
    ticks: float  # the mean number in which it tries its transitions before one fires
    shares: NDArray[np.float64]  # (states,): the probability that it goes to each


def exit_from(state: State, states: int, floor: str, neighbours: int, ground_noise: float) -> Exit:
    """`floor` is the true colour. Noise makes a robot take black or white for grey now and then."""
    seen, grey = (_wins(state, states, colour, neighbours) for colour in (floor, "grey"))
    if np.array_equal(seen, grey) or ground_noise <= MARGINS[floor]:
        ticks = 1 / max(seen.sum(), NEVER)
        return Exit(ticks, seen * ticks)
    ticks_seen, ticks_grey = _ticks_by_reading(0.5 + 0.5 * MARGINS[floor] / ground_noise, seen.sum(), grey.sum())
    return Exit(ticks_seen + ticks_grey, seen * ticks_seen + grey * ticks_grey)


def _wins(state: State, states: int, colour: str, neighbours: int) -> NDArray[np.float64]:
    """The probability of leaving for each state in one tick, when the robot takes the floor for this colour.

    Transitions are tried in random order, so with chances p, transition k wins with p_k ∫₀¹ Π_{j≠k} (1 − p_j t) dt.
    """
    chances = [trigger.chance(colour, neighbours) for _, trigger in state.chances]
    wins = np.zeros(states)
    for k, (transition, _) in enumerate(state.chances):
        none_before = math.prod((Polynomial([1, -p]) for p in chances[:k] + chances[k + 1 :]), start=Polynomial([1]))
        wins[transition.target] += chances[k] * none_before.integ()(1)
    return wins


def _ticks_by_reading(accuracy: float, leaving_seen: float, leaving_grey: float) -> tuple[float, float]:
    """The mean ticks for which it takes the floor for its true colour, and for grey, before it leaves.

    Each reading is right with probability `accuracy`. The colour is a vote over several ticks, so mistakes come in
    runs. This solves the Markov chain whose state is the number of right readings in each of the earlier ticks.
    """
    rights = np.arange(GROUND_POINTS + 1)
    binomial = np.array([math.comb(GROUND_POINTS, k) * accuracy**k * (1 - accuracy) ** rights[~k] for k in rights])
    windows = np.indices([len(rights)] * GROUND_TICKS).reshape(GROUND_TICKS, -1)  # the oldest tick first
    size = len(rights) ** (GROUND_TICKS - 1)
    before, after = np.arange(windows.shape[1]) // len(rights), np.arange(windows.shape[1]) % size
    is_seen, latest = windows.sum(0) > GROUND_VOTES, binomial[windows[-1]]
    stays = np.zeros((size, size))
    stays[after, before] = latest * (1 - np.maximum(np.where(is_seen, leaving_seen, leaving_grey), NEVER))
    start = np.bincount(before, binomial[windows].prod(0))
    visits = np.linalg.solve(np.eye(size) - stays, start)[before] * latest
    return visits[is_seen].sum(), visits[~is_seen].sum()
