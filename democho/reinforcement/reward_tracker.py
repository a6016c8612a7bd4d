"""Credit the change in w·φ from one decision to the next to the robots that caused it.

A block of φ lists the robots' nearness to a landmark in descending order, so a weight belongs to a rank. Robots are
moved to their new places one at a time, and each one's reward is what its move does to the weighted list.
"""

import math
from typing import NamedTuple

import numpy as np

from democho.simulation.agents import X, Y
from democho_sim import Array
from democho_sim.compilation import stage


class RewardTracker(NamedTuple):
    """The last block is the nearest peer. The others are fields over the arena."""

    fields: Array  # (columns, rows, blocks − 1): nearness on a square lattice
    lattice: Array  # its left, its bottom and its points per metre
    weights: Array  # (blocks, robots), by rank
    decay: float  # of the nearness to a peer, per metre
    lone: float  # the distance to the nearest peer when there is none
    ranked: Array  # (episodes, blocks, robots): nearness, in descending order
    holders: Array  # the same shape: the robot at each rank
    ranks: Array  # and the rank of each robot
    places: Array  # (episodes, robots, 3): x and y, and the length of the step there
    peers: Array  # (episodes, 2, robots): each robot's nearest, and the robots from left to right
    rewards: Array  # (agents,): what `assign_rewards` last gave


def new_tracker(
    fields: Array, lattice: Array, weights: Array, decay: float, lone: float, episodes: int
) -> RewardTracker:
    """Its first rewards only set the starting point, and mean nothing."""
    blocks, robots = weights.shape
    holders, ranks, peers = (np.tile(np.arange(robots, dtype=np.int32), (episodes, k, 1)) for k in (blocks, blocks, 2))
    ranked, places = np.zeros(holders.shape, np.float32), np.zeros((episodes, robots, 3), np.float32)
    rewards = np.zeros(episodes * robots, np.float32)
    return RewardTracker(fields, lattice, weights, decay, lone, ranked, holders, ranks, places, peers, rewards)


def state_of(tracker: RewardTracker) -> tuple[Array, ...]:
    return tracker.ranked, tracker.holders, tracker.ranks, tracker.places, tracker.peers


@stage
def assign_rewards(tracker: RewardTracker, seen: Array) -> None:
    episodes, _, robots = tracker.ranked.shape
    for episode in range(episodes):
        places, first = tracker.places[episode], episode * robots
        for robot in range(robots):
            x, y = seen[first + robot, X], seen[first + robot, Y]
            dx, dy = x - places[robot, 0], y - places[robot, 1]
            places[robot, 0], places[robot, 1], places[robot, 2] = x, y, math.sqrt(dx * dx + dy * dy)
            moved = dx != 0 or dy != 0
            tracker.rewards[first + robot] = _reward_for_fields(tracker, episode, robot, x, y) if moved else 0.0
        _reward_for_peers(tracker, episode)


@stage
def _reward_for_fields(tracker: RewardTracker, episode: int, robot: int, x: float, y: float) -> float:
    fields, lattice, one = tracker.fields, tracker.lattice, np.float32(1)
    u, v = (x - lattice[0]) * lattice[2], (y - lattice[1]) * lattice[2]
    i, j = min(max(int(u), 0), fields.shape[0] - 2), min(max(int(v), 0), fields.shape[1] - 2)
    u, v, total = u - np.float32(i), v - np.float32(j), 0.0
    for block in range(fields.shape[2]):
        left = fields[i, j, block] * (one - v) + fields[i, j + 1, block] * v
        right = fields[i + 1, j, block] * (one - v) + fields[i + 1, j + 1, block] * v
        total += _rerank(tracker, episode, block, robot, left + (right - left) * u)
    return total


@stage
def _rerank(tracker: RewardTracker, episode: int, block: int, robot: int, value: float) -> float:
    """Give a robot a new value in a block. Returns the change in the block's weighted sum."""
    ranked, holders, ranks = (
        tracker.ranked[episode, block],
        tracker.holders[episode, block],
        tracker.ranks[episode, block],
    )
    weights, rank, change = tracker.weights[block], np.intp(ranks[robot]), np.float32(0)
    while True:
        if rank > 0 and ranked[rank - 1] < value:
            other = rank - 1
        elif rank < len(ranked) - 1 and ranked[rank + 1] > value:
            other = rank + 1
        else:
            break
        change += weights[rank] * (ranked[other] - ranked[rank])
        ranked[rank], holders[rank], ranks[holders[other]] = ranked[other], holders[other], rank
        rank = other
    change += weights[rank] * (value - ranked[rank])
    ranked[rank], holders[rank], ranks[robot] = value, robot, rank
    return change


@stage
def _reward_for_peers(tracker: RewardTracker, episode: int) -> None:
    """Two robots make the gap between them, so they share its change by how far each has moved."""
    places, nearest, order = tracker.places[episode], tracker.peers[episode, 0], tracker.peers[episode, 1]
    block, first = len(tracker.weights) - 1, episode * len(places)
    _sort_by_x(places, order)
    for k in range(len(order)):
        robot = order[k]
        peer, square = _nearest(places, order, k, np.float32(tracker.lone**2))
        value = math.exp(np.float32(-tracker.decay) * math.sqrt(square))
        closer = value > tracker.ranked[episode, block, tracker.ranks[episode, block, robot]]
        other, nearest[robot] = peer if closer else nearest[robot], peer
        change = _rerank(tracker, episode, block, robot, value)
        own = change * places[robot, 2] / (places[robot, 2] + places[other, 2] + np.float32(1e-12))
        tracker.rewards[first + robot] += own
        tracker.rewards[first + other] += change - own


@stage
def _sort_by_x(places: Array, order: Array) -> None:
    """By insertion, as little has changed."""
    for k in range(1, len(order)):
        robot, slot = order[k], k
        while slot > 0 and places[order[slot - 1], 0] > places[robot, 0]:
            order[slot], slot = order[slot - 1], slot - 1
        order[slot] = robot


@stage
def _nearest(places: Array, order: Array, k: int, best: np.float32) -> tuple[int, np.float32]:
    """The peer of the k-th robot from the left, and its squared distance if that is below `best`."""
    found = order[k]
    x, y = places[found, 0], places[found, 1]
    for way in (-1, 1):
        slot = k + way
        while 0 <= slot < len(order):
            peer = order[slot]
            dx, dy = places[peer, 0] - x, places[peer, 1] - y
            if dx * dx >= best:
                break
            square = dx * dx + dy * dy
            found, best, slot = peer if square < best else found, min(square, best), slot + way
    return found, best
