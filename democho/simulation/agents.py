"""Advance a batch, read its robots and command them, from compiled code. Policies, learners and lessons do so.

They see one row for each agent, which is robot r of episode e at index e × robots + r, whichever driver runs it.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from democho.controller import percepts
from democho_sim import (
    FOR_OTHERS,
    WIDTH,
    Array,
    Batch,
    Rows,
    inverse_sqrt,
    least,
    light_direction,
    most,
    normal,
    obstacles,
    real,
    rows,
    run_tick,
    uniform,
)
from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.layout import aligned
from democho_sim.robot import TOP_SPEED

# Columns of `Agents.seen`. The first twelve are for percepts.
# Then come the pose, a uniform draw and two normal ones.
X, Y, COS, SIN, UNIFORM, NORMAL = range(12, 18)
COLUMNS = NORMAL + 2
# Between decisions, only the sensors that a behaviour or a memory depends on.
BETWEEN_DECISIONS = at.NEEDS_LIGHT | at.NEEDS_MESSAGES | at.NEEDS_REGION | at.NEEDS_TRAITS


class Agents(NamedTuple):
    """The robots of a CPU batch, in a form that compiled code can take."""

    world: Any
    swarms: Any
    search: Any  # of the driver for a large swarm, else None
    needs: int
    by_wheels: bool  # or else by behaviours
    clock: Array  # (1,): ticks so far
    words: Array  # the robots' memory as uint32
    firsts: Array  # (lanes,): the first agent of each lane's episode
    scratch: Array  # (1, COLUMNS, lanes)
    seen: Array  # (agents, COLUMNS)
    wheels: Array  # (agents, 2), as shares of the top speed


def agents_of(batch: Any, *, by_wheels: bool) -> Agents:
    episodes, robots, _ = batch.setup.poses.shape
    return Agents(
        world=batch.world,
        swarms=batch.swarms,
        search=getattr(batch, "search", None),
        needs=batch.needs,
        by_wheels=by_wheels,
        clock=np.zeros(1, np.int64),
        words=batch.swarms.robots.view(np.uint32),
        firsts=np.arange(WIDTH) % episodes * robots,
        scratch=aligned(1, COLUMNS, WIDTH),
        seen=np.zeros((episodes * robots, COLUMNS), np.float32),
        wheels=np.zeros((episodes * robots, 2), np.float32),
    )


def readings(batch: Batch) -> Array:
    """Shape (episodes, robots, 22): 8 of proximity, 8 of light, 3 of ground, messages heard and the vector to peers."""
    parts = (at.PROXIMITY, at.SENSORS), (at.LIGHT, at.SENSORS), (at.GROUND, 3), (at.HEARD, 1), (at.PEERS_X, 2)
    return np.concatenate([batch.read(*part) for part in parts], axis=2)


def ticks_in_region(batch: Batch) -> Array:
    """For each robot. In foraging, it is the items that the robot has delivered."""
    return np.floor(batch.read(at.TICKS_IN_REGION)[..., 0])


def state_of(agents: Agents) -> Iterator[Array]:
    """Every array that a tick may change."""
    return _arrays((agents.swarms, agents.search, agents.clock))


def _arrays(value: object) -> Iterator[Array]:
    if isinstance(value, np.ndarray):
        yield value
    for part in value if isinstance(value, tuple) else ():
        yield from _arrays(part)


@stage
def advance(agents: Agents, period: int, end: int) -> bool:
    """Run to the next decision, or to the tick `end` if that is sooner. Returns whether a decision is due.

    Robots decide in their first tick, which is when they first sense, and every `period` ticks from then.
    """
    due = False
    while agents.clock[0] < end and not due:
        tick = agents.clock[0]
        due = tick % period == 0
        if agents.by_wheels:
            _set_wheels(agents)
        needs = agents.needs if due or tick + 1 == end else agents.needs & BETWEEN_DECISIONS
        run_tick(agents.world, agents.swarms, agents.search, tick, needs)
        agents.clock[0] += 1
    return due


@stage
def _agent(agents: Agents, group: int, lane: int) -> int:
    return agents.firsts[lane] + agents.words[group, at.NUMBER, lane]


@stage
def _set_wheels(agents: Agents) -> None:
    robots = agents.swarms.robots
    for group in range(len(robots)):
        for lane in range(WIDTH):
            agent = np.uintp(_agent(agents, group, lane))
            robots[group, at.LEFT_WHEEL, lane] = agents.wheels[agent, 0] * np.float32(TOP_SPEED)
            robots[group, at.RIGHT_WHEEL, lane] = agents.wheels[agent, 1] * np.float32(TOP_SPEED)


@stage
def behave(agents: Agents, choices: Array) -> None:
    """Give each agent a behaviour of the repertoire. As after a transition, it acts from the next tick."""
    robots, gains = agents.swarms.robots, agents.swarms.tables.behaviours
    for group in range(len(robots)):
        for lane in range(WIDTH):
            choice = choices[_agent(agents, group, lane)]
            if robots[group, at.STATE, lane] != choice:
                robots[group, at.STATE, lane], robots[group, at.TURN, lane] = choice, 0.0
                for k in range(4):
                    robots[group, at.LIGHT_GAIN + k, lane] = gains[choice, k]


@stage
def observe(agents: Agents) -> None:
    """Fill `seen` with each agent's percepts, pose and draws."""
    for group in range(len(agents.swarms.robots)):
        _perceive(rows(agents.swarms.robots, group), rows(agents.scratch, 0))
        hand_over(agents, group)


@stage
def _perceive(robot: Rows, seen: Rows) -> None:
    seen[percepts.OBSTACLE_X], seen[percepts.OBSTACLE_Y] = obstacles(robot)
    seen[percepts.LIGHT_X], seen[percepts.LIGHT_Y] = light_direction(robot)
    brightest = robot[at.LIGHT]
    for k in range(1, at.SENSORS):
        brightest = most(brightest, robot[at.LIGHT + k])
    shade = (robot[at.GROUND] + robot[at.GROUND + 1] + robot[at.GROUND + 2]) * (2 / 3) - 1.0
    seen[percepts.BRIGHTNESS], seen[percepts.BLACK], seen[percepts.WHITE] = (
        brightest,
        most(-shade, 0.0),
        most(shade, 0.0),
    )
    seen[percepts.CROWD] = least(robot[at.HEARD] * (1 / percepts.FULL_CROWD), 1.0)
    x, y = robot[at.PEERS_X], robot[at.PEERS_Y]
    scale = least(inverse_sqrt(x * x + y * y + 1e-12), real(percepts.PEER_SCALE))
    seen[percepts.PEERS_X], seen[percepts.PEERS_Y] = x * scale, y * scale


@stage
def hand_over(agents: Agents, group: int) -> None:
    """Add the pose and the draws to a group's percepts, and give each of its agents their row."""
    robot, seen = rows(agents.swarms.robots, group), rows(agents.scratch, 0)
    seen[X], seen[Y], seen[COS], seen[SIN] = robot[at.X], robot[at.Y], robot[at.COS], robot[at.SIN]
    seen[UNIFORM] = uniform(robot, FOR_OTHERS)
    seen[NORMAL], seen[NORMAL + 1] = normal(robot, FOR_OTHERS + 1, 1.0), normal(robot, FOR_OTHERS + 4, 1.0)
    for lane in range(WIDTH - 1, -1, -1):  # spare lanes come last, and repeat earlier ones
        agent = np.uintp(_agent(agents, group, lane))
        for column in range(COLUMNS):
            agents.seen[agent, column] = agents.scratch[0, column, lane]
