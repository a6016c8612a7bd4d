"""All that the learners know of the simulator: how to advance a batch, read its robots and command them.

Learners see one row for each agent, which is robot r of episode e at index e × robots + r, whichever driver runs it.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from democho.controller import StateMachine
from democho.reinforcement import percepts
from democho.simulation import Simulator
from democho_sim import (
    FOR_OTHERS,
    TOP_SPEED,
    WIDTH,
    Array,
    Batch,
    Real,
    Rows,
    bell,
    cell,
    inverse_sqrt,
    jitter,
    least,
    look_up,
    most,
    real,
    rows,
    uniform,
    where,
)
from democho_sim import layout as at
from democho_sim.compilation import compiled, stage
from democho_sim.drivers import large_swarm, small_swarms
from democho_sim.layout import aligned
from democho_sim.stages import chocolate

__all__ = ["TOP_SPEED", "WIDTH", "Array", "Batch", "Real", "aligned", "compiled", "rows", "stage"]

# Columns of `Rig.seen`. The first twelve are the percepts, or else a lesson's eight sensors and then these:
UNDERNEATH = 8
BUMPED_LEFT, BUMPED_RIGHT, LIGHT_X, LIGHT_Y = range(8, 12)
# The pose, a uniform draw and two normal ones.
X, Y, COS, SIN, UNIFORM, NORMAL = range(12, 18)
COLUMNS = NORMAL + 2
TOUCHING = 0.001  # metres
HEAD_ON = 0.15  # the cosine above which a contact is in the robot's way
RING_COS, RING_SIN = (at.RADIUS * f(np.arange(8) * np.pi / 4).astype(np.float32) for f in (np.cos, np.sin))
# Between decisions, only the sensors that a behaviour or a memory depends on.
BETWEEN_DECISIONS = at.NEEDS_LIGHT | at.NEEDS_MESSAGES | at.NEEDS_REGION


class Rig(NamedTuple):
    """A batch, as compiled code can take it."""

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


def start(simulator: Simulator, seeds: Sequence[int] | Array, **options: Any) -> Batch:
    """A batch of robots that know every behaviour, and leave none unless they are told to."""
    return simulator.start([StateMachine(percepts.REPERTOIRE)] * len(seeds), seeds, needs=at.NEEDS_SENSORS, **options)


def rig_of(batch: Any, *, by_wheels: bool) -> Rig:
    episodes, robots, _ = batch.setup.poses.shape
    return Rig(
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


class Steered(Batch):
    """A batch that `run_until(tick)` advances, with a learned policy in the loop."""

    def __init__(self, batch: Batch, run_until: Callable[[int], None]) -> None:
        super().__init__(batch.world, batch.setup)
        self._batch, self._run_until = batch, run_until

    def advance(self, ticks: int) -> None:
        self.tick += ticks
        self._run_until(self.tick)

    def read(self, first_row: int, count: int = 1) -> Array:
        return self._batch.read(first_row, count)


def readings(batch: Batch) -> Array:
    """Shape (episodes, robots, 22): 8 of proximity, 8 of light, 3 of ground, messages heard and the vector to peers."""
    parts = (at.PROXIMITY, at.SENSORS), (at.LIGHT, at.SENSORS), (at.GROUND, 3), (at.HEARD, 1), (at.PEERS_X, 2)
    return np.concatenate([batch.read(*part) for part in parts], axis=2)


def ticks_in_region(batch: Batch) -> Array:
    return batch.read(at.TICKS_IN_REGION)[..., 0].copy()


def place(rig: Rig, poses: Array) -> None:
    """Before the first tick, put the one robot of each episode at its x, y and heading."""
    x, y, heading = poses[rig.firsts].T
    rig.swarms.robots[0, [at.X, at.Y, at.COS, at.SIN]] = x, y, np.cos(heading), np.sin(heading)


def state_of(rig: Rig) -> Iterator[Array]:
    """Every array that a tick may change."""
    return _arrays((rig.swarms, rig.search, rig.clock))


def _arrays(value: object) -> Iterator[Array]:
    if isinstance(value, np.ndarray):
        yield value
    for part in value if isinstance(value, tuple) else ():
        yield from _arrays(part)


@stage
def advance(rig: Rig, period: int, end: int) -> bool:
    """Run to the next decision, or to the tick `end` if that is sooner. Returns whether a decision is due.

    Robots decide in their first tick, which is when they first sense, and every `period` ticks from then.
    """
    due = False
    while rig.clock[0] < end and not due:
        tick = rig.clock[0]
        due = tick % period == 0
        if rig.by_wheels:
            _set_wheels(rig)
        needs = rig.needs if due or tick + 1 == end else rig.needs & BETWEEN_DECISIONS
        _tick(rig.world, rig.swarms, rig.search, tick, needs)
        rig.clock[0] += 1
    return due


@stage
def _tick(world: Any, swarms: Any, search: Any, tick: int, needs: int) -> None:
    one: Any = np.int64(1)  # for a literal, Numba would compile the simulator a second time
    if search is None:
        small_swarms.advance(world, swarms, tick, one, needs)
    else:
        large_swarm.advance(world, swarms, search, tick, one, needs)


@stage
def _agent(rig: Rig, group: int, lane: int) -> int:
    return rig.firsts[lane] + rig.words[group, at.NUMBER, lane]


@stage
def _set_wheels(rig: Rig) -> None:
    robots = rig.swarms.robots
    for group in range(len(robots)):
        for lane in range(WIDTH):
            agent = np.uintp(_agent(rig, group, lane))
            robots[group, at.LEFT_WHEEL, lane] = rig.wheels[agent, 0] * np.float32(TOP_SPEED)
            robots[group, at.RIGHT_WHEEL, lane] = rig.wheels[agent, 1] * np.float32(TOP_SPEED)


@stage
def behave(rig: Rig, choices: Array) -> None:
    """Give each agent a behaviour of the repertoire. As after a transition, it acts from the next tick."""
    robots, gains = rig.swarms.robots, rig.swarms.tables.behaviours
    for group in range(len(robots)):
        for lane in range(WIDTH):
            choice = choices[_agent(rig, group, lane)]
            if robots[group, at.STATE, lane] != choice:
                robots[group, at.STATE, lane], robots[group, at.TURN, lane] = choice, 0.0
                for k in range(4):
                    robots[group, at.LIGHT_GAIN + k, lane] = gains[choice, k]


@stage
def observe(rig: Rig) -> None:
    """Fill `seen`."""
    for group in range(len(rig.swarms.robots)):
        _perceive(rows(rig.swarms.robots, group), rows(rig.scratch, 0))
        _hand_over(rig, group)


@stage
def read_ring(rig: Rig) -> None:
    """Fill `seen` for lone robots, with the floor's shade at eight points of the rim, counter-clockwise from ahead."""
    robot, seen, world = rows(rig.swarms.robots, 0), rows(rig.scratch, 0), rig.world
    noise, cos, sin = rows(rig.swarms.episodes, 0)[at.GROUND_NOISE], robot[at.COS], robot[at.SIN]
    for k in range(8):
        x, y = robot[at.X] + cos * RING_COS[k] - sin * RING_SIN[k], robot[at.Y] + sin * RING_COS[k] + cos * RING_SIN[k]
        shade = real(look_up(world.floor, cell(world.pixels, x, y)))
        seen[k] = shade * (1 / 255) + jitter(robot, FOR_OTHERS + 8 + k, noise)
    seen[UNDERNEATH] = real(look_up(world.floor, cell(world.pixels, robot[at.X], robot[at.Y]))) * (1 / 255)
    _hand_over(rig, 0)


@stage
def touch(rig: Rig) -> None:
    """Fill `seen` for lone robots, with proximity, collisions and light. A collision is a contact in their way."""
    robot, seen = rows(rig.swarms.robots, 0), rows(rig.scratch, 0)
    for k in range(at.SENSORS):
        seen[k] = robot[at.PROXIMITY + k]
    seen[LIGHT_X], seen[LIGHT_Y] = chocolate.light_direction(robot)
    seen[BUMPED_LEFT] = seen[BUMPED_RIGHT] = 0.0
    for k in range(rig.swarms.contacts[0]):
        row, cos, sin = at.CONTACTS + k * at.CONTACT_ROWS, robot[at.COS], robot[at.SIN]
        x, y = robot[row + at.NORMAL_X], robot[row + at.NORMAL_Y]
        bumped, on_left = (robot[row + at.ROOM] < TOUCHING) & (x * cos + y * sin > HEAD_ON), y * cos > x * sin
        seen[BUMPED_LEFT] = where(bumped & on_left, 1.0, seen[BUMPED_LEFT])
        seen[BUMPED_RIGHT] = where(bumped & ~on_left, 1.0, seen[BUMPED_RIGHT])
    _hand_over(rig, 0)


@stage
def _perceive(robot: Rows, seen: Rows) -> None:
    seen[percepts.OBSTACLE_X], seen[percepts.OBSTACLE_Y] = chocolate.obstacles(robot)
    seen[percepts.LIGHT_X], seen[percepts.LIGHT_Y] = chocolate.light_direction(robot)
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
def _hand_over(rig: Rig, group: int) -> None:
    """Add the pose and the draws to a group's percepts, and give each of its agents their row."""
    robot, seen = rows(rig.swarms.robots, group), rows(rig.scratch, 0)
    seen[X], seen[Y], seen[COS], seen[SIN] = robot[at.X], robot[at.Y], robot[at.COS], robot[at.SIN]
    seen[UNIFORM] = uniform(robot, FOR_OTHERS)
    seen[NORMAL], seen[NORMAL + 1] = bell(robot, FOR_OTHERS + 1, 1.0), bell(robot, FOR_OTHERS + 4, 1.0)
    for lane in range(WIDTH - 1, -1, -1):  # spare lanes come last, and repeat earlier ones
        agent = np.uintp(_agent(rig, group, lane))
        for column in range(COLUMNS):
            rig.seen[agent, column] = rig.scratch[0, column, lane]
