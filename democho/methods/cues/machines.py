"""Plain machines that use each kind of cue. They let a layout be tried before any controller is designed for it."""

from collections.abc import Iterator, Sequence
from itertools import cycle, product

from democho.controller import Behaviour, State, StateMachine, Transition
from democho.controller.chocolate import ANTI_PHOTOTAXIS, EXPLORATION, FLOOR_CONDITIONS, GREY_FLOOR, PHOTOTAXIS, STOP
from democho.controller.extended import (
    BRIGHTER,
    CIRCLING,
    DARKER,
    EDGES,
    NEAR_NEIGHBOUR,
    NO_NEAR_NEIGHBOUR,
    PUSHING,
    TIME_IN_RUN,
    TIME_IN_STATE,
    TURNING,
    WALL_FOLLOWING,
)
from democho.controller.tidy import tidy
from democho.methods.cues.layouts import OTHER, Layout
from democho.mission.shapes import Colour

States = list[State]
SURELY = (1.0,)
ONTO_A_SEAT, INTO_A_PATCH = 0.3, 1.5  # seconds; the floor is sensed 3 cm ahead of the robot's centre
ONTO_A_BAND = (0.4, 0.6, 0.9)  # seconds, for a robot that comes straight or aslant
PERSEVERANCE, TURN = 25.0, 0.7  # seconds of following one edge, and of turning away from it
TO_THE_LAMP = 18.0  # seconds: 2 m at top speed, and a little more
ELBOW_ROOM, LISTENING = (12, 18), 2.0  # centimetres; and seconds, as most messages are lost
RETRY = 0.05  # a tick, for a robot that was pushed off; a higher chance would let noise unseat it
BRIGHTNESSES = (0.3, 0.37, 0.44, 0.51, 0.58, 0.65, 0.72)  # from across an arena to nearly under a lamp


def machines_for(layout: Layout, times: Sequence[float]) -> list[StateMachine]:
    """`times` are those of the marked stages. The caller keeps the machines that its module set allows."""
    found: list[States] = []
    if not layout.colour:
        found += [[State(WALL_FOLLOWING)], *([State(CIRCLING, (brightness,))] for brightness in BRIGHTNESSES)]
    for colour in [layout.colour] if layout.colour else OTHER:
        if not layout.rail:
            colours = [own for own, _ in zip(cycle([colour, OTHER[colour]]), times)]
            alike = zip(*map(_settlers if len(times) == 1 else _visitors, colours), strict=True)
            ways = product((PHOTOTAXIS, ANTI_PHOTOTAXIS, None), repeat=2)
            lit = (list(map(_by_the_light, colours, cycle(each))) for each in ways)
            found += [_in_turn(stages, times) for stages in (*alike, *lit)]
        elif len(times) > 1:
            found += [_in_turn(both, times) for border in BRIGHTNESSES for both in _on_either_side(colour, border)]
        else:
            found += _rail_followers(colour, lit=bool(layout.lamps))
    return list(map(tidy, found))


def _on(colour: Colour, target: int) -> Transition:
    return Transition(target, FLOOR_CONDITIONS[colour], SURELY)


def _rail_followers(colour: Colour, lit: bool) -> Iterator[States]:
    """Each follows the rail to a free seat of the colour. A lamp is used to find the rail."""
    follow = State(EDGES[OTHER[colour]], (), (_on(colour, 1),))
    onto = State(PUSHING, (), (Transition(2, TIME_IN_STATE, (ONTO_A_SEAT,)),))
    if lit:
        arrived = Transition(2, TIME_IN_STATE, (TO_THE_LAMP,))
        for exits in (_on(OTHER[colour], 2), arrived), (arrived,):  # the second crosses into a loop
            yield [State(PHOTOTAXIS, (), exits), State(STOP), follow]
        return
    yield [follow, State(STOP)]
    yield [follow, onto, State(STOP)]
    restless = follow._replace(transitions=(_on(colour, 1), Transition(3, TIME_IN_STATE, (PERSEVERANCE,))))
    yield [restless, onto, State(STOP), State(TURNING, (), (Transition(0, TIME_IN_STATE, (TURN,)),))]


def _settlers(colour: Colour) -> Iterator[States]:
    """Each looks for floor of the colour, and stays on it. The last ones move on if another robot is near."""
    arrive = (_on(colour, 1),)
    follow = State(EDGES[colour], (), arrive)
    for seek in State(EXPLORATION, (5,), arrive), State(PHOTOTAXIS, (), arrive), follow:
        yield [seek, State(STOP)]
        yield [seek, State(STOP, (), (Transition(0, GREY_FLOOR, (RETRY,)),))]
    for room in ELBOW_ROOM:
        listen = Transition(2, NEAR_NEIGHBOUR, (room,)), Transition(3, TIME_IN_STATE, (LISTENING,))
        move_on = follow._replace(transitions=(Transition(0, NO_NEAR_NEIGHBOUR, (room,)),))
        yield [follow, State(STOP, (), listen), move_on, State(STOP)]


def _visitors(colour: Colour) -> Iterator[States]:
    """Each drives on to floor of the colour before it stops.

    An objective counts a robot by its centre. It would rate a sequence of stops at the edge below one stop for good.
    """
    for seek, seconds in product((State(EDGES[colour]), State(EXPLORATION, (5,))), ONTO_A_BAND):
        onto = State(PUSHING, (), (Transition(2, TIME_IN_STATE, (seconds,)), Transition(0, GREY_FLOOR, SURELY)))
        yield [seek._replace(transitions=(_on(colour, 1),)), onto, State(STOP)]


def _by_the_light(colour: Colour, way: Behaviour | None) -> States:
    """It goes towards the light or away from it, or else looks for an edge, and stops a little way into the colour."""
    inwards = Transition(2, TIME_IN_STATE, (INTO_A_PATCH,)), Transition(0, GREY_FLOOR, SURELY)
    return [State(way or EDGES[colour], (), (_on(colour, 1),)), State(PUSHING, (), inwards), State(STOP)]


def _on_either_side(colour: Colour, border: float) -> Iterator[list[States]]:
    """Two stages share a rail. The first takes the seats on one side of a brightness, and the second the others."""
    follow = EDGES[OTHER[colour]]
    for travel, there, beyond in (ANTI_PHOTOTAXIS, DARKER, BRIGHTER), (PHOTOTAXIS, BRIGHTER, DARKER):
        first = [
            State(travel, (), (Transition(1, there, (border,)),)),
            State(follow, (), (Transition(0, beyond, (border,)), _on(colour, 2))),
            State(STOP),
        ]
        second = [
            State(follow, (), (Transition(1, beyond, (border,)),)),
            State(follow, (), (Transition(0, there, (border,)), _on(colour, 2))),
            State(STOP),
        ]
        yield [first, second]


def _in_turn(stages: Sequence[States], times: Sequence[float]) -> States:
    """Each machine hands over to the next once its stage's time has passed."""
    joined: States = []
    for states, time in zip(stages, times, strict=True):
        first = len(joined)
        onwards = [Transition(first + len(states), TIME_IN_RUN, (max(time, 1),))] * (time < times[-1])
        for state in states:
            own = (way._replace(target=first + way.target) for way in state.transitions)
            joined.append(state._replace(transitions=(*onwards, *own)))
    return joined
