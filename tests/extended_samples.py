"""Machines of the extended set."""

from democho.controller import State, StateMachine, Transition
from democho.controller import chocolate as c
from democho.controller import extended as e


def machine(*states):
    """A state is its behaviour, its values, and a (target, condition, value) for each transition."""
    return StateMachine(
        tuple(
            State(
                behaviour, values, tuple(Transition(target, condition, (value,)) for target, condition, value in ways)
            )
            for behaviour, values, *ways in states
        )
    )


FIND_A_SEAT = machine((e.BLACK_EDGE, (), (1, c.WHITE_FLOOR, 1)), (c.STOP, ()))
# Every extended module, and no transition that is left to chance.
EVERY_MODULE = machine(
    (e.BLACK_EDGE, (), (1, e.TIME_IN_STATE, 0.3)),
    (e.CIRCLING, (0.4,), (2, e.NEAR_NEIGHBOUR, 14), (3, e.TIME_IN_STATE, 0.4), (4, c.WHITE_FLOOR, 1)),
    (e.PUSHING, (), (4, e.NO_NEAR_NEIGHBOUR, 12), (3, e.BRIGHTER, 0.3)),
    (e.WALL_FOLLOWING, (), (5, e.TIME_IN_RUN, 1.1)),
    (e.TURNING, (), (5, e.DARKER, 0.2), (0, c.GREY_FLOOR, 1)),
    (e.WHITE_EDGE, (), (0, e.TIME_IN_STATE, 0.7)),
)
