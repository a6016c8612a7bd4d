"""The seam by which a learned policy passes for a controller."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from democho.controller.machine import StateMachine

if TYPE_CHECKING:
    from democho_sim import Batch


class Policy(StateMachine, ABC):
    """States with no transitions, and something learned that picks among them or drives the wheels itself.

    AutoMoDe cannot run it. `str` gives the text of its file.
    """

    file_name = "policy.json"

    @property
    def fsm_config(self) -> None:
        return None

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def steer(self, batch: "Batch") -> "Batch":
        """Take over a CPU batch of its states, which is at time 0 and has every sensor on."""

    @abstractmethod
    def describe(self) -> tuple[str, ...]:
        """One entry for each state."""

    @abstractmethod
    def diagram(self) -> str:
        """As SVG."""

    @abstractmethod
    def lua(self) -> dict[str, Any]:
        """The templates `policy_table` and `policy` of controller.lua, and the values that they need."""
