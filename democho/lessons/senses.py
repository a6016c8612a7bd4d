"""What the lessons' lone robots sense, in the place of a policy's percepts."""

import numpy as np

from democho.simulation.agents import Agents, hand_over
from democho_sim import FOR_OTHERS, ROBOT_RADIUS, Array, cell, jitter, light_direction, look_up, real, rows, where
from democho_sim import layout as at
from democho_sim.compilation import stage

# Columns of `Agents.seen`, after those of eight sensors.
UNDERNEATH = 8
BUMPED_LEFT, BUMPED_RIGHT, LIGHT_X, LIGHT_Y = range(8, 12)
TOUCHING = 0.001  # a gap in metres that counts as a collision
HEAD_ON = 0.15  # the cosine above which a contact is in the robot's way
RING_COS, RING_SIN = (ROBOT_RADIUS * f(np.arange(8) * np.pi / 4).astype(np.float32) for f in (np.cos, np.sin))


def place(agents: Agents, poses: Array) -> None:
    """Before the first tick, put the one robot of each episode at its x, y and heading."""
    x, y, heading = poses[agents.firsts].T
    agents.swarms.robots[0, [at.X, at.Y, at.COS, at.SIN]] = x, y, np.cos(heading), np.sin(heading)


@stage
def read_ring(agents: Agents) -> None:
    """Fill `seen` for lone robots, with the floor's shade at eight points of the rim, counter-clockwise from ahead."""
    robot, seen, world = rows(agents.swarms.robots, 0), rows(agents.scratch, 0), agents.world
    noise, cos, sin = rows(agents.swarms.episodes, 0)[at.GROUND_NOISE], robot[at.COS], robot[at.SIN]
    for k in range(8):
        x, y = robot[at.X] + cos * RING_COS[k] - sin * RING_SIN[k], robot[at.Y] + sin * RING_COS[k] + cos * RING_SIN[k]
        shade = real(look_up(world.floor, cell(world.pixels, x, y)))
        seen[k] = shade * (1 / 255) + jitter(robot, FOR_OTHERS + 8 + k, noise)
    seen[UNDERNEATH] = real(look_up(world.floor, cell(world.pixels, robot[at.X], robot[at.Y]))) * (1 / 255)
    hand_over(agents, 0)


@stage
def touch(agents: Agents) -> None:
    """Fill `seen` for lone robots, with proximity, collisions and light. A collision is a contact in their way."""
    robot, seen = rows(agents.swarms.robots, 0), rows(agents.scratch, 0)
    for k in range(at.SENSORS):
        seen[k] = robot[at.PROXIMITY + k]
    seen[LIGHT_X], seen[LIGHT_Y] = light_direction(robot)
    seen[BUMPED_LEFT] = seen[BUMPED_RIGHT] = 0.0
    for k in range(agents.swarms.contacts[0]):
        row, cos, sin = at.CONTACTS + k * at.CONTACT_ROWS, robot[at.COS], robot[at.SIN]
        x, y = robot[row + at.NORMAL_X], robot[row + at.NORMAL_Y]
        bumped, on_left = (robot[row + at.ROOM] < TOUCHING) & (x * cos + y * sin > HEAD_ON), y * cos > x * sin
        seen[BUMPED_LEFT] = where(bumped & on_left, 1.0, seen[BUMPED_LEFT])
        seen[BUMPED_RIGHT] = where(bumped & ~on_left, 1.0, seen[BUMPED_RIGHT])
    hand_over(agents, 0)
