"""AutoMoDe-Chocolate's six behaviours and six conditions. The ranges and the gains are AutoMoDe's own."""

import math
from functools import partial

from democho.controller.modules import (
    FLOORS,
    PROBABILITY,
    Behaviour,
    Condition,
    ModuleSet,
    Parameter,
    Steering,
    Trigger,
)

_UNLIT = "go straight, around obstacles", "drives straight and steers around obstacles, as there is no light to follow"


def _whole(value: float) -> float:
    return float(math.trunc(value))


EXPLORATION = Behaviour(
    0,
    "exploration",
    "wander",
    (Parameter("rwm", 1, 100, "the longest turn at an obstacle, in tenths of a second", integer=True),),
    doing="explores: it drives straight, and turns away when it meets something",
    steering=lambda rwm: Steering(turn_limit=max(_whole(rwm), 1)),
)
STOP = Behaviour(1, "stop", "stand still", doing="stands still", steering=Steering)
PHOTOTAXIS = Behaviour(
    2,
    "phototaxis",
    "go towards the light",
    doing="drives towards the light",
    unlit=_UNLIT,
    steering=lambda: Steering(light=1, avoidance=5),
)
ANTI_PHOTOTAXIS = Behaviour(
    3,
    "anti-phototaxis",
    "go away from the light",
    doing="drives away from the light",
    unlit=_UNLIT,
    steering=lambda: Steering(light=-1, avoidance=5),
)
ATTRACTION = Behaviour(
    4,
    "attraction",
    "go towards others",
    (Parameter("att", 1, 5, "how strongly others draw it", truncated=True),),
    doing="moves towards the robots that it hears",
    steering=lambda att: Steering(peers=_whole(att), avoidance=6),
)
REPULSION = Behaviour(
    5,
    "repulsion",
    "go away from others",
    (Parameter("rep", 1, 5, "how strongly others repel it", truncated=True),),
    doing="moves away from the robots that it hears",
    steering=lambda rep: Steering(peers=-(_whole(rep) ** 2), avoidance=5),
)

COUNT = Parameter(
    "p", 1, 10, "in a row with w, the number of robots heard at which it fires in half of the tries", integer=True
)
STEEPNESS = Parameter("w", 0, 20, "how sharply the chance changes there")
STEEPEST = 1e3  # a file may give any steepness. This is already a step, and a far larger one would overflow.


def _on_floor(code: int, colour: str) -> Condition:
    trigger = partial(Trigger.with_probability, floors=(colour,))
    return Condition(code, f"{colour} floor", f"on {colour} floor", (PROBABILITY,), trigger=trigger)


def _with_many(count: float, steepness: float) -> Trigger:
    """The probability 1 / (1 + exp(steepness (count − n))), for n neighbours."""
    slope = -math.log2(math.e) * min(max(steepness, -STEEPEST), STEEPEST)
    return Trigger(FLOORS, -slope * count, slope)


FLOOR_CONDITIONS = {colour: _on_floor(code, colour) for code, colour in enumerate(FLOORS)}
BLACK_FLOOR, GREY_FLOOR, WHITE_FLOOR = FLOOR_CONDITIONS.values()
NEIGHBOUR_COUNT = Condition(3, "neighbour count", "with many neighbours", (COUNT, STEEPNESS), trigger=_with_many)
INVERTED_NEIGHBOUR_COUNT = Condition(
    4,
    "inverted neighbour count",
    "with few neighbours",
    (COUNT, STEEPNESS),
    trigger=lambda count, steepness: _with_many(count, -steepness),
)
FIXED_PROBABILITY = Condition(5, "fixed probability", "by chance", (PROBABILITY,), trigger=Trigger.with_probability)

BEHAVIOURS = (EXPLORATION, STOP, PHOTOTAXIS, ANTI_PHOTOTAXIS, ATTRACTION, REPULSION)
CONDITIONS = (BLACK_FLOOR, GREY_FLOOR, WHITE_FLOOR, NEIGHBOUR_COUNT, INVERTED_NEIGHBOUR_COUNT, FIXED_PROBABILITY)
CHOCOLATE = ModuleSet(
    "Chocolate",
    BEHAVIOURS,
    CONDITIONS,
    behaviours_lua=("lua/chocolate-behaviours.lua",),
    conditions_lua=("lua/chocolate-conditions.lua",),
    most_states=4,
    runs_on=(
        "It uses only Chocolate's modules, so stock AutoMoDe runs it. "
        "The exported Lua runs in ARGoS, and on e-pucks with democho-host. No export has been tried on hardware."
    ),
)
