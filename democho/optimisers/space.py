"""The machines that a search may try, and random draws from them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from democho.controller import (
    CHOCOLATE,
    Behaviour,
    Condition,
    Module,
    ModuleSet,
    Parameter,
    State,
    StateMachine,
    Transition,
    chocolate,
    extended,
)
from democho.controller.machine import smallest_set
from democho.controller.modules import DECIMALS, PROBABILITY
from democho.controller.tidy import tidy
from democho.core import limits
from democho.core.errors import InputError
from democho.mission import Mission
from democho.mission.colours import colours_on

# Where a log scale starts, for a parameter whose range starts at zero.
SMALLEST = {PROBABILITY: 0.01, chocolate.STEEPNESS: 0.3}
# The sizes of random machines, each as often as it is drawn. Larger ones are hardly ever good, and mutation grows them.
SIZES = (1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4)
SETTLING_SHARE = 0.5  # of random extended machines end in a stop, which is seldom drawn from twelve behaviours
LINEAR_STEP = 0.15  # of its range: how far a linear parameter moves where another would be multiplied by e


@dataclass(frozen=True)
class Space:
    """The modules worth trying, and the largest machine. The defaults are Chocolate's design space."""

    behaviours: tuple[Behaviour, ...] = CHOCOLATE.behaviours
    conditions: tuple[Condition, ...] = CHOCOLATE.conditions
    most_states: int = CHOCOLATE.most_states
    most_transitions: int = 4  # from one state
    seconds: float = limits.SECONDS  # no time in a machine is longer
    most_heard: float = chocolate.COUNT.high  # the largest number of neighbours that a condition may name

    def __post_init__(self) -> None:
        if self.most_states < 2:  # there are so few machines of one state that a search would run out of new ones
            raise InputError("A search needs room for two states or more. Give --states 2.")

    @staticmethod
    def of(mission: Mission, modules: ModuleSet = CHOCOLATE) -> "Space":
        """Leaves out what the mission makes pointless, or the twin of another module."""
        colours = colours_on(mission)
        # Noise makes black read as grey now and then; where all is grey, grey tells nothing.
        telling = colours | {"grey"} if colours - {"grey"} else set()
        useless: set[Module] = {
            condition for colour, condition in chocolate.FLOOR_CONDITIONS.items() if colour not in telling
        }
        useless |= {edge for colour, edge in extended.EDGES.items() if colour not in colours}
        if not mission.lights_on:
            useless |= {chocolate.ANTI_PHOTOTAXIS, extended.CIRCLING, extended.BRIGHTER, extended.DARKER}
        return Space(
            tuple(behaviour for behaviour in modules.behaviours if behaviour not in useless),
            tuple(condition for condition in modules.conditions if condition not in useless),
            most_states=modules.most_states,
            seconds=mission.seconds,
        )

    @property
    def module_set(self) -> ModuleSet:
        return smallest_set({*self.behaviours, *self.conditions})

    def narrowed(self, parameter: Parameter) -> Parameter:
        """With the range that is worth trying."""
        if parameter in (extended.WAIT, extended.MOMENT):
            return replace(parameter, high=max(round(self.seconds, DECIMALS), 2 * parameter.low))
        if parameter is chocolate.COUNT:
            return replace(parameter, high=self.most_heard)
        return parameter

    def draw_values(self, random: Random, module: Module) -> tuple[float, ...]:
        return tuple([self._draw(random, parameter) for parameter in module.parameters])

    def _draw(self, random: Random, parameter: Parameter) -> float:
        """Log-uniform, as rates and thresholds matter by their order of magnitude."""
        # The top of a range is often best, so draws overshoot and are clipped. Not so for a count or a distance.
        reach = 1 if parameter in (chocolate.COUNT, extended.DISTANCE) else 1.25
        parameter = self.narrowed(parameter)
        if parameter.linear:
            return legal(parameter, random.uniform(parameter.low, parameter.high))
        low = SMALLEST.get(parameter, parameter.low)
        return legal(parameter, low * (parameter.high / low) ** (reach * random.random()))

    def allows(self, controller: StateMachine) -> bool:
        """Whether its size and its values are within the limits. It may use modules that are not worth trying."""
        count = len(controller.states)
        settings: list[tuple[Module, tuple[float, ...]]] = [(s.behaviour, s.values) for s in controller.states]
        settings += [(t.condition, t.values) for s in controller.states for t in s.transitions]
        return (
            1 <= count <= self.most_states
            and all(min(count - 1, 1) <= len(s.transitions) <= self.most_transitions for s in controller.states)
            and all(
                t.target != i and 0 <= t.target < count for i, s in enumerate(controller.states) for t in s.transitions
            )
            and all(len(values) == len(module.parameters) for module, values in settings)
            and all(
                p.low <= value <= p.high and value == round(value, 0 if p.integer else DECIMALS)
                for module, values in settings
                for p, value in zip(module.parameters, values, strict=True)
            )
        )

    def tidy(self, states: Sequence[State], initial: int = 0) -> StateMachine:
        """As `tidy`, for states that may have gained too many transitions."""
        return tidy(states, initial, self.most_transitions)

    def sample(self, random: Random) -> StateMachine:
        """A random machine whose states can all be reached."""
        count = random.choice([size for size in SIZES if size <= self.most_states])
        exits = (
            [[self.transition(random, i, count) for _ in range(random.choice((0, 1, 1)))] for i in range(count)]
            if count > 1
            else [[]]
        )
        for i in range(1, count):
            exits[random.randrange(i)].append(self.transition_to(random, i))
        states = [self.state(random)._replace(transitions=tuple(transitions)) for transitions in exits]
        if count > 1 and extended.TIME_IN_RUN in self.conditions and random.random() < SETTLING_SHARE:
            states[-1] = State(chocolate.STOP)
        return self.tidy(states)

    def state(self, random: Random) -> State:
        behaviour = random.choice(self.behaviours)
        return State(behaviour, self.draw_values(random, behaviour))

    def transition(self, random: Random, source: int, states: int) -> Transition:
        return self.transition_to(random, (source + random.randrange(1, states)) % states)

    def transition_to(self, random: Random, target: int) -> Transition:
        condition = random.choice(self.conditions)
        return Transition(target, condition, self.draw_values(random, condition))


def nudge(random: Random, parameter: Parameter, value: float) -> float:
    """A nearby value, and another one wherever the range allows."""
    step = random.gauss(0, random.choice((0.15, 0.4, 1.0)))
    if parameter.linear:
        moved = legal(parameter, value + step * LINEAR_STEP * (parameter.high - parameter.low))
    else:
        moved = legal(parameter, max(value, SMALLEST.get(parameter, 0)) * math.exp(step))
    if moved != value:
        return moved
    grain = 1 if parameter.integer or parameter.truncated else 10**-DECIMALS
    if value >= parameter.high:
        return legal(parameter, min(value - grain, value * math.exp(-abs(step))))
    return legal(parameter, value + (grain if step > 0 or value - grain < max(parameter.low, grain) else -grain))


def legal(parameter: Parameter, value: float) -> float:
    digits = 0 if parameter.integer or parameter.truncated else DECIMALS
    return float(round(min(max(value, parameter.low), parameter.high), digits))
