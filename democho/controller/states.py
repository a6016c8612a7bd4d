"""The parts of a state machine."""

from collections.abc import Callable
from typing import NamedTuple

from democho.controller.modules import Behaviour, Condition, Manoeuvre, Module, Steering, Threshold, Trigger


class Transition(NamedTuple):
    target: int  # an index into all the states, unlike in the fsm-config string
    condition: Condition
    values: tuple[float, ...]  # one for each of the condition's parameters

    @property
    def trigger(self) -> Trigger | Threshold:
        return self.condition.trigger(*self.values)


class State(NamedTuple):
    behaviour: Behaviour
    values: tuple[float, ...] = ()  # one for each of the behaviour's parameters
    transitions: tuple[Transition, ...] = ()

    def with_values(self, change: Callable[[Module, tuple[float, ...]], tuple[float, ...]]) -> "State":
        """With new values for its behaviour and for each of its conditions."""
        transitions = tuple(way._replace(values=change(way.condition, way.values)) for way in self.transitions)
        return State(self.behaviour, change(self.behaviour, self.values), transitions)

    @property
    def steering(self) -> Steering:
        return self.behaviour.steering(*self.values)

    @property
    def manoeuvre(self) -> Manoeuvre:
        return self.behaviour.manoeuvre(*self.values)

    @property
    def thresholds(self) -> list[tuple[Transition, Threshold]]:
        """The transitions that are checked first, in this order. The first that holds is taken."""
        return [(way, trigger) for way in self.transitions if isinstance(trigger := way.trigger, Threshold)]

    @property
    def chances(self) -> list[tuple[Transition, Trigger]]:
        """Chocolate's transitions, which are tried in random order if no threshold holds."""
        return [(way, trigger) for way in self.transitions if isinstance(trigger := way.trigger, Trigger)]
