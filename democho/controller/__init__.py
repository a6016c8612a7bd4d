"""AutoMoDe-Chocolate controllers: probabilistic state machines over six behaviours and six conditions."""

from democho.controller.interface import Controller
from democho.controller.machine import RANDOM_WALK, State, StateMachine, Transition
from democho.controller.modules import BEHAVIOURS, CONDITIONS, Module, Parameter

__all__ = [
    "BEHAVIOURS",
    "CONDITIONS",
    "RANDOM_WALK",
    "Controller",
    "Module",
    "Parameter",
    "State",
    "StateMachine",
    "Transition",
]
