"""What declares a behaviour, a condition and a set of them.

The parser, the search, the simulator, the sentences, the diagram and the Lua export all read these declarations.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from democho.mission.colours import COLOURS

DECIMALS = 2  # of a real parameter in a designed controller, as in Chocolate's own grammar
FLOORS = COLOURS  # on which a condition can fire


@dataclass(frozen=True)
class Parameter:
    name: str
    low: float
    high: float
    meaning: str  # plain words, for a diagram's key
    integer: bool = False  # written as a whole number
    truncated: bool = False  # written as a real, of which the robot uses the whole part
    linear: bool = False  # a search draws it evenly, and not by its order of magnitude


PROBABILITY = Parameter("p", 0, 1, "the chance that a row fires in one try")


class Steering(NamedTuple):
    """A behaviour, as the decide stage runs it.

    With a `turn_limit` the robot explores. Otherwise, with `avoidance`, it follows the vector
    light × (to the light) + peers × (to its peers) − avoidance × (to obstacles). With neither it stands still.
    """

    light: float = 0
    peers: float = 0
    avoidance: float = 0
    turn_limit: float = 0  # it turns away from an obstacle for a random number of ticks below this


class Manoeuvre(NamedTuple):
    """What an extended behaviour does in place of its steering. The kinds are in `democho_sim.layout`."""

    kind: int = 0
    setting: float = 0


class Threshold(NamedTuple):
    """An extended condition: it holds while a measure of `democho_sim.layout` is above a level, or below it."""

    measure: int
    level: float
    above: bool


class Trigger(NamedTuple):
    """A condition, as the decide stage runs it.

    On one of its `floors`, with n messages heard in the tick, it fires with probability 1 / (1 + 2^(offset + slope n)).
    """

    floors: tuple[str, ...]
    offset: float = 0
    slope: float = 0

    @staticmethod
    def with_probability(probability: float, floors: tuple[str, ...] = FLOORS) -> "Trigger":
        if probability <= 0:
            return Trigger(floors=())
        return Trigger(floors, math.log2(1 / probability - 1) if probability < 1 else -math.inf)

    def chance(self, floor: str, neighbours: int) -> float:
        """That it fires, if it is tried."""
        if floor not in self.floors:
            return 0.0
        return 0.5 - 0.5 * math.tanh((self.offset + self.slope * neighbours) * math.log(2) / 2)  # it cannot overflow


@dataclass(frozen=True, eq=False, repr=False)
class Module:
    """Each exists once, so modules compare by identity, and are pickled by name."""

    code: int  # in the fsm-config string
    name: str  # its key in the Lua too
    label: str  # plain words, for a diagram
    parameters: tuple[Parameter, ...] = ()

    def __post_init__(self) -> None:
        _DECLARED.setdefault(self.name, self)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return _declared, (self.name,)


_DECLARED: dict[str, Module] = {}


def _declared(name: str) -> Module:
    return _DECLARED[name]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Behaviour(Module):
    doing: str  # it completes the sentence "In state 1 it …"
    steering: Callable[..., Steering]  # takes a value for each parameter
    manoeuvre: Callable[..., Manoeuvre] = lambda *values: Manoeuvre()
    unlit: tuple[str, str] | None = None  # its label and its doing in an arena with no light, if they differ

    def label_if(self, *, dark: bool) -> str:
        return self.unlit[0] if dark and self.unlit else self.label

    def doing_if(self, *, dark: bool) -> str:
        return self.unlit[1] if dark and self.unlit else self.doing


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Condition(Module):
    trigger: Callable[..., Trigger | Threshold]  # takes a value for each parameter
    when: str = ""  # for a threshold: it opens a sentence, and has a place for each value


@dataclass(frozen=True)
class ModuleSet:
    """The modules that one kind of robot software can run. A module's code is its place in the set."""

    name: str
    behaviours: tuple[Behaviour, ...]
    conditions: tuple[Condition, ...]
    # Files of democho_argos, which fill the Lua tables `behaviours` and `conditions` with a function for each name.
    behaviours_lua: tuple[str, ...]
    conditions_lua: tuple[str, ...]
    most_states: int  # in a designed machine, unless the user says otherwise
    runs_on: str  # tells a user which software can run a machine that needs this set

    def __post_init__(self) -> None:
        for modules in self.behaviours, self.conditions:
            if [module.code for module in modules] != list(range(len(modules))):
                raise ValueError(f"the codes of {modules} have to count up from 0")

    @property
    def modules(self) -> tuple[Module, ...]:
        return *self.behaviours, *self.conditions
