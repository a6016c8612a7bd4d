"""A controller in plain sentences."""

import math

from democho.controller import chocolate
from democho.controller.interface import Controller
from democho.controller.machine import StateMachine
from democho.controller.policy import Policy
from democho.controller.states import State, Transition
from democho.controller.tidy import can_fire
from democho.mission import Mission
from democho_sim import TICKS_PER_SECOND

PLACES = {condition: f"on {colour} floor" for colour, condition in chocolate.FLOOR_CONDITIONS.items()}


def describe(controller: Controller, mission: Mission | None = None) -> tuple[str, ...]:
    """One entry for each state. With the mission, a behaviour is told by what it does there."""
    if isinstance(controller, Policy):
        return controller.describe()
    assert isinstance(controller, StateMachine)
    dark = mission is not None and not any(light.intensity for light in mission.lights)
    return tuple(_state(i, state, dark) for i, state in enumerate(controller.states))


def _state(index: int, state: State, dark: bool) -> str:
    doing = state.behaviour.doing_if(dark=dark)
    exits = [_transition(transition) for transition in state.transitions if can_fire(transition)]
    opening = f"Each robot starts in state 0, where it {doing}." if index == 0 else f"In state {index} it {doing}."
    return " ".join([opening, *(exits or ["It keeps to that until the end."])])


def _transition(transition: Transition) -> str:
    target, condition, values = transition
    switches = f"it switches to state {target}"
    if condition is chocolate.FIXED_PROBABILITY:
        return f"{_wait(values[0]).capitalize()} {switches}."
    if condition in PLACES:
        return f"{PLACES[condition].capitalize()} {switches} {_wait(values[0])}."
    threshold, steepness = values
    crowd = 1 / (1 + math.exp(max(min(steepness * threshold, 50), -50)))
    alone = crowd if condition is chocolate.NEIGHBOUR_COUNT else 1 - crowd
    if condition is chocolate.INVERTED_NEIGHBOUR_COUNT:
        return f"{_wait(alone).capitalize()} {switches}, unless it hears about {_robots(threshold)} or more at a time."
    if alone > 2e-4:
        return f"{_wait(alone).capitalize()} {switches}, and sooner the more robots it hears."
    return f"When it hears about {_robots(threshold)} or more at a time, {switches}."


def _robots(count: float) -> str:
    return "1 robot" if count == 1 else f"{count:g} robots"


def _wait(probability: float) -> str:
    if probability >= 0.5:
        return "at once"
    return f"after about {float(f'{1 / (probability * TICKS_PER_SECOND):.2g}'):g} s"
