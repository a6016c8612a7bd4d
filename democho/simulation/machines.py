"""Turn controllers into the table that `democho_sim.tabulate` takes."""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from democho.controller import State, StateMachine, Transition
from democho.controller.modules import FLOORS
from democho_sim import Tables, tabulate
from democho_sim.layout import NEEDS_GROUND, NEEDS_LIGHT, NEEDS_MESSAGES

ANY_COLOUR = (1 << len(FLOORS)) - 1
LARGEST = 1e15  # its square is still a float32


class Machines(NamedTuple):
    table: NDArray  # (states of all controllers, 1 + transitions, 4)
    bounds: NDArray  # (controllers + 1,): where each controller's part of the table begins
    needs: NDArray  # (controllers,)

    def tabulate(self, controllers: NDArray, robots: int) -> tuple[Tables, NDArray]:
        """Tables for some of the controllers, and where each one's first state is in them."""
        distinct, which = np.unique(controllers, return_inverse=True)
        sizes = self.bounds[distinct + 1] - self.bounds[distinct]
        firsts = sizes.cumsum() - sizes
        states = np.arange(sizes.sum()) + np.repeat(self.bounds[distinct] - firsts, sizes)
        return tabulate(self.table[states], sizes.max(), robots - 1), firsts[which]


def compile_machines(controllers: Sequence[StateMachine]) -> Machines:
    states = [state for controller in controllers for state in controller.states]
    records = list(map(_records, states))
    table = np.array(records, f"S{max(map(len, records))}").view(float).reshape(len(states), -1, 4)  # pads with zeros
    table = table.clip(-LARGEST, LARGEST).astype(np.float32)
    bounds = np.cumsum([0, *(len(controller.states) for controller in controllers)])
    return Machines(table, bounds, np.bitwise_or.reduceat(_needs(table), bounds[:-1]))


@lru_cache(4096)  # a mutant keeps most of its parent's states
def _records(state: State) -> bytes:
    return array("d", chain(state.steering, *map(_transition, state.transitions))).tobytes()


def _needs(table: NDArray) -> NDArray:
    light, peers = table[:, 0, 0] != 0, table[:, 0, 1] != 0
    slopes, colours = table[:, 1:, 1], table[:, 1:, 2]
    ground = ((colours != 0) & (colours != ANY_COLOUR)).any(1)
    return light * NEEDS_LIGHT | ground * NEEDS_GROUND | (peers | slopes.any(1)) * NEEDS_MESSAGES


def _transition(transition: Transition) -> tuple[float, float, float, float]:
    """The offset and slope of the log odds against, a bit for each floor colour, and the target."""
    floors, offset, slope = transition.trigger
    return offset, slope, sum(1 << FLOORS.index(floor) for floor in floors), transition.target
