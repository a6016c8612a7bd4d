"""Turn controllers into the tables that `democho_sim.tabulate` takes."""

from array import array
from collections.abc import Sequence
from functools import lru_cache, reduce
from itertools import chain
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from democho.controller import State, StateMachine
from democho.controller.modules import FLOORS, Threshold, Trigger
from democho_sim import Tables, tabulate
from democho_sim import layout as at

LARGEST = 1e15  # its square is still a float32


class Machines(NamedTuple):
    table: NDArray  # (states of all controllers, 1 + transitions, 4)
    extended: NDArray  # (states of all controllers, 1 + thresholds, 4)
    bounds: NDArray  # (controllers + 1,): where each controller's part of the table begins
    needs: NDArray  # (controllers,)

    def tabulate(self, controllers: NDArray, robots: int) -> tuple[Tables, NDArray]:
        """Tables for some of the controllers, and where each one's first state is in them."""
        distinct, which = np.unique(controllers, return_inverse=True)
        sizes = self.bounds[distinct + 1] - self.bounds[distinct]
        firsts = sizes.cumsum() - sizes
        states = np.arange(sizes.sum()) + np.repeat(self.bounds[distinct] - firsts, sizes)
        return tabulate(self.table[states], self.extended[states], sizes.max(), robots - 1), firsts[which]


def compile_machines(controllers: Sequence[StateMachine]) -> Machines:
    states = [state for controller in controllers for state in controller.states]
    records, extended, needs = zip(*map(_compile, states), strict=True)
    bounds = np.cumsum([0, *(len(controller.states) for controller in controllers)])
    return Machines(_table(records), _table(extended), bounds, np.bitwise_or.reduceat(needs, bounds[:-1]))


def _table(states: Sequence[bytes]) -> NDArray:
    table = np.array(states, f"S{max(map(len, states))}").view(float).reshape(len(states), -1, 4)  # pads with zeros
    return table.clip(-LARGEST, LARGEST).astype(np.float32)


@lru_cache(4096)  # a mutant keeps most of its parent's states
def _compile(state: State) -> tuple[bytes, bytes, int]:
    """Its records for each of the two tables, and the sensors that it needs."""
    thresholds = [_threshold(way.target, threshold) for way, threshold in state.thresholds]
    records = chain(state.steering, *(_chance(way.target, trigger) for way, trigger in state.chances))
    extended = chain(state.manoeuvre, (len(thresholds), 0), *thresholds)
    return array("d", records).tobytes(), array("d", extended).tobytes(), _needs(state)


def _chance(target: int, trigger: Trigger) -> tuple[float, float, float, float]:
    """The offset and slope of the log odds against, a bit for each floor colour, and the target."""
    return trigger.offset, trigger.slope, sum(1 << FLOORS.index(floor) for floor in trigger.floors), target


def _threshold(target: int, threshold: Threshold) -> tuple[float, float, float, float]:
    sign = 1 if threshold.above else -1
    return threshold.measure, sign, sign * threshold.level, target


def _needs(state: State) -> int:
    steering, (manoeuvre, setting) = state.steering, state.manoeuvre
    triggers, measures = [trigger for _, trigger in state.chances], {each.measure for _, each in state.thresholds}
    follows_paint = manoeuvre == at.FOLLOW_EDGE and setting != at.NO_PAINT
    in_file = manoeuvre in (at.FOLLOW_EDGE, at.CIRCLE_LIGHT) and not follows_paint
    reasons = {
        at.NEEDS_LIGHT: steering.light,
        at.NEEDS_MESSAGES: steering.peers or in_file or any(trigger.slope for trigger in triggers),
        at.NEEDS_GROUND: any(0 < len(trigger.floors) < len(FLOORS) for trigger in triggers) or follows_paint,
        at.NEEDS_EXTENDED: manoeuvre != at.NO_MANOEUVRE or measures,
        at.NEEDS_MESSAGES | at.NEEDS_NEAREST: at.BY_NEAREST in measures or follows_paint,
        at.NEEDS_LIGHT | at.NEEDS_EVERY_READING: manoeuvre == at.CIRCLE_LIGHT or at.BY_BRIGHTNESS in measures,
    }
    return reduce(or_, (needs for needs, reason in reasons.items() if reason), 0)
