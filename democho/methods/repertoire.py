"""Good and varied machines that a design starts from. scripts/build_repertoire.py finds them."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from democho.controller import StateMachine
from democho.controller.chocolate import ANTI_PHOTOTAXIS, BLACK_FLOOR, FLOOR_CONDITIONS, PHOTOTAXIS, WHITE_FLOOR
from democho.controller.extended import BLACK_EDGE, WHITE_EDGE
from democho.optimisers import Space

FILE = Path(__file__).with_name("repertoire.fsm")
COLOURS = {BLACK_FLOOR: WHITE_FLOOR, WHITE_FLOOR: BLACK_FLOOR, BLACK_EDGE: WHITE_EDGE, WHITE_EDGE: BLACK_EDGE}
WAYS = {PHOTOTAXIS: ANTI_PHOTOTAXIS, ANTI_PHOTOTAXIS: PHOTOTAXIS}
SWAPS: tuple[Mapping[Any, Any], ...] = ({}, WAYS, COLOURS, COLOURS | WAYS)


@cache
def shipped() -> tuple[StateMachine, ...]:
    return read_machines(FILE)


def read_machines(path: Path) -> tuple[StateMachine, ...]:
    lines = path.read_text("utf-8").splitlines()
    return tuple(StateMachine.parse(line) for line in lines if line and not line.startswith("#"))


def variants(space: Space, machines: Iterable[StateMachine] = ()) -> list[StateMachine]:
    """Those in the space, with black and white either way round and the light sought or shunned."""
    found = (_variant(machine, swap, space) for machine in machines or shipped() for swap in SWAPS)
    return [machine for machine in dict.fromkeys(found) if _lies_in(space, machine)]


def _variant(machine: StateMachine, swap: Mapping[Any, Any], space: Space) -> StateMachine:
    """Transitions on a floor that the mission lacks are dropped."""
    absent, states = set(FLOOR_CONDITIONS.values()) - set(space.conditions), []
    for state in machine.states:
        exits = (way._replace(condition=swap.get(way.condition, way.condition)) for way in state.transitions)
        kept = tuple(way for way in exits if way.condition not in absent)
        states.append(state._replace(behaviour=swap.get(state.behaviour, state.behaviour), transitions=kept))
    return space.tidy(states)


def _lies_in(space: Space, machine: StateMachine) -> bool:
    return space.allows(machine) and all(
        state.behaviour in space.behaviours and all(way.condition in space.conditions for way in state.transitions)
        for state in machine.states
    )
