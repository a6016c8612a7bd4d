"""Decide, for one robot: all the steps in order. A CPU is faster if it takes each for the whole swarm."""

from typing import Any

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.stages import chocolate, extended, shared_order
from democho_sim.stages.machines import Tables
from democho_sim.tracing import traced
from democho_sim.tuning import UNHEARD
from democho_sim.vectors.primitives import Rows


@traced
def begin_deciding(reals: Any, tables: Tables, state: int) -> None:
    """Put one robot, whose rows are zeros, in the first state of its machine."""
    for k in range(4):
        reals[at.LIGHT_GAIN + k] = tables.behaviours[state, k]
    for k in range(3):
        reals[at.MANOEUVRE + k] = tables.extended[state, 0, k]
    reals[at.NEAREST_SQUARE] = reals[at.REMEMBERED_SQUARE] = UNHEARD * UNHEARD
    reals[at.NEXT_STATE] = -1.0


@stage
def decide(robot: Rows, episode: Rows, tables: Tables, tick: int, needs: int) -> None:
    chocolate.remember(robot, tick, needs)
    chocolate.behave(robot)
    chocolate.index_chances(robot, episode, tables)
    if needs & at.NEEDS_EXTENDED:
        extended.behave(robot, episode, tables, tick, needs)
    if leaves(robot, episode, tables, needs):
        enter(robot, episode, tables, tick, needs)


@stage
def leaves(robot: Rows, episode: Rows, tables: Tables, needs: int) -> bool:
    changes = chocolate.transition(robot, episode, tables)
    return extended.overrule(robot, episode) if needs & at.NEEDS_EXTENDED else changes


@stage
def enter(robot: Rows, episode: Rows, tables: Tables, tick: int, needs: int) -> None:
    if needs & at.NEEDS_SHARED_ORDER:
        shared_order.reconsider(robot, episode, tables, tick)
    chocolate.enter(robot, tables)
    if needs & at.NEEDS_EXTENDED:
        extended.enter(robot, tables)
