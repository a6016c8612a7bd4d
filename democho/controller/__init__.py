"""Controllers: probabilistic state machines over a set of modules, and learned policies."""

from democho.controller.chocolate import BEHAVIOURS, CHOCOLATE, CONDITIONS
from democho.controller.extended import EXTENDED
from democho.controller.interface import Controller
from democho.controller.machine import MODULE_SETS, RANDOM_WALK, StateMachine
from democho.controller.modules import Behaviour, Condition, Module, ModuleSet, Parameter
from democho.controller.states import State, Transition

__all__ = [
    "BEHAVIOURS",
    "CHOCOLATE",
    "CONDITIONS",
    "EXTENDED",
    "MODULE_SETS",
    "RANDOM_WALK",
    "Behaviour",
    "Condition",
    "Controller",
    "Module",
    "ModuleSet",
    "Parameter",
    "State",
    "StateMachine",
    "Transition",
]
