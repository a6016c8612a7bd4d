"""Decide: AutoMoDe-Chocolate, from raw readings to wheel speeds."""

import numpy as np

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.layout import BLACK, GREY, GROUND_POINTS, SENSORS, WHITE
from democho_sim.robot import (
    BLACK_BELOW,
    GROUND_TICKS,
    GROUND_VOTES,
    LIGHT_THRESHOLD,
    MESSAGE_TICKS,
    SENSOR_DEGREES,
    TOP_SPEED,
    WHITE_ABOVE,
)
from democho_sim.stages.chance import FOR_TRANSITION, FOR_TURN, uniform
from democho_sim.stages.machines import Tables
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import (
    Real,
    Rows,
    Word,
    anywhere,
    clamp,
    count_bits,
    floor,
    gather,
    held,
    in_memory,
    inverse_sqrt,
    least,
    most,
    real,
    where,
    word,
    words,
)

SENSOR_COS, SENSOR_SIN = (f(np.radians(SENSOR_DEGREES)).astype(np.float32) for f in (np.cos, np.sin))
RECENT_READINGS = (1 << GROUND_TICKS * GROUND_POINTS) - 1  # a bit for each ground reading that has a vote


@traced
def obstacles(robot: Rows) -> tuple[Real, Real]:
    """The sum of the proximity readings, no longer than 1."""
    x, y = _vector_sum(robot, at.PROXIMITY)
    scale = least(inverse_sqrt(x * x + y * y), 1.0)
    return x * scale, y * scale


@traced
def light_direction(robot: Rows) -> tuple[Real, Real]:
    """A unit vector, or zero in the dark."""
    x, y = _vector_sum(robot, at.LIGHT)
    brightest = robot[at.LIGHT]
    for k in range(1, SENSORS):
        brightest = most(brightest, robot[at.LIGHT + k])
    scale = where(brightest > LIGHT_THRESHOLD, inverse_sqrt(x * x + y * y + 1e-12), 0.0)
    return x * scale, y * scale


@traced
def _vector_sum(robot: Rows, first: int) -> tuple[Real, Real]:
    x, y = real(0.0), real(0.0)
    for k in range(SENSORS // 2):  # the sensors are in mirrored pairs
        left, right = robot[first + k], robot[first + SENSORS - 1 - k]
        x, y = x + (left + right) * SENSOR_COS[k], y + (left - right) * SENSOR_SIN[k]
    return x, y


@traced
def remember_ground(robot: Rows) -> None:
    state = words(robot)
    blacks, whites = state[at.BLACKS] << GROUND_POINTS, state[at.WHITES] << GROUND_POINTS
    for k in range(GROUND_POINTS):
        blacks = where(robot[at.GROUND + k] < BLACK_BELOW, blacks | (1 << k), blacks)
        whites = where(robot[at.GROUND + k] > WHITE_ABOVE, whites | (1 << k), whites)
    state[at.BLACKS], state[at.WHITES] = blacks & RECENT_READINGS, whites & RECENT_READINGS


@traced
def ground_colour(robot: Rows) -> Word:
    """BLACK, GREY or WHITE, by a vote of the last fifteen readings."""
    state = words(robot)
    black, white = count_bits(state[at.BLACKS]) > GROUND_VOTES, count_bits(state[at.WHITES]) > GROUND_VOTES
    return where(black, BLACK, where(white, WHITE, word(GREY)))


@traced
def remember_peers(robot: Rows, tick: int) -> None:
    """Keep PEERS_X and PEERS_Y the sum of the recent signals."""
    recent, oldest = in_memory(robot), at.SIGNALS + 2 * (tick % MESSAGE_TICKS)
    for axis in range(2):
        robot[at.PEERS_X + axis] += robot[at.SIGNAL_X + axis] - recent[oldest + axis]
        recent[oldest + axis] = robot[at.SIGNAL_X + axis]


@stage
def behave(robot: Rows) -> None:
    """Set the wheels by the current behaviour."""
    near_x, near_y = obstacles(robot)
    avoid, peers, light = robot[at.AVOID_GAIN], robot[at.PEER_GAIN], robot[at.LIGHT_GAIN]
    x, y = peers * robot[at.PEERS_X] - avoid * near_x, peers * robot[at.PEERS_Y] - avoid * near_y
    if anywhere(light != 0.0):
        light_x, light_y = light_direction(robot)
        x, y = x + light * light_x, y + light * light_y
    left, right = follow(x, y)
    turning = _explore(robot, near_x, near_y)
    exploring, following = robot[at.TURN_LIMIT] > 0.0, avoid > 0.0
    left = where(exploring, where(turning > 0.0, -1.0, 1.0), where(following, left, 0.0))
    right = where(exploring, where(turning < 0.0, -1.0, 1.0), where(following, right, 0.0))
    robot[at.LEFT_WHEEL], robot[at.RIGHT_WHEEL] = left * TOP_SPEED, right * TOP_SPEED


@traced
def follow(x: Real, y: Real) -> tuple[Real, Real]:
    square = x * x + y * y
    inner = where(square < 0.01, 1.0, x * inverse_sqrt(square))
    return where(y > 0.0, inner, 1.0), where(y > 0.0, 1.0, inner)


@traced
def _explore(robot: Rows, near_x: Real, near_y: Real) -> Real:
    """Count down a turn, or begin one at an obstacle. Returns 1 to spin left now, −1 right and 0 not at all."""
    remaining = robot[at.TURN]
    turning = clamp(remaining, -1.0, 1.0)
    blocked = (remaining == 0.0) & (near_x >= 0.0) & (near_x * near_x + near_y * near_y >= 0.01)
    ticks = most(floor(uniform(robot, FOR_TURN) * robot[at.TURN_LIMIT]), 1.0)
    robot[at.TURN] = where(blocked, where(near_y < 0.0, ticks, -ticks), remaining - turning)
    return turning


@traced
def index_chances(robot: Rows, episode: Rows, tables: Tables) -> None:
    """Leave in INDEX the record of `tables.leaving` for this state, floor colour and number of neighbours."""
    _, colours, quads, counts, _ = tables.leaving.shape
    situation = word(episode[at.MACHINE] + robot[at.STATE]) * colours + ground_colour(robot)
    words(robot)[at.INDEX] = situation * (quads * counts) + word(least(robot[at.HEARD], counts - 1))


@stage
def transition(robot: Rows, episode: Rows, tables: Tables) -> bool:
    """Perhaps leave a state, though not in its first tick. Returns whether some lane has to `enter` another."""
    _, _, quads, counts, _ = tables.leaving.shape
    chance, target = uniform(robot, FOR_TRANSITION), real(0.0)
    for _quad in range(quads):
        for leaving in gather(tables.leaving, held(robot, at.INDEX)):
            target = where(leaving <= chance, target + 1.0, target)
        words(robot)[at.INDEX] += counts
    changes = (target < 4 * quads) & (robot[at.SETTLED] > 0.0)
    state = where(changes, target, robot[at.STATE])
    robot[at.STATE], robot[at.SETTLED] = state, where(changes, 0.0, 1.0)
    words(robot)[at.INDEX] = word(episode[at.MACHINE] + state)
    return anywhere(changes)


@traced
def enter(robot: Rows, tables: Tables) -> None:
    """Take up the behaviour that `transition` left in INDEX, afresh in the lanes that changed state."""
    behaviour = gather(tables.behaviours, held(robot, at.INDEX))
    robot[at.LIGHT_GAIN], robot[at.PEER_GAIN], robot[at.AVOID_GAIN], robot[at.TURN_LIMIT] = behaviour
    robot[at.TURN] *= robot[at.SETTLED]


@stage
def remember(robot: Rows, tick: int, needs: int) -> None:
    if needs & at.NEEDS_GROUND:
        remember_ground(robot)
    if needs & at.NEEDS_MESSAGES:
        remember_peers(robot, tick)
