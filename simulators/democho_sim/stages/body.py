"""Act: the wheels move the body as far as its contacts allow.

Contacts are noted while sensing, as half-planes that the next step may not cross. So a robot moves itself alone, in any
order, and never has to be pulled back out of a wall.
"""

import numpy as np

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.layout import World
from democho_sim.robot import ACCELERATION, AXLE, ROBOT_RADIUS, TICK, TOP_SPEED
from democho_sim.stages.chance import FOR_WHEELS, normal
from democho_sim.stages.maths import cell, direction
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import (
    Array,
    Mask,
    Real,
    Rows,
    anywhere,
    bits,
    clamp,
    floor,
    from_bits,
    in_memory,
    inverse,
    look_up,
    most,
    real,
    where,
    word,
)

PHYSICS_STEP = 0.01  # ARGoS's, in seconds: a new velocity takes effect one such step late
PEER_GRIP, WALL_GRIP = 0.49, 0.07  # ARGoS's coefficients of friction
# These three were fitted to small clusters in ARGoS.
PENETRATION = 0.0008  # how far robots that touch sink into each other, which blinds more of their rays
CLOSING = 1 / 3  # the share of a gap, or of an overlap, that each of two robots takes up in a tick
PEER_LEEWAY = 0.002  # how far a wedged robot may press on into a peer
WALL_LEEWAY = 2e-5  # for rounding
FASTEST_WHEEL = 0.481  # m/s: the most that noise makes of the usual top speed. Any faster, a step could pass a wall.

# The direction of a body, the room that way, its coefficient of friction, and its surface's step sideways.
Contact = tuple[Real, Real, Real, Real, Real]


def longest_step(wheel_noise: Array, pace: Array, wheel_bias: Array) -> Array:
    """Even with the most noise, it is less than the distance at which walls are noted."""
    return np.minimum(TOP_SPEED * TICK * (1.001 + 3 * wheel_noise) * pace * (1 + 3 * wheel_bias), FASTEST_WHEEL * TICK)


@traced
def drive(robot: Rows, episode: Rows) -> None:
    """Apply the wheel speeds for a tick: turn, and plan a step."""
    noise = episode[at.WHEEL_NOISE]
    left = robot[at.LEFT_WHEEL] * (1.0 + normal(robot, FOR_WHEELS, noise))
    right = robot[at.RIGHT_WHEEL] * (1.0 + normal(robot, FOR_WHEELS + 3, noise))
    robot[at.STEP_X], robot[at.STEP_Y] = _free_step(robot, (left + right) * 0.5)
    _turn(robot, (right - left) * (1 / AXLE))


@traced
def move(robot: Rows, episode: Rows, contacts: int) -> tuple[Real, Real, Real, Real]:
    """Take as much of the step as the contacts allow. Returns the robot's `outside`."""
    dx, dy = _slide(robot, contacts, robot[at.STEP_X], robot[at.STEP_Y])
    dx, dy = _stop_short(robot, episode, contacts, dx, dy)
    robot[at.X], robot[at.Y] = robot[at.X] + dx, robot[at.Y] + dy
    robot[at.STEP_X], robot[at.STEP_Y] = _with_turn_rate(dx, robot[at.TURN_RATE]), dy
    return outside(robot)


@traced
def outside(robot: Rows) -> tuple[Real, Real, Real, Real]:
    """What peers can see: the position, and the last step."""
    return robot[at.X], robot[at.Y], robot[at.STEP_X], robot[at.STEP_Y]


@traced
def _free_step(robot: Rows, speed: Real) -> tuple[Real, Real]:
    """The step in free space. The velocity reaches its target late, as the drive force is limited."""
    vx, vy = speed * robot[at.COS], speed * robot[at.SIN]
    change_x, change_y = vx - robot[at.VELOCITY_X], vy - robot[at.VELOCITY_Y]
    robot[at.VELOCITY_X], robot[at.VELOCITY_Y] = vx, vy
    _, _, change = direction(change_x, change_y)
    delay = most(change * (0.5 / ACCELERATION) + PHYSICS_STEP / 2, PHYSICS_STEP)
    return vx * TICK - change_x * delay, vy * TICK - change_y * delay


@traced
def _turn(robot: Rows, rate: Real) -> None:
    angle = rate * (TICK - PHYSICS_STEP) + robot[at.TURN_RATE] * PHYSICS_STEP
    square = angle * angle
    cos, sin = 1.0 + square * (square * (1 / 24) - 0.5), angle * (1.0 + square * (square * (1 / 120) - 1 / 6))
    x, y = robot[at.COS] * cos - robot[at.SIN] * sin, robot[at.SIN] * cos + robot[at.COS] * sin
    to_unit = 1.5 - 0.5 * (x * x + y * y)
    robot[at.COS], robot[at.SIN], robot[at.TURN_RATE] = x * to_unit, y * to_unit, rate


@stage
def _slide(robot: Rows, contacts: int, dx: Real, dy: Real) -> tuple[Real, Real]:
    """Take from a step what each contact refuses, and what its friction holds back."""
    noted = in_memory(robot)
    for k in range(contacts):
        row = at.CONTACTS + k * at.CONTACT_ROWS
        nx, ny = noted[row + at.NORMAL_X], noted[row + at.NORMAL_Y]
        refused = most(dx * nx + dy * ny - noted[row + at.ROOM], 0.0)
        friction = refused * noted[row + at.GRIP]
        held = clamp(dy * nx - dx * ny - noted[row + at.DRIFT], -friction, friction)
        dx, dy = dx - refused * nx + held * ny, dy - refused * ny - held * nx
    return dx, dy


@stage
def _stop_short(robot: Rows, episode: Rows, contacts: int, dx: Real, dy: Real) -> tuple[Real, Real]:
    """Sliding along one contact may have led into another, and being pushed may have made the step too long."""
    noted, excess = in_memory(robot), most(direction(dx, dy)[2] * inverse(episode[at.LONGEST_STEP]), 1.0)
    for k in range(contacts):
        row = at.CONTACTS + k * at.CONTACT_ROWS
        approach = dx * noted[row + at.NORMAL_X] + dy * noted[row + at.NORMAL_Y]
        leeway = where(noted[row + at.GRIP] == PEER_GRIP, PEER_LEEWAY, WALL_LEEWAY)
        excess = most(approach * inverse(most(noted[row + at.ROOM] + leeway, 1e-8)), excess)
    share = 1.0 / excess
    return dx * share, dy * share


@traced
def peer_contact(robot: Rows, dx: Real, dy: Real, step_x: Real, step_y: Real) -> Contact:
    """With a peer at an offset, which is expected to repeat its last step.

    Their drives are equally strong, so two robots that meet go on at their mean velocity. That is how clusters move.
    """
    nx, ny, distance = direction(dx, dy)
    gap = distance - (2 * ROBOT_RADIUS - PENETRATION)
    theirs, own = step_x * nx + step_y * ny, robot[at.STEP_X] * nx + robot[at.STEP_Y] * ny
    room = most(gap + theirs, gap * CLOSING + (theirs + own) * 0.5)
    rims = (_turn_rate_in(step_x) + robot[at.TURN_RATE]) * (ROBOT_RADIUS * TICK)  # turning slides them past each other
    return nx, ny, room, real(PEER_GRIP), step_y * nx - step_x * ny - rims


@traced
def _with_turn_rate(step: Real, rate: Real) -> Real:
    """A record has only four values, so the turn rate rides in the step's last byte. The nudge avoids subnormals."""
    return from_bits((bits(step + 1e-12) & 0xFFFFFF00) | word(clamp(rate * 16.0 + 128.5, 0.0, 255.0)))


@traced
def _turn_rate_in(step: Real) -> Real:
    return real(bits(step) & 255) * (1 / 16) - 8.0


@traced
def wall_contact(ax: Real, ay: Real, ex: Real, ey: Real) -> Contact:
    """With an edge that runs from the offset (ax, ay) by (ex, ey)."""
    along = clamp((ax * ex + ay * ey) * (-1.0 / (ex * ex + ey * ey + 1e-20)), 0.0, 1.0)
    nx, ny, distance = direction(ax + along * ex, ay + along * ey)
    return nx, ny, distance - ROBOT_RADIUS, real(WALL_GRIP), real(0.0)


@traced
def note(robot: Rows, episode: Rows, contacts: int, present: Mask, contact: Contact) -> int:
    """Keep a contact if it could block the next step. Returns the new number of contacts."""
    nx, ny, room, grip, drift = contact
    blocks, row = present & (room < episode[at.LONGEST_STEP]), at.CONTACTS + contacts * at.CONTACT_ROWS
    noted = in_memory(robot)
    noted[row + at.NORMAL_X], noted[row + at.NORMAL_Y], noted[row + at.GRIP] = nx, ny, grip
    noted[row + at.ROOM], noted[row + at.DRIFT] = where(blocks, room, 1.0), drift
    return contacts + anywhere(blocks)


@traced
def count_time_in_region(robot: Rows, world: World) -> None:
    """In foraging, the row counts items instead: one that is being carried is a half, and a delivered one is whole."""
    zone = real(look_up(world.region, cell(world.pixels, robot[at.X], robot[at.Y])))
    count = robot[at.TICKS_IN_REGION]
    foraged = where(zone == at.SOURCE, floor(count) + 0.5, floor(count + 0.5))
    robot[at.TICKS_IN_REGION] = where(zone > at.TIMED, foraged, count + zone)
