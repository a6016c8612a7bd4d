"""The parts of a state machine."""

from typing import NamedTuple

from democho.controller.modules import Behaviour, Condition, Steering, Trigger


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
