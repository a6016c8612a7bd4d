"""Good and varied machines that a design starts from. scripts/build_repertoire.py finds them."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from democho.controller import Behaviour, Condition, StateMachine
from democho.controller.chocolate import ANTI_PHOTOTAXIS, BLACK_FLOOR, FLOOR_CONDITIONS, PHOTOTAXIS, WHITE_FLOOR
from democho.optimisers import Space

FILE = Path(__file__).with_name("repertoire.fsm")
OTHER_COLOUR = {BLACK_FLOOR: WHITE_FLOOR, WHITE_FLOOR: BLACK_FLOOR}
OTHER_WAY = {PHOTOTAXIS: ANTI_PHOTOTAXIS, ANTI_PHOTOTAXIS: PHOTOTAXIS}


@cache
def shipped() -> tuple[StateMachine, ...]:
    lines = FILE.read_text("utf-8").splitlines()
    return tuple(StateMachine.parse(line) for line in lines if line and not line.startswith("#"))


def variants(space: Space, machines: Iterable[StateMachine] | None = None) -> list[StateMachine]:
    """Those in the space, with black and white either way round and the light sought or shunned."""
    found = (
        _variant(machine, colours, ways, space)
        for machine in (shipped() if machines is None else machines)
        for colours in ({}, OTHER_COLOUR)
        for ways in ({}, OTHER_WAY)
    )
    return [machine for machine in dict.fromkeys(found) if _lies_in(space, machine)]


def _variant(
    machine: StateMachine, colours: Mapping[Condition, Condition], ways: Mapping[Behaviour, Behaviour], space: Space
) -> StateMachine:
    """Transitions on a floor that the mission lacks are dropped."""
    states = []
    for state in machine.states:
        exits = (way._replace(condition=colours.get(way.condition, way.condition)) for way in state.transitions)
        kept = tuple(
            way for way in exits if way.condition in space.conditions or way.condition not in FLOOR_CONDITIONS.values()
        )
        states.append(state._replace(behaviour=ways.get(state.behaviour, state.behaviour), transitions=kept))
    return space.tidy(states)


def _lies_in(space: Space, machine: StateMachine) -> bool:
    return space.allows(machine) and all(
        state.behaviour in space.behaviours and all(way.condition in space.conditions for way in state.transitions)
        for state in machine.states
    )
