"""Place robots at the start of an episode."""

import math
from typing import NamedTuple

import numpy as np

from democho_sim.compilation import compiled, stage
from democho_sim.robot import ROBOT_RADIUS
from democho_sim.stages.chance import key
from democho_sim.vectors.primitives import Array

PATIENCE = 2000  # tries for one robot; over as many again, the room that it asks for shrinks to nothing
FIRST_STREAM = 2**20  # past those of the robots
BUCKETS = 64  # a side: the floor is cut into cells as wide as a robot, which share buckets


class Starts(NamedTuple):
    fixed: Array  # (robots, 3): x, y and heading, with NaN for what is drawn at random
    triangles: Array  # (triangles, 3, 2): the start region
    shares: Array  # (triangles,): the share of its area in this triangle and those before


def scatter_robots(starts: Starts, seeds: Array) -> Array:
    """Poses of shape (episodes, robots, 3), uniform over the start region and apart from each other."""
    poses = np.repeat(starts.fixed[None], len(seeds), 0)
    _scatter(starts, seeds, poses, np.empty(BUCKETS**2, np.int32), np.empty(len(starts.fixed), np.int32))
    return poses


@compiled
def _scatter(starts: Starts, seeds: Array, poses: Array, latest: Array, earlier: Array) -> None:
    for episode in range(len(seeds)):
        seed, stream = seeds[episode], FIRST_STREAM
        for bucket in range(len(latest)):
            latest[bucket] = -1
        swarm = poses[episode]
        for robot in range(len(swarm)):
            if math.isnan(swarm[robot, 2]):
                swarm[robot, 2], stream = 2 * math.pi * _uniform(seed, stream), stream + 1
            if math.isnan(swarm[robot, 0]):
                for tries in range(2 * PATIENCE + 1):
                    (x, y), stream = _point(starts, seed, stream), stream + 3
                    share = 1.0 if tries < PATIENCE else 2 - tries / PATIENCE
                    if _is_clear(swarm, latest, earlier, x, y, 2 * ROBOT_RADIUS * share):
                        break
                swarm[robot, 0], swarm[robot, 1] = x, y
                bucket = _bucket(x, y)
                earlier[robot], latest[bucket] = latest[bucket], robot


@stage
def _uniform(seed: int, stream: int) -> float:
    return key(seed, stream) * 2.0**-32


@stage
def _point(starts: Starts, seed: int, stream: int) -> tuple[float, float]:
    share, low, high = _uniform(seed, stream), 0, len(starts.shares) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if starts.shares[middle] < share else (low, middle)
    u, v, corners = _uniform(seed, stream + 1), _uniform(seed, stream + 2), starts.triangles[low]
    if u + v > 1:
        u, v = 1 - u, 1 - v
    w = 1 - u - v
    x = u * corners[0, 0] + v * corners[1, 0] + w * corners[2, 0]
    y = u * corners[0, 1] + v * corners[1, 1] + w * corners[2, 1]
    return x, y


@stage
def _bucket(x: float, y: float) -> int:
    return math.floor(y / (2 * ROBOT_RADIUS)) % BUCKETS * BUCKETS + math.floor(x / (2 * ROBOT_RADIUS)) % BUCKETS


@stage
def _is_clear(swarm: Array, latest: Array, earlier: Array, x: float, y: float, room: float) -> bool:
    for around in range(9):
        peer = latest[_bucket(x + (around % 3 - 1) * 2 * ROBOT_RADIUS, y + (around // 3 - 1) * 2 * ROBOT_RADIUS)]
        while peer >= 0:
            dx, dy = swarm[peer, 0] - x, swarm[peer, 1] - y
            if dx * dx + dy * dy < room * room:
                return False
            peer = earlier[peer]
    return True
