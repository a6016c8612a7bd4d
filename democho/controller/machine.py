"""The state machine."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from democho.controller.chocolate import CHOCOLATE, EXPLORATION
from democho.controller.modules import Behaviour, Condition, Module, ModuleSet, Steering, Trigger

MODULE_SETS = (CHOCOLATE,)  # the smallest first


class Transition(NamedTuple):
    target: int  # an index into all the states, unlike in the fsm-config string
    condition: Condition
    values: tuple[float, ...]  # one for each of the condition's parameters

    @property
    def trigger(self) -> Trigger:
        return self.condition.trigger(*self.values)


class State(NamedTuple):
    behaviour: Behaviour
    values: tuple[float, ...] = ()  # one for each of the behaviour's parameters
    transitions: tuple[Transition, ...] = ()

    @property
    def steering(self) -> Steering:
        return self.behaviour.steering(*self.values)


@dataclass(frozen=True)
class StateMachine:
    """Every robot runs its own copy, from state 0. `str` gives AutoMoDe's fsm-config string."""

    states: tuple[State, ...]
    file_name: ClassVar[str] = "controller.fsm"  # in a run folder

    @property
    def module_set(self) -> ModuleSet:
        """The smallest that has all of its modules."""
        used = {module for s in self.states for module in (s.behaviour, *(t.condition for t in s.transitions))}
        for module_set in MODULE_SETS:
            if used.issubset(module_set.modules):
                return module_set
        raise ValueError(f"no module set has all of {sorted(module.name for module in used)}")

    @property
    def fsm_config(self) -> str | None:
        return str(self)

    @property
    def state_names(self) -> list[str]:
        return [state.behaviour.name for state in self.states]

    def __str__(self) -> str:
        words = [f"--nstates {len(self.states)}"]
        for i, state in enumerate(self.states):
            words += [f"--s{i} {state.behaviour.code}", *_write_values(state.behaviour, state.values, f"{i}")]
            if state.transitions:
                words.append(f"--n{i} {len(state.transitions)}")
            for j, (target, condition, values) in enumerate(state.transitions):
                words += [f"--n{i}x{j} {target - (target > i)}", f"--c{i}x{j} {condition.code}"]
                words += _write_values(condition, values, f"{i}x{j}")
        return " ".join(words)


def _write_values(module: Module, values: tuple[float, ...], place: str) -> list[str]:
    numbers = (repr(float(value)).removesuffix(".0") for value in values)
    return [f"--{p.name}{place} {number}" for p, number in zip(module.parameters, numbers, strict=True)]


RANDOM_WALK = StateMachine((State(EXPLORATION, (30,)),))
