"""The part of a simulation that changes."""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from democho_sim import layout as at
from democho_sim.compilation import compiled, stage
from democho_sim.layout import World, aligned
from democho_sim.stages.chance import key
from democho_sim.stages.decision import begin_deciding
from democho_sim.stages.machines import Tables
from democho_sim.vectors.primitives import Array


class Swarms(NamedTuple):
    """Robots in groups that share a vector. A driver decides which robots those are."""

    robots: Array  # (groups, rows, lanes)
    episodes: Array  # (1, EPISODE_ROWS, lanes): the settings of each lane's episode
    bodies: Array  # (groups × lanes, 4): what `move` returned
    contacts: Array  # (groups,) int32: how many contacts sensing noted
    scratch: Array  # (1, rows, lanes)
    busy: Array  # (groups,) int32: room to list the groups that have more to do
    tables: Tables


class Setup(NamedTuple):
    """How some episodes begin."""

    seeds: Array  # (episodes,) uint32
    poses: Array  # (episodes, robots, 3): x, y, heading
    episodes: Array  # (episodes, EPISODE_ROWS)
    tables: Tables
    needs: Array  # (episodes,) int64: NEEDS_ flags


class Batch(ABC):
    """Episodes that advance together. Each driver has its kind."""

    def __init__(self, world: World, setup: Setup) -> None:
        self.world, self.setup, self.tick = world, setup, 0
        self.needs = int(np.bitwise_or.reduce(setup.needs))  # episodes that share a vector share their sensors

    @abstractmethod
    def advance(self, ticks: int) -> None: ...

    @abstractmethod
    def read(self, first_row: int, count: int = 1) -> Array:
        """Rows of every robot, with shape (episodes, robots, count). It may change with the next `advance`."""


def new_swarms(world: World, setup: Setup, episodes: Array, numbers: Array, peer_contacts: int, scratch: int) -> Swarms:
    """Lane l of group g is robot `numbers[g, l]` of episode `episodes[l]`."""
    groups, lanes = numbers.shape
    # An odd length spreads the robots over the cache's sets.
    robots = aligned(groups, robot_rows(world, peer_contacts) | 1, lanes)
    settings = aligned(1, at.EPISODE_ROWS, lanes)
    settings[0] = setup.episodes[episodes].T
    place_robots(robots, robots.view(np.uint32), setup, episodes, numbers)
    contacts, busy = np.zeros((2, groups), np.int32)
    return Swarms(
        robots, settings, aligned(groups * lanes, 4), contacts, aligned(1, scratch, lanes), busy, setup.tables
    )


def robot_rows(world: World, peer_contacts: int) -> int:
    return at.CONTACTS + at.CONTACT_ROWS * (peer_contacts + world.walls.longest)


@compiled
def place_robots(reals: Array, words: Array, setup: Setup, episodes: Array, numbers: Array) -> None:
    """Fill in zeroed robots, given as an array of reals and as the same memory in words."""
    for group in range(len(reals)):
        for lane, episode in enumerate(episodes):
            place(reals[group, :, lane], words[group, :, lane], setup, episode, numbers[group, lane])


@stage
def place(reals: Any, words: Any, setup: Setup, episode: int, number: int) -> None:
    """One robot's rows, as reals and as words."""
    pose, machine = setup.poses[episode, number], int(setup.episodes[episode, at.MACHINE])
    reals[at.X], reals[at.Y], reals[at.COS], reals[at.SIN] = pose[0], pose[1], math.cos(pose[2]), math.sin(pose[2])
    begin_deciding(reals, setup.tables, machine)
    words[at.KEY], words[at.NUMBER] = key(setup.seeds[episode], number), number
