"""The state machine."""

from dataclasses import dataclass
from typing import ClassVar

from democho.controller.chocolate import CHOCOLATE, EXPLORATION
from democho.controller.extended import EXTENDED
from democho.controller.fsm_config import read, write
from democho.controller.modules import Module, ModuleSet
from democho.controller.states import State
from democho.core.arguments import checked

MODULE_SETS = {"chocolate": CHOCOLATE, "extended": EXTENDED}  # the smallest first


def smallest_set(used: set[Module]) -> ModuleSet:
    for module_set in MODULE_SETS.values():
        if used.issubset(module_set.modules):
            return module_set
    raise ValueError(f"no module set has all of {sorted(module.name for module in used)}")


@dataclass(frozen=True)
class StateMachine:
    """Every robot runs its own copy, from state 0. `str` gives the text that `parse` reads."""

    states: tuple[State, ...]
    file_name: ClassVar[str] = "controller.fsm"  # in a run folder

    @staticmethod
    @checked
    def parse(text: str) -> "StateMachine":
        """Read an fsm-config string, or the text of an extended machine."""
        return StateMachine(read(text))

    @property
    def module_set(self) -> ModuleSet:
        """The smallest that has all of its modules."""
        return smallest_set({m for s in self.states for m in (s.behaviour, *(t.condition for t in s.transitions))})

    @property
    def fsm_config(self) -> str | None:
        return str(self) if self.module_set is CHOCOLATE else None

    @property
    def runs_on(self) -> str:
        return self.module_set.runs_on

    @property
    def state_names(self) -> list[str]:
        return [state.behaviour.name for state in self.states]

    def __str__(self) -> str:
        return write(self.states, self.module_set)

    def __repr__(self) -> str:
        count = len(self.states)
        return f"<StateMachine of {count} state{'s' * (count > 1)}: {', '.join(dict.fromkeys(self.state_names))}>"


RANDOM_WALK = StateMachine((State(EXPLORATION, (30,)),))
