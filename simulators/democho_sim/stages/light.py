"""Sense the lights, unless a wall or a peer is in the way."""

import numpy as np

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.layout import SENSORS, World
from democho_sim.robot import ROBOT_HEIGHT, ROBOT_RADIUS, SENSOR_DEGREES
from democho_sim.stages.chance import FOR_LIGHT, jitter
from democho_sim.stages.maths import LOG2_E, cell, direction, exp2, quarter_turns
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import (
    Array,
    Mask,
    Real,
    Rows,
    Word,
    clamp,
    inverse,
    least,
    look_up,
    most,
    real,
    sqrt,
    where,
    word,
    words,
)

SENSOR_QUARTERS = (np.array(SENSOR_DEGREES) / 90).astype(np.float32)
REACH = 2.5  # metres for each unit of intensity
SHADOW_TICKS = 4  # between looks at the shadows, which cost a pass over all the peers


@traced
def towards_light(robot: Rows, lights: Array, light: int) -> tuple[Real, Real, Real]:
    """The direction of a light, and how far that way the line to it stays below the top of a robot."""
    ux, uy, distance = direction(lights[light, 0] - robot[at.X], lights[light, 1] - robot[at.Y])
    length = distance * least(ROBOT_HEIGHT * inverse(real(lights[light, 2])), 1.0)
    return ux, uy, where(distance < REACH * real(lights[light, 3]), length, 0.0)


@traced
def casts_shadow(dx: Real, dy: Real, ux: Real, uy: Real, length: Real) -> Mask:
    """Whether a peer at an offset stands on the line that `towards_light` gave. A robot at no offset does not."""
    along, across = dx * ux + dy * uy, dx * uy - dy * ux
    beyond = most(along - length, 0.0)
    return (along > 0.0) & (across * across + beyond * beyond < ROBOT_RADIUS * ROBOT_RADIUS)


@stage
def wall_shadows(robot: Rows, world: World) -> Word:
    """A bit for each light that a wall hides."""
    here, shaded = cell(world.shadow_cells, robot[at.X], robot[at.Y]), word(0)
    for plane in range(len(world.shadows)):
        shaded |= look_up(world.shadows[plane], here) << (8 * plane)
    return shaded


@stage
def sense_light(robot: Rows, episode: Rows, lights: Array) -> None:
    noise = episode[at.LIGHT_NOISE]
    for k in range(SENSORS):
        robot[at.LIGHT + k] = jitter(robot, FOR_LIGHT + k, noise)
    for light in range(len(lights)):
        _add_light(robot, lights, light, (words(robot)[at.SHADED] & (1 << light)) == 0)
    for k in range(SENSORS):
        robot[at.LIGHT + k] = clamp(robot[at.LIGHT + k], 0.0, 1.0)


@traced
def _add_light(robot: Rows, lights: Array, light: int, visible: Mask) -> None:
    dx, dy, dz = lights[light, 0] - robot[at.X], lights[light, 1] - robot[at.Y], real(lights[light, 2])
    distance = sqrt(dx * dx + dy * dy + dz * dz) * (1.0 / real(lights[light, 3]))
    power = where(visible & (distance <= REACH), exp2(distance * (-2 * LOG2_E)), 0.0)
    bearing = quarter_turns(dx * robot[at.COS] + dy * robot[at.SIN], dy * robot[at.COS] - dx * robot[at.SIN])
    for k in range(SENSORS):
        robot[at.LIGHT + k] += power * response(bearing, k)


@traced
def response(bearing: Real, sensor: int) -> Real:
    """The share of a light that a sensor reads. The bearing is in right angles."""
    from_behind = abs(abs(bearing - SENSOR_QUARTERS[sensor]) - 2.0)
    return most(from_behind - 1.0, 0.0)
