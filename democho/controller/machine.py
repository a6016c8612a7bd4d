"""The state machine."""

from dataclasses import dataclass
from typing import ClassVar

from democho.controller.chocolate import CHOCOLATE, EXPLORATION
from democho.controller.fsm_config import read, write
from democho.controller.modules import ModuleSet
from democho.controller.states import State

MODULE_SETS = (CHOCOLATE,)  # the smallest first


@dataclass(frozen=True)
class StateMachine:
    """Every robot runs its own copy, from state 0. `str` gives AutoMoDe's fsm-config string."""

    states: tuple[State, ...]
    file_name: ClassVar[str] = "controller.fsm"  # in a run folder

    @staticmethod
    def parse(text: str) -> "StateMachine":
        """Read an fsm-config string."""
        return StateMachine(read(text))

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
        return write(self.states)


RANDOM_WALK = StateMachine((State(EXPLORATION, (30,)),))
