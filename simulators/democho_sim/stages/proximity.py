"""Sense what is close: eight short rays, and the contacts for the next move.

From `begin` to `finish`, the PROXIMITY rows hold the inverse of each ray's distance from the robot's centre to the
nearest body. It is negative for the last four, which point backwards along the lines of the first four.
"""

import math

import numpy as np

from democho_sim import layout as at
from democho_sim.layout import RAY_REACH, SENSORS, WALL_REACH, Edges
from democho_sim.robot import RAY_START, ROBOT_RADIUS
from democho_sim.stages.body import note, peer_contact, wall_contact
from democho_sim.stages.chance import FOR_PROXIMITY, jitter
from democho_sim.stages.maths import cell
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import (
    Mask,
    Real,
    Rows,
    anywhere,
    clamp,
    gather,
    held,
    inverse,
    inverse_sqrt,
    least,
    most,
    where,
    with_sign,
    word,
    words,
)

PEER_REACH = WALL_REACH + ROBOT_RADIUS
LINES = SENSORS // 2  # opposite rays share a line
_ANGLES = [math.radians(11.25 + 45 * k) for k in range(LINES)]
RAY_COS, RAY_SIN = np.cos(_ANGLES).astype(np.float32), np.sin(_ANGLES).astype(np.float32)


@traced
def begin(robot: Rows) -> None:
    for k in range(SENSORS):
        robot[at.PROXIMITY + k] = 0.0


@traced
def meet_peer(robot: Rows, episode: Rows, contacts: int, present: Mask, peer: tuple[Real, Real, Real, Real]) -> int:
    """Take in a peer within reach, by what `move` returned for it. Returns `contacts` anew."""
    x, y, step_x, step_y = peer
    dx, dy = x - robot[at.X], y - robot[at.Y]
    contacts = note(robot, episode, contacts, present, peer_contact(robot, dx, dy, step_x, step_y))
    ahead, aside = dx * robot[at.COS] + dy * robot[at.SIN], dy * robot[at.COS] - dx * robot[at.SIN]
    # A line meets the peer at an inverse distance s with s² − 2 s·along + power = 0. Where it misses, s is NaN.
    power = where(present, inverse(most(dx * dx + dy * dy - ROBOT_RADIUS * ROBOT_RADIUS, 1e-4)), 0.0)
    ahead, aside = ahead * power, aside * power
    for k in range(LINES):
        along = ahead * RAY_COS[k] + aside * RAY_SIN[k]
        square = along * along - power
        _strike(robot, k, along + square * with_sign(inverse_sqrt(square), along))
    return contacts


@traced
def index_walls(robot: Rows, walls: Edges) -> None:
    words(robot)[at.INDEX] = cell(walls.grid, robot[at.X], robot[at.Y])


@traced
def find_walls(robot: Rows, walls: Edges) -> bool:
    """Look up the edges within reach. Returns whether there are any."""
    first, count, tall, _ = gather(walls.cells, held(robot, at.INDEX))
    robot[at.FIRST_EDGE], robot[at.EDGES], robot[at.TALL_EDGES] = first, count, tall
    words(robot)[at.INDEX] = word(where(count > 0.0, first, 0.0))
    return anywhere(count > 0.0)


@traced
def meet_wall(robot: Rows, episode: Rows, contacts: int, walls: Edges, edge: Real) -> tuple[int, bool]:
    """Take in one of the edges that were found. Returns `contacts` anew, and whether there are more edges."""
    present, cos, sin = robot[at.EDGES] > edge, robot[at.COS], robot[at.SIN]
    ax, ay, ex, ey = gather(walls.edges, held(robot, at.INDEX))
    more = robot[at.EDGES] > edge + 1.0
    words(robot)[at.INDEX] = word(where(more, robot[at.FIRST_EDGE] + edge + 1.0, 0.0))
    ax, ay = ax - robot[at.X], ay - robot[at.Y]
    contacts = note(robot, episode, contacts, present, wall_contact(ax, ay, ex, ey))
    per_area = where(robot[at.TALL_EDGES] > edge, inverse(ax * ey - ay * ex), 0.0)
    ax, ay, ex, ey = ax * cos + ay * sin, ay * cos - ax * sin, ex * cos + ey * sin, ey * cos - ex * sin
    for k in range(LINES):
        side, sweep = ay * RAY_COS[k] - ax * RAY_SIN[k], ey * RAY_COS[k] - ex * RAY_SIN[k]
        _strike(robot, k, where(side * (side + sweep) < 0.0, sweep * per_area, 0.0))
    return contacts, anywhere(more)


@traced
def _strike(robot: Rows, line: int, nearness: Real) -> None:
    robot[at.PROXIMITY + line] = most(nearness, robot[at.PROXIMITY + line])
    robot[at.PROXIMITY + LINES + line] = least(nearness, robot[at.PROXIMITY + LINES + line])


@traced
def finish(robot: Rows, episode: Rows) -> None:
    """Turn inverse distances into readings. A ray that starts inside a body does not see it."""
    noise = episode[at.PROXIMITY_NOISE]
    for k in range(SENSORS):
        x = least(inverse(abs(robot[at.PROXIMITY + k])) - RAY_START, RAY_REACH)
        value = where(x > 0.0, clamp((298.701 * x - 36.8961) * x + 1.08212, 0.0, 1.0), 0.0)
        robot[at.PROXIMITY + k] = clamp(value + jitter(robot, FOR_PROXIMITY + k, noise), 0.0, 1.0)
