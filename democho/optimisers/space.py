"""Chocolate's design space, and random draws from it."""

import math
from dataclasses import dataclass
from random import Random

from democho.controller import BEHAVIOURS, CONDITIONS, Module, Parameter, State, StateMachine, Transition, modules
from democho.controller.tidy import tidy
from democho.mission import Mission
from democho.mission.colours import colours_on

# Where a log scale starts, for a parameter whose range starts at zero.
SMALLEST = {modules.PROBABILITY: 0.01, modules.STEEPNESS: 0.3}


@dataclass(frozen=True)
class Space:
    """The modules worth trying."""

    behaviours: tuple[Module, ...] = BEHAVIOURS
    conditions: tuple[Module, ...] = CONDITIONS

    @staticmethod
    def of(mission: Mission) -> "Space":
        """Leaves out what the mission makes pointless, or the twin of another module."""
        colours = colours_on(mission)
        # Noise makes black read as grey now and then; where all is grey, grey tells nothing.
        telling = colours | {"grey"} if colours - {"grey"} else set()
        useless = {condition for colour, condition in modules.FLOOR_CONDITIONS.items() if colour not in telling}
        if not any(light.intensity for light in mission.lights):
            useless.add(modules.ANTI_PHOTOTAXIS)
        return Space(*(tuple(m for m in declared if m not in useless) for declared in (BEHAVIOURS, CONDITIONS)))

    def sample(self, random: Random) -> StateMachine:
        """A random machine whose states can all be reached."""
        count = random.choice((1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4))
        exits = (
            [[self.transition(random, i, count) for _ in range(random.choice((0, 1, 1)))] for i in range(count)]
            if count > 1
            else [[]]
        )
        for i in range(1, count):
            exits[random.randrange(i)].append(self.transition_to(random, i))
        return tidy([self.state(random)._replace(transitions=tuple(transitions)) for transitions in exits])

    def state(self, random: Random) -> State:
        behaviour = random.choice(self.behaviours)
        return State(behaviour, draw_values(random, behaviour))

    def transition(self, random: Random, source: int, states: int) -> Transition:
        return self.transition_to(random, (source + random.randrange(1, states)) % states)

    def transition_to(self, random: Random, target: int) -> Transition:
        condition = random.choice(self.conditions)
        return Transition(target, condition, draw_values(random, condition))


def draw_values(random: Random, module: Module) -> tuple[float, ...]:
    return tuple([_draw(random, parameter) for parameter in module.parameters])


def _draw(random: Random, parameter: Parameter) -> float:
    """Log-uniform, as rates and thresholds matter by their order of magnitude."""
    low = SMALLEST.get(parameter, parameter.low)
    # The top of a range is often best, so draws overshoot and are clipped. Not so for a count of neighbours.
    reach = 1 if parameter is modules.COUNT else 1.25
    return legal(parameter, low * (parameter.high / low) ** (reach * random.random()))


def nudge(random: Random, parameter: Parameter, value: float) -> float:
    """A nearby value, and another one wherever the range allows."""
    step = random.gauss(0, random.choice((0.15, 0.4, 1.0)))
    moved = legal(parameter, max(value, SMALLEST.get(parameter, 0)) * math.exp(step))
    if moved != value:
        return moved
    grain = 1 if parameter.integer or parameter.truncated else 10**-modules.DECIMALS
    if value >= parameter.high:
        return legal(parameter, min(value - grain, value * math.exp(-abs(step))))
    return legal(parameter, value + (grain if step > 0 or value - grain < max(parameter.low, grain) else -grain))


def legal(parameter: Parameter, value: float) -> float:
    digits = 0 if parameter.integer or parameter.truncated else modules.DECIMALS
    return float(round(min(max(value, parameter.low), parameter.high), digits))
