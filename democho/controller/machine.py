"""The state machine."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from democho.controller.modules import EXPLORATION, Module


class Transition(NamedTuple):
    target: int  # an index into all the states, unlike in the fsm-config string
    condition: Module
    values: tuple[float, ...]  # one for each of the condition's parameters


class State(NamedTuple):
    behaviour: Module
    values: tuple[float, ...] = ()  # one for each of the behaviour's parameters
    transitions: tuple[Transition, ...] = ()


@dataclass(frozen=True)
class StateMachine:
    """Every robot runs its own copy, from state 0. `str` gives AutoMoDe's fsm-config string."""

    states: tuple[State, ...]
    file_name: ClassVar[str] = "controller.fsm"  # in a run folder

    @staticmethod
    def parse(text: str) -> "StateMachine":
        """Read an fsm-config string."""
        from democho.controller.fsm_config import parse

        return parse(text)

    @property
    def fsm_config(self) -> str | None:
        """None for a learned policy."""
        return str(self)

    @property
    def state_names(self) -> list[str]:
        return [state.behaviour.name for state in self.states]

    def __str__(self) -> str:
        from democho.controller.fsm_config import write

        return write(self)


RANDOM_WALK = StateMachine((State(EXPLORATION, (30,)),))
