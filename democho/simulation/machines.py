"""Turn controllers into the table that `democho_sim.stages.machines` reads."""

import math
from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from democho.controller import State, StateMachine, Transition, modules
from democho_sim import BLACK, GREY, LOG2_E, WHITE, Array, Tables, tabulate
from democho_sim.layout import NEEDS_GROUND, NEEDS_LIGHT, NEEDS_MESSAGES

COLOURS = {modules.BLACK_FLOOR: 1 << BLACK, modules.GREY_FLOOR: 1 << GREY, modules.WHITE_FLOOR: 1 << WHITE}
ANY_COLOUR = sum(COLOURS.values())
SLOPES = {modules.NEIGHBOUR_COUNT: -LOG2_E, modules.INVERTED_NEIGHBOUR_COUNT: LOG2_E}
NEVER = (0.0, 0.0, 0.0, 0.0)
LARGEST = 1e15  # its square is still a float32


class Machines(NamedTuple):
    table: Array  # (states of all controllers, 1 + transitions, 4)
    bounds: Array  # (controllers + 1,): where each controller's part of the table begins
    needs: Array  # (controllers,)

    def tabulate(self, controllers: Array, robots: int) -> tuple[Tables, Array]:
        """Tables for some of the controllers, and where each one's first state is in them."""
        distinct, which = np.unique(controllers, return_inverse=True)
        sizes = self.bounds[distinct + 1] - self.bounds[distinct]
        firsts = sizes.cumsum() - sizes
        states = np.arange(sizes.sum()) + np.repeat(self.bounds[distinct] - firsts, sizes)
        return tabulate(self.table[states], sizes.max(), robots - 1), firsts[which]


def compile_machines(controllers: Sequence[StateMachine]) -> Machines:
    states = [state for controller in controllers for state in controller.states]
    records = list(map(_records, states))
    table = np.array(records, f"S{max(map(len, records))}").view(float).reshape(len(states), -1, 4)  # pads with NEVER
    table = table.clip(-LARGEST, LARGEST).astype(np.float32)
    bounds = np.cumsum([0, *(len(controller.states) for controller in controllers)])
    return Machines(table, bounds, np.bitwise_or.reduceat(_needs(table), bounds[:-1]))


@lru_cache(4096)  # a mutant keeps most of its parent's states
def _records(state: State) -> bytes:
    return array("d", chain(_behaviour(state), *map(_transition, state.transitions))).tobytes()


def _needs(table: Array) -> Array:
    light, peers = table[:, 0, 0] != 0, table[:, 0, 1] != 0
    slopes, colours = table[:, 1:, 1], table[:, 1:, 2]
    ground = ((colours != 0) & (colours != ANY_COLOUR)).any(1)
    return light * NEEDS_LIGHT | ground * NEEDS_GROUND | (peers | slopes.any(1)) * NEEDS_MESSAGES


def _behaviour(state: State) -> tuple[float, float, float, float]:
    """The gains on light, peers and obstacles, and the limit of exploration's turns."""
    value = float(math.trunc(state.values[0])) if state.values else 0.0
    match state.behaviour:
        case modules.EXPLORATION:
            return 0, 0, 0, max(value, 1)
        case modules.PHOTOTAXIS:
            return 1, 0, 5, 0
        case modules.ANTI_PHOTOTAXIS:
            return -1, 0, 5, 0
        case modules.ATTRACTION:
            return 0, value, 6, 0
        case modules.REPULSION:
            return 0, -value * value, 5, 0
    return NEVER


def _transition(transition: Transition) -> tuple[float, float, float, float]:
    """The offset and slope of the log odds against, the colours and the target."""
    target, condition, values = transition
    if condition in SLOPES:
        slope = SLOPES[condition] * values[1]
        return -slope * values[0], slope, ANY_COLOUR, target
    if values[0] <= 0:
        return NEVER
    return math.log2(1 / values[0] - 1) if values[0] < 1 else -LARGEST, 0, COLOURS.get(condition, ANY_COLOUR), target
