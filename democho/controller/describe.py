"""A controller in plain sentences."""

import math

from democho.controller import modules
from democho.controller.machine import State, StateMachine, Transition
from democho.controller.policy import Policy
from democho.controller.tidy import can_fire
from democho.mission import Mission
from democho_sim import TICKS_PER_SECOND

DOINGS = {
    modules.EXPLORATION: "explores: it drives straight, and turns away when it meets something",
    modules.STOP: "stands still",
    modules.PHOTOTAXIS: "drives towards the light",
    modules.ANTI_PHOTOTAXIS: "drives away from the light",
    modules.ATTRACTION: "moves towards the robots that it hears",
    modules.REPULSION: "moves away from the robots that it hears",
}
PLACES = {condition: f"on {colour} floor" for colour, condition in modules.FLOOR_CONDITIONS.items()}


def describe(controller: StateMachine, mission: Mission | None = None) -> tuple[str, ...]:
    """One entry for each state. With the mission, a behaviour is told by what it does there."""
    if isinstance(controller, Policy):
        return controller.describe()
    dark = mission is not None and not any(light.intensity for light in mission.lights)
    return tuple(_state(i, state, dark) for i, state in enumerate(controller.states))


def _state(index: int, state: State, dark: bool) -> str:
    doing = DOINGS[state.behaviour]
    if dark and state.behaviour in (modules.PHOTOTAXIS, modules.ANTI_PHOTOTAXIS):
        doing = "drives straight and steers around obstacles, as there is no light to follow"
    exits = [_transition(transition) for transition in state.transitions if can_fire(transition)]
    opening = f"Each robot starts in state 0, where it {doing}." if index == 0 else f"In state {index} it {doing}."
    return " ".join([opening, *(exits or ["It keeps to that until the end."])])


def _transition(transition: Transition) -> str:
    target, condition, values = transition
    switches = f"it switches to state {target}"
    if condition is modules.FIXED_PROBABILITY:
        return f"{_wait(values[0]).capitalize()} {switches}."
    if condition in PLACES:
        return f"{PLACES[condition].capitalize()} {switches} {_wait(values[0])}."
    threshold, steepness = values
    crowd = 1 / (1 + math.exp(max(min(steepness * threshold, 50), -50)))
    alone = crowd if condition is modules.NEIGHBOUR_COUNT else 1 - crowd
    if condition is modules.INVERTED_NEIGHBOUR_COUNT:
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
