"""The design space of several missions, and a user's own machine brought into it."""

from collections.abc import Sequence

from democho.controller import CHOCOLATE, Controller, Module, StateMachine
from democho.core.errors import InputError
from democho.methods.records import Settings
from democho.mission import Mission
from democho.optimisers import Space
from democho.optimisers.space import legal


def space_for(missions: Sequence[Mission], settings: Settings) -> Space:
    """With every module that is worth trying in any of them."""
    useful = {module for space in map(Space.of, missions) for module in (*space.behaviours, *space.conditions)}
    return Space(
        tuple(behaviour for behaviour in CHOCOLATE.behaviours if behaviour in useful),
        tuple(condition for condition in CHOCOLATE.conditions if condition in useful),
    )


def as_start(controller: Controller, settings: Settings) -> str:
    """The fsm-config string of the nearest machine that a search may try."""
    if not isinstance(controller, StateMachine):
        raise InputError("A search starts from a state machine, and this is a learned policy.")
    states = [
        state._replace(
            values=_legal(state.behaviour, state.values),
            transitions=tuple(way._replace(values=_legal(way.condition, way.values)) for way in state.transitions),
        )
        for state in controller.states
    ]
    space = Space()
    if not space.allows(machine := space.tidy(states)):
        raise InputError(
            f"A search starts from up to {space.most_states} states, and this machine has {len(machine.states)}."
        )
    return str(machine)


def _legal(module: Module, values: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(
        legal(p, int(value) if p.truncated else value) for p, value in zip(module.parameters, values, strict=True)
    )
