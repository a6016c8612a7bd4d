"""The design space of several missions, and a user's own machine brought into it."""

from collections.abc import Sequence

from democho.controller import MODULE_SETS, Controller, Module, StateMachine
from democho.core.errors import InputError
from democho.methods.records import Settings
from democho.mission import Mission
from democho.optimisers import Space
from democho.optimisers.space import legal
from democho_sim.robot import ON_BOARD_MESSAGES


def space_for(missions: Sequence[Mission], settings: Settings) -> Space:
    """With every module of the chosen set that is worth trying in any of them.

    The default method counts no more neighbours than a real e-puck hears. The baselines keep Chocolate's range.
    """
    modules = MODULE_SETS[settings.modules]
    spaces = [Space.of(mission, modules) for mission in missions]
    useful = {module for space in spaces for module in (*space.behaviours, *space.conditions)}
    return Space(
        tuple(behaviour for behaviour in modules.behaviours if behaviour in useful),
        tuple(condition for condition in modules.conditions if condition in useful),
        most_states=_most_states(settings),
        seconds=max(space.seconds for space in spaces),
        most_heard=ON_BOARD_MESSAGES if settings.method == "democho" else Space.most_heard,
    )


def as_start(controller: Controller, settings: Settings) -> str:
    """The text of the nearest machine that a search may try."""
    if not isinstance(controller, StateMachine):
        raise InputError("A search starts from a state machine, and this is a learned policy.")
    space = Space(most_states=_most_states(settings))
    machine = space.tidy([state.with_values(_legal) for state in controller.states])
    if not set(machine.module_set.modules).issubset(MODULE_SETS[settings.modules].modules):
        raise InputError("This machine uses extended modules. Add --modules extended to search on from it.")
    if not space.allows(machine):
        count = len(machine.states)
        raise InputError(
            f"A search starts from up to {space.most_states} states, and this machine has {count}. "
            f"Add --states {count}."
        )
    return str(machine)


def _most_states(settings: Settings) -> int:
    return settings.states or MODULE_SETS[settings.modules].most_states


def _legal(module: Module, values: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(
        legal(p, int(value) if p.truncated else value) for p, value in zip(module.parameters, values, strict=True)
    )
