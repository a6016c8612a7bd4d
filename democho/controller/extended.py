"""democho's own modules, which together with Chocolate's make the extended set. They use the same sensors."""

from collections.abc import Callable

from democho.controller.chocolate import CHOCOLATE
from democho.controller.modules import Behaviour, Condition, Manoeuvre, ModuleSet, Parameter, Steering, Threshold
from democho.core import limits
from democho_sim import TICKS_PER_SECOND, tuning
from democho_sim import layout as at

BRIGHTNESS = Parameter("b", 0.05, 1, "a brightness, from 0 in the dark to 1 at a lamp", linear=True)
DISTANCE = Parameter("d", 8, 70, "centimetres between the centres of two robots", integer=True)
WAIT = Parameter("t", 0.2, limits.SECONDS, "seconds since the robot entered the state")
MOMENT = Parameter("at", 1, limits.SECONDS, "seconds since the run began", linear=True)


def _edge(code: int, name: str, label: str, doing: str, shade: float) -> Behaviour:
    return Behaviour(
        code,
        name,
        label,
        doing=f"{doing}, and crosses the arena in straight runs until it finds one",
        steering=lambda: Steering(turn_limit=tuning.SEARCH_TURN),
        manoeuvre=lambda: Manoeuvre(at.FOLLOW_EDGE, shade),
    )


def _paint_edge(code: int, colour: str, shade: float) -> Behaviour:
    doing = f"follows the edge of a {colour} patch, passing round robots in its way"
    return _edge(code, f"{colour} edge", f"follow the edge of {colour} floor", doing, shade)


BLACK_EDGE, WHITE_EDGE = _paint_edge(6, "black", 0), _paint_edge(7, "white", 1)
EDGES = {"black": BLACK_EDGE, "white": WHITE_EDGE}
WALL_FOLLOWING = _edge(
    8, "wall following", "follow a wall", "follows a wall, spacing itself from other robots", at.NO_PAINT
)
CIRCLING = Behaviour(
    9,
    "circling",
    "circle the light",
    (BRIGHTNESS,),
    doing="circles the light, keeping to one brightness and spacing itself from other robots",
    steering=lambda b: Steering(),
    manoeuvre=lambda b: Manoeuvre(at.CIRCLE_LIGHT, b),
)
PUSHING = Behaviour(
    10,
    "pushing",
    "push straight ahead",
    doing="drives straight ahead, pushing against whatever it meets",
    steering=Steering,
    manoeuvre=lambda: Manoeuvre(at.PUSH),
)
TURNING = Behaviour(
    11,
    "turning",
    "turn on the spot",
    doing="turns right on the spot",
    steering=Steering,
    manoeuvre=lambda: Manoeuvre(at.SPIN),
)


def _nearest(*, above: bool) -> Callable[[float], Threshold]:
    """The stage compares the square of the distance in metres."""
    return lambda d: Threshold(at.BY_NEAREST, (d / 100) ** 2, above)


def _time(measure: int) -> Callable[[float], Threshold]:
    return lambda seconds: Threshold(measure, seconds * TICKS_PER_SECOND - tuning.TICK_MARGIN, above=True)


NEAR_NEIGHBOUR = Condition(
    6,
    "near neighbour",
    "with a robot nearer than",
    (DISTANCE,),
    trigger=_nearest(above=False),
    when="when it hears a robot within {:g} cm",
)
NO_NEAR_NEIGHBOUR = Condition(
    7,
    "no near neighbour",
    "with no robot nearer than",
    (DISTANCE,),
    trigger=_nearest(above=True),
    when="when it has not lately heard a robot within {:g} cm",
)
TIME_IN_STATE = Condition(
    8, "time in state", "after a while", (WAIT,), trigger=_time(at.BY_TIME_IN_STATE), when="after {:g} s in this state"
)
TIME_IN_RUN = Condition(
    9, "time in run", "late in the run", (MOMENT,), trigger=_time(at.BY_TIME_IN_RUN), when="from {:g} s into the run"
)
BRIGHTER = Condition(
    10,
    "brighter",
    "where it is brighter than",
    (BRIGHTNESS,),
    trigger=lambda b: Threshold(at.BY_BRIGHTNESS, b, above=True),
    when="where the brightness is above {:g}",
)
DARKER = Condition(
    11,
    "darker",
    "where it is darker than",
    (BRIGHTNESS,),
    trigger=lambda b: Threshold(at.BY_BRIGHTNESS, b, above=False),
    when="where the brightness is below {:g}",
)

EXTENDED = ModuleSet(
    "the extended set",
    (*CHOCOLATE.behaviours, BLACK_EDGE, WHITE_EDGE, WALL_FOLLOWING, CIRCLING, PUSHING, TURNING),
    (
        *CHOCOLATE.conditions,
        *(NEAR_NEIGHBOUR, NO_NEAR_NEIGHBOUR, TIME_IN_STATE, TIME_IN_RUN, BRIGHTER, DARKER),
    ),
    behaviours_lua=(*CHOCOLATE.behaviours_lua, "lua/extended-behaviours.lua"),
    conditions_lua=(*CHOCOLATE.conditions_lua, "lua/extended-conditions.lua"),
    most_states=8,  # enough to search, follow, listen and settle, with some to spare
    runs_on=(
        "It uses democho's extended modules, so AutoMoDe cannot run it. "
        "The exported Lua runs in ARGoS, and on e-pucks with democho-host, which has not been tried on hardware."
    ),
)
