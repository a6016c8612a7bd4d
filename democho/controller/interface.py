"""What every kind of controller offers."""

from typing import ClassVar, Protocol, runtime_checkable

from democho.controller.machine import StateMachine


class _Parsing(type(Protocol)):  # type: ignore[misc]
    """Puts `parse` on the class `Controller`, without asking it of every controller."""

    parse = staticmethod(StateMachine.parse)

    def __instancecheck__(cls, instance: object) -> bool:
        """Asking for each member would write out the machine's text, for every episode of a batch."""
        return isinstance(instance, StateMachine) or super().__instancecheck__(instance)


@runtime_checkable
class Controller(Protocol, metaclass=_Parsing):
    """A state machine or a learned policy. Every robot runs its own copy. `str` gives the text of its file."""

    file_name: ClassVar[str]  # in a run folder

    @property
    def fsm_config(self) -> str | None:
        """AutoMoDe's string, or None if AutoMoDe cannot run it."""

    @property
    def runs_on(self) -> str:
        """Plain sentences on which software can run it."""

    @property
    def state_names(self) -> list[str]:
        """What a robot does in each of the states that a replay shows."""
