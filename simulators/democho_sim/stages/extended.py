"""Decide: what the extended modules add to Chocolate's stages.

A state has a record for its manoeuvre (kind, setting, number of thresholds, 0) in `tables.extended`, and then one for
each transition on a threshold (measure, sign, sign × level, target). Their rows are all reached through `in_memory`.
"""

import numpy as np

from democho_sim import layout as at
from democho_sim import tuning
from democho_sim.compilation import stage
from democho_sim.layout import GROUND_POINTS, SENSORS
from democho_sim.robot import TOP_SPEED
from democho_sim.stages import chocolate
from democho_sim.stages.light import response
from democho_sim.stages.machines import Tables
from democho_sim.stages.maths import quarter_turns
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import (
    Mask,
    Real,
    Rows,
    anywhere,
    clamp,
    gather,
    in_memory,
    inverse,
    least,
    most,
    real,
    sqrt,
    where,
    word,
    words,
)

ARC_COS, ARC_SIN = (np.array(tuning.LIGHT_ARCS, np.float32) * f for f in (chocolate.SENSOR_COS, chocolate.SENSOR_SIN))


@stage
def behave(robot: Rows, episode: Rows, tables: Tables, tick: int, needs: int) -> None:
    """All that comes between Chocolate's `behave` and its `transition`."""
    own = in_memory(robot)
    own[at.TICKS_IN_STATE] += 1.0
    if needs & at.NEEDS_EVERY_READING:
        own[at.BRIGHTNESS] += (_brightness(robot) - own[at.BRIGHTNESS]) * tuning.LIGHT_SMOOTHING
    _manoeuvre(robot)
    _check_thresholds(robot, episode, tables, tick)
    nearest = sqrt(own[at.NEAREST_SQUARE]) + tuning.RECEDING
    own[at.NEAREST_SQUARE] = own[at.REMEMBERED_SQUARE] = nearest * nearest


@traced
def _brightness(robot: Rows) -> Real:
    """What a sensor would read if it faced the light, by least squares. The heading changes it by 3% at most."""
    x, y = real(0.0), real(0.0)
    for k in range(SENSORS):
        x, y = x + robot[at.LIGHT + k] * ARC_COS[k], y + robot[at.LIGHT + k] * ARC_SIN[k]
    bearing, total, squares = quarter_turns(x, y), real(0.0), real(0.0)
    for k in range(SENSORS):
        share = response(bearing, k)
        total, squares = total + share * robot[at.LIGHT + k], squares + share * share
    return total * inverse(squares)


@stage
def _manoeuvre(robot: Rows) -> None:
    """Set the wheels again, in the lanes whose behaviour is not Chocolate's."""
    kind = in_memory(robot)[at.MANOEUVRE]
    _set_wheels(robot, kind == at.PUSH, real(1.0), real(1.0))
    _set_wheels(robot, kind == at.SPIN, real(1.0), real(-1.0))
    if anywhere(kind == at.FOLLOW_EDGE):
        _follow_edge(robot, kind == at.FOLLOW_EDGE)
    if anywhere(kind == at.CIRCLE_LIGHT):
        _circle_light(robot, kind == at.CIRCLE_LIGHT)


@traced
def _set_wheels(robot: Rows, chosen: Mask, left: Real, right: Real) -> None:
    robot[at.LEFT_WHEEL] = where(chosen, left * TOP_SPEED, robot[at.LEFT_WHEEL])
    robot[at.RIGHT_WHEEL] = where(chosen, right * TOP_SPEED, robot[at.RIGHT_WHEEL])


@traced
def _follow_edge(robot: Rows, chosen: Mask) -> None:
    """Keep the paint and any obstacle on the left. The setting is the paint's shade, or NO_PAINT to follow walls."""
    own, painted = in_memory(robot), real(0.0)
    for k in range(GROUND_POINTS):
        painted += where(abs(robot[at.GROUND + k] - own[at.SETTING]) < tuning.PAINT_MARGIN, 1.0, 0.0)
    ahead, aslant = most(robot[at.PROXIMITY], robot[at.PROXIMITY + 7]), robot[at.PROXIMITY + 1]
    blocked = (ahead > tuning.BLOCKED) | (aslant > tuning.BLOCKED_ASLANT)
    beside = (aslant > tuning.OBSTACLE) | (robot[at.PROXIMITY + 2] > tuning.ABREAST)
    streak = _count_streak(own, painted, blocked | beside)
    left = where(beside, tuning.HUG, where(painted > 1.0, 1.0, tuning.ARC))
    following = chosen & (streak >= -tuning.SEARCH_TICKS) & (streak <= tuning.SPIN_TICKS)
    _cruise(robot, chosen, most(most(ahead, aslant), robot[at.PROXIMITY + 6]) <= tuning.OBSTACLE)
    robot[at.TURN] = where(following, 0.0, robot[at.TURN])
    left, right = where(blocked, 1.0, left), where(blocked, -1.0, clamp(1.0 - streak, -1.0, 1.0))
    pace = where(own[at.SETTING] == at.NO_PAINT, _pace(robot), 1.0)
    _set_wheels(robot, following, left * pace, right * pace)


@traced
def _pace(robot: Rows) -> Real:
    """Slower with peers ahead and faster with peers behind, so that a file of robots spaces itself out."""
    return clamp(tuning.PACE - tuning.SPACING_GAIN * robot[at.PEERS_X], tuning.SLOWEST_PACE, 1.0)


@traced
def _count_streak(own: Rows, painted: Real, obstacle: Mask) -> Real:
    """STREAK counts the ticks wholly on the paint or, if negative, those off the edge. A robot is part of any edge."""
    counts = (own[at.SETTING] == at.NO_PAINT) | (own[at.NEAREST_SQUARE] < tuning.TOUCHING**2)
    streak = where((painted > 0.0) | obstacle & counts, 0.0, least(own[at.STREAK], 0.0) - 1.0)
    own[at.STREAK] = where(painted == GROUND_POINTS, most(own[at.STREAK], 0.0) + 1.0, streak)
    return own[at.STREAK]


@traced
def _cruise(robot: Rows, chosen: Mask, clear: Mask) -> None:
    """Away from the edge the robot explores, but not by exploration's turns at mere noise, nor by its short ones."""
    turn = robot[at.TURN]
    begins = chosen & (robot[at.LEFT_WHEEL] == robot[at.RIGHT_WHEEL])
    robot[at.TURN] = where(begins, where(clear, 0.0, turn + clamp(turn, -1.0, 1.0) * tuning.LEAST_TURN), turn)


@traced
def _circle_light(robot: Rows, chosen: Mask) -> None:
    """Keep the light on the left, at the brightness of the setting."""
    own = in_memory(robot)
    x, y = chocolate.light_direction(robot)
    near_x, near_y = chocolate.obstacles(robot)
    shortfall = 1.0 - own[at.BRIGHTNESS] * inverse(own[at.SETTING])
    inwards = clamp(shortfall * tuning.RADIAL_GAIN, -tuning.STEEPEST_APPROACH, tuning.STEEPEST_APPROACH)
    left, right = chocolate.follow(
        y + inwards * x - tuning.AVOIDANCE * near_x, inwards * y - x - tuning.AVOIDANCE * near_y
    )
    pace = _pace(robot)
    _set_wheels(robot, chosen, left * pace, right * pace)


@stage
def _check_thresholds(robot: Rows, episode: Rows, tables: Tables, tick: int) -> None:
    """Leave in NEXT_STATE the target of the first threshold that is passed, or −1. None is, in a state's first tick."""
    own, target, k = in_memory(robot), real(-1.0), real(0.0)
    first = (episode[at.MACHINE] + robot[at.STATE]) * tables.extended.shape[1] + 1.0
    count = own[at.THRESHOLDS] * robot[at.SETTLED]
    while anywhere(count > k):
        measure, sign, level, leads_to = gather(tables.extended, word(where(count > k, first + k, 0.0)))
        value = where(measure == at.BY_NEAREST, own[at.NEAREST_SQUARE], own[at.BRIGHTNESS])
        value = where(measure == at.BY_TIME_IN_STATE, own[at.TICKS_IN_STATE], value)
        value = where(measure == at.BY_TIME_IN_RUN, real(tick + 1), value)
        target = where((count > k) & (target < 0.0) & (sign * value > level), leads_to, target)
        k += 1.0
    own[at.NEXT_STATE] = target


@traced
def overrule(robot: Rows, episode: Rows) -> bool:
    """After Chocolate's `transition`: a threshold comes first. Returns whether some lane has to `enter` a state."""
    target = in_memory(robot)[at.NEXT_STATE]
    robot[at.STATE] = where(target < 0.0, robot[at.STATE], target)
    robot[at.SETTLED] = where(target < 0.0, robot[at.SETTLED], 0.0)
    words(robot)[at.INDEX] = word(episode[at.MACHINE] + robot[at.STATE])
    return anywhere(robot[at.SETTLED] == 0.0)


@traced
def enter(robot: Rows, tables: Tables) -> None:
    """As Chocolate's `enter`."""
    own = in_memory(robot)
    record = gather(tables.extended, words(robot)[at.INDEX] * tables.extended.shape[1])
    own[at.MANOEUVRE], own[at.SETTING], own[at.THRESHOLDS], _ = record
    own[at.TICKS_IN_STATE] *= robot[at.SETTLED]
    own[at.STREAK] *= robot[at.SETTLED]
