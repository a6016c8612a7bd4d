"""The driver for small swarms: a group is one robot, and its lanes are different episodes. Every pair is looked at."""

import numpy as np

from democho_sim import layout as at
from democho_sim.compilation import compiled, stage
from democho_sim.drivers import steps
from democho_sim.drivers.state import Batch, Setup, Swarms, new_swarms
from democho_sim.layout import World
from democho_sim.references import by_reference
from democho_sim.robot import ROBOT_RADIUS
from democho_sim.stages import light, message_cap, messages, proximity
from democho_sim.stages.maths import BITS, lowest_bit
from democho_sim.tracing import traced
from democho_sim.vectors.cpus import WIDTH
from democho_sim.vectors.primitives import (
    Array,
    Rows,
    anywhere,
    gather,
    held,
    least,
    most,
    real,
    rows,
    slot,
    where,
    word,
    words,
)

MOST_ROBOTS = 32  # a word has a bit for each


class SmallSwarms(Batch):
    """Up to WIDTH episodes."""

    def __init__(self, world: World, setup: Setup) -> None:
        super().__init__(world, setup)
        episodes, robots, _ = setup.poses.shape
        numbers = np.arange(robots).repeat(WIDTH).reshape(robots, WIDTH)
        # Spare lanes repeat the first ones.
        self.swarms = new_swarms(
            world, setup, np.arange(WIDTH) % episodes, numbers, at.MOST_NEAR_PEERS, scratch=3 * robots
        )

    def advance(self, ticks: int) -> None:
        advance(self.world, self.swarms, self.tick, ticks, self.needs)
        self.tick += ticks

    def read(self, first_row: int, count: int = 1) -> Array:
        return self.swarms.robots[:, first_row : first_row + count, : len(self.setup.seeds)].transpose(2, 0, 1)


@compiled
def advance(world: World, swarms: Swarms, first_tick: int, ticks: int, needs: int) -> None:
    _advance(by_reference(world), by_reference(swarms), first_tick, ticks, needs)


@stage
def _advance(world: World, swarms: Swarms, first_tick: int, ticks: int, needs: int) -> None:
    for tick in range(first_tick, first_tick + ticks):
        steps.act(world, swarms, tick, needs)
        sense(world, swarms, tick, needs)
        steps.decide(swarms, tick, needs)


@stage
def sense(world: World, swarms: Swarms, tick: int, needs: int) -> None:
    if needs & at.NEEDS_MESSAGES:
        if tick % messages.LINK_TICKS == 0:
            _link(world, swarms)
        if needs & at.NEEDS_NEAREST:  # with constant arguments, each call compiles to a loop without branches
            _look_at_pairs(swarms, True, True)
        else:
            _look_at_pairs(swarms, True, False)
        for i in range(len(swarms.robots)):
            if needs & at.NEEDS_CAP:
                _cap_messages(swarms, i)
            messages.receive(rows(swarms.robots, i))
    else:
        _look_at_pairs(swarms, False, False)
    if needs & at.NEEDS_LIGHT and tick % light.SHADOW_TICKS == 0:
        _cast_shadows(world, swarms.robots)
    _meet_near_peers(swarms)
    steps.sense_surroundings(world, swarms, needs)


@stage
def _look_at_pairs(swarms: Swarms, talking: bool, ranging: bool) -> None:
    """Give each robot a bit for every near peer, and if they are talking, the sum of their messages."""
    robots, episode = swarms.robots, rows(swarms.episodes, 0)
    limit, reach = messages.arrival_limit(episode), episode[at.MESSAGE_RANGE]
    for i in range(len(robots)):
        robot = rows(robots, i)
        x, y, tick_key, links = robot[at.X], robot[at.Y], words(robot)[at.TICK_KEY], words(robot)[at.LINKS]
        near, heard, sum_x, sum_y = word(0), real(0.0), real(0.0), real(0.0)
        nearest = robot[at.NEAREST_SQUARE]
        for j in range(i):
            peer = rows(robots, j)
            dx, dy = peer[at.X] - x, peer[at.Y] - y
            square = dx * dx + dy * dy
            close = square < proximity.PEER_REACH * proximity.PEER_REACH
            near = where(close, near | BITS[j], near)
            words(peer)[at.NEAR] = where(close, words(peer)[at.NEAR] | BITS[i], words(peer)[at.NEAR])
            if talking:
                linked, weight = ((links & BITS[j]) != 0) & (square < reach * reach), messages.signal_weight(square)
                got, sent = messages.arrivals(tick_key, words(peer)[at.TICK_KEY], limit)
                heard, sum_x, sum_y = messages.add(linked & got, heard, sum_x, sum_y, dx, dy, weight)
                messages.note(peer, linked & sent, dx, dy, -weight)
                if ranging:
                    nearest = where(linked & got, least(square, nearest), nearest)
                    messages.note_distance(peer, linked & sent, square)
        if ranging:
            robot[at.NEAREST_SQUARE] = nearest
        words(robot)[at.NEAR], robot[at.HEARD], robot[at.SIGNAL_X], robot[at.SIGNAL_Y] = near, heard, sum_x, sum_y


@stage
def _cap_messages(swarms: Swarms, i: int) -> None:
    robot, episode, kept = rows(swarms.robots, i), rows(swarms.episodes, 0), rows(swarms.scratch, 0)
    places = message_cap.begin(robot, episode, kept)
    if places:
        limit, reach = messages.arrival_limit(episode), episode[at.MESSAGE_RANGE]
        for j in range(len(swarms.robots)):
            low, high = (j, i) if j < i else (i, j)
            earlier, later = rows(swarms.robots, low), rows(swarms.robots, high)
            dx, dy = earlier[at.X] - later[at.X], earlier[at.Y] - later[at.Y]
            linked = ((words(later)[at.LINKS] & BITS[low]) != 0) & (dx * dx + dy * dy < reach * reach)
            got, sent = messages.arrivals(words(later)[at.TICK_KEY], words(earlier)[at.TICK_KEY], limit)
            arrived, their_key = got if j < i else sent, words(rows(swarms.robots, j))[at.TICK_KEY]
            message_cap.offer(robot, kept, places, linked & arrived, their_key, slot(j))
        message_cap.take(robot, episode, kept, places, swarms.bodies)


@stage
def _meet_near_peers(swarms: Swarms) -> None:
    """Every robot's first near peer, then every second one, and so on."""
    episode, busy, count = rows(swarms.episodes, 0), swarms.busy, 0
    for i in range(len(swarms.robots)):
        proximity.begin(rows(swarms.robots, i))
        busy[count], swarms.contacts[i] = i, 0
        count += _index_next_peer(rows(swarms.robots, i))
    for _ in range(at.MOST_NEAR_PEERS):
        remaining = 0
        for index in range(count):
            i = busy[remaining] = busy[index]
            robot = rows(swarms.robots, i)
            near = words(robot)[at.NEAR]
            words(robot)[at.NEAR] = near & (near - 1)
            contacts, peer = swarms.contacts[i], gather(swarms.bodies, held(robot, at.INDEX))
            swarms.contacts[i] = proximity.meet_peer(robot, episode, contacts, near != 0, peer)
            remaining += _index_next_peer(robot)
        count = remaining


@traced
def _index_next_peer(robot: Rows) -> bool:
    near = words(robot)[at.NEAR]
    words(robot)[at.INDEX] = slot(where(near != 0, lowest_bit(near), 0))
    return anywhere(near != 0)


@stage
def _cast_shadows(world: World, robots: Array) -> None:
    for i in range(len(robots)):
        robot = rows(robots, i)
        x, y, shaded = robot[at.X], robot[at.Y], light.wall_shadows(robot, world)
        for k in range(len(world.lights)):
            ux, uy, length = light.towards_light(robot, world.lights, k)
            for j in range(len(robots)):
                peer = rows(robots, j)
                hidden = light.casts_shadow(peer[at.X] - x, peer[at.Y] - y, ux, uy, length)
                shaded = where(hidden, shaded | (1 << k), shaded)
        words(robot)[at.SHADED] = shaded


@stage
def _link(world: World, swarms: Swarms) -> None:
    """Give each robot a bit for every earlier one that is in range and in sight."""
    robots, offsets = swarms.robots, rows(swarms.scratch, 0)
    reach = rows(swarms.episodes, 0)[at.MESSAGE_RANGE] + at.LINK_MARGIN
    squares = 2 * len(robots)
    for i in range(len(robots)):
        robot, links = rows(robots, i), word(0)
        for j in range(i):
            peer = rows(robots, j)
            dx, dy = peer[at.X] - robot[at.X], peer[at.Y] - robot[at.Y]
            ij = dx * dx + dy * dy
            offsets[2 * j], offsets[2 * j + 1], offsets[squares + j] = dx, dy, ij
            links = where(ij < reach * reach, links | BITS[j], links)
            theirs = words(peer)[at.LINKS]
            # In a thin triangle, the robot opposite the longest side stands in its way.
            for k in range(j):
                ex, ey, ik = offsets[2 * k], offsets[2 * k + 1], offsets[squares + k]
                area, jk = dx * ey - dy * ex, ij + ik - 2.0 * (dx * ex + dy * ey)
                longest = most(most(ij, ik), jk)
                blocked = where(area * area < longest * (ROBOT_RADIUS * ROBOT_RADIUS), longest, -1.0)
                links = where(blocked == ij, links & ~word(BITS[j]), links)
                links = where(blocked == ik, links & ~word(BITS[k]), links)
                theirs = where(blocked == jk, theirs & ~word(BITS[k]), theirs)
            words(peer)[at.LINKS] = theirs
        words(robot)[at.LINKS] = links & ~messages.behind_walls(robot, world.screens, offsets, 0, i)
