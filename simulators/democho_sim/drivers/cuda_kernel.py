"""The stages on a GPU: a thread is one robot, and a block holds whole episodes. Every pair is looked at."""

from typing import NamedTuple

import numpy as np

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.drivers.cuda_device import cuda, kernel
from democho_sim.drivers.state import Setup, place
from democho_sim.layout import EPISODE_ROWS, World
from democho_sim.stages import decision, faults, ground, light, message_cap, messages, proximity
from democho_sim.stages.body import count_time_in_region, drive, move
from democho_sim.stages.chance import begin_draws
from democho_sim.stages.maths import lowest_bit
from democho_sim.vectors.primitives import (
    Array,
    Real,
    Rows,
    Word,
    anywhere,
    gather,
    in_memory,
    in_registers,
    real,
    rows,
    scatter,
    where,
    word,
    words,
    write_back,
)

BLOCK = at.MOST_GPU_ROBOTS  # the most threads in a block
# A thread's rows: a robot's, then a bit for each peer that is linked to it, then its number of contacts.
LINK_WORDS = at.CONTACTS + at.CONTACT_ROWS * (at.MOST_NEAR_PEERS + at.MOST_GPU_EDGES)
CONTACT_COUNT = LINK_WORDS + BLOCK // 32
ROWS = CONTACT_COUNT + 1
TICK_KEYS, SHARED = 4 * BLOCK, 5 * BLOCK  # a block shares what `move` returned to each thread, then each one's tick key


class Peers(NamedTuple):
    """What a thread can see of its block."""

    shared: Array
    first: int  # the threads of its episode, from `first` up to `end`
    end: int
    own: int


@kernel
def advance(world: World, setup: Setup, kept: Array, first_tick: int, ticks: int) -> None:
    """`kept` has the shape (ROWS, threads), and holds the robots from one launch to the next."""
    shared = cuda.shared.array((1, SHARED, 1), np.float32)
    memory, offsets = cuda.local.array((1, ROWS, 1), np.float32), cuda.local.array((1, 64, 1), np.float32)
    settings = cuda.local.array((1, EPISODE_ROWS, 1), np.float32)
    episodes, count, _ = setup.poses.shape
    thread = cuda.threadIdx.x
    index = cuda.blockIdx.x * cuda.blockDim.x + thread
    number = index // count % episodes  # spare threads repeat the first episodes
    first = thread - thread % count
    peers = Peers(shared, first, first + count, thread)
    for row in range(EPISODE_ROWS):
        settings[0, row, 0] = setup.episodes[number, row]
    for row in range(ROWS):
        memory[0, row, 0] = kept[row, index] if first_tick else np.float32(0)
    if not first_tick:
        place(rows(memory, 0), words(rows(memory, 0)), setup, number, thread % count)
    robot, episode, needs = in_registers(rows(memory, 0)), rows(settings, 0), setup.needs[number]
    contacts = int(memory[0, CONTACT_COUNT, 0])
    for tick in range(first_tick, first_tick + ticks):
        if needs & at.NEEDS_FAULTS:
            faults.weaken(robot, episode, tick)
        begin_draws(robot, tick)
        drive(robot, episode)
        body = move(robot, episode, contacts)
        cuda.syncthreads()
        scatter(shared, thread, body)
        words(rows(shared, 0))[TICK_KEYS + thread] = words(robot)[at.TICK_KEY]
        cuda.syncthreads()
        contacts = _sense(world, robot, episode, peers, rows(offsets, 0), tick, needs)
        decision.decide(robot, episode, setup.tables, tick, needs)
    write_back(robot)
    memory[0, CONTACT_COUNT, 0] = contacts
    for row in range(ROWS):
        kept[row, index] = memory[0, row, 0]


@stage
def _sense(world: World, robot: Rows, episode: Rows, peers: Peers, offsets: Rows, tick: int, needs: int) -> int:
    if needs & at.NEEDS_REGION:
        count_time_in_region(robot, world)
    if needs & at.NEEDS_MESSAGES:
        if tick % messages.LINK_TICKS == 0:
            _link(world, robot, episode, peers, offsets)
        _hear(robot, episode, peers, needs)
        if needs & at.NEEDS_CAP:
            _cap_messages(robot, episode, peers, offsets)
        messages.receive(robot)
    if needs & at.NEEDS_LIGHT:
        if tick % light.SHADOW_TICKS == 0:
            _cast_shadows(world, robot, peers)
        if needs & at.NEEDS_EVERY_READING or anywhere(robot[at.LIGHT_GAIN] != 0.0):
            light.sense_light(robot, episode, world.lights)
    if needs & at.NEEDS_GROUND:
        ground.sense_ground(robot, episode, world)
    proximity.begin(robot)
    contacts = _meet_walls(world, robot, episode, _meet_near_peers(robot, episode, peers))
    proximity.finish(robot, episode)
    return contacts


# Loops over peers are `while` loops, as Numba's `range` of a variable length takes a GPU longer than their bodies do.


@stage
def _offset(robot: Rows, peers: Peers, thread: int | Word) -> tuple[Real, Real]:
    x, y, _, _ = gather(peers.shared, word(thread))
    return x - robot[at.X], y - robot[at.Y]


@stage
def _within(robot: Rows, peers: Peers, first: int, reach: Real) -> Word:
    """A bit for each of the 32 peers from `first` that is within reach. Threads then work on their own bits at once."""
    found, peer, own = word(0), word(min(first + 32, peers.end)), peers.own - first
    while anywhere(peer != first):
        peer -= 1
        dx, dy = _offset(robot, peers, peer)
        found = where(dx * dx + dy * dy < reach * reach, found + found + 1, found + found)
    return found & ~word(1 << own) if 0 <= own < 32 else found


@stage
def _meet_near_peers(robot: Rows, episode: Rows, peers: Peers) -> int:
    contacts, met, first = 0, 0, peers.first
    while first < peers.end:
        near = _within(robot, peers, first, real(proximity.PEER_REACH))
        while anywhere(near != 0) and met < at.MOST_NEAR_PEERS:
            peer = gather(peers.shared, lowest_bit(near) + first)
            contacts = proximity.meet_peer(robot, episode, contacts, near != 0, peer)
            near, met = near & (near - 1), met + 1
        first += 32
    return contacts


@stage
def _meet_walls(world: World, robot: Rows, episode: Rows, contacts: int) -> int:
    proximity.index_walls(robot, world.walls)
    more, edge = proximity.find_walls(robot, world.walls), real(0.0)
    while more:
        contacts, more = proximity.meet_wall(robot, episode, contacts, world.walls, edge)
        edge += 1.0
    return contacts


@stage
def _link(world: World, robot: Rows, episode: Rows, peers: Peers, offsets: Rows) -> None:
    for group, first in enumerate(range(peers.first, peers.end, 32)):
        count = min(32, peers.end - first)
        for k in range(count):
            offsets[2 * k], offsets[2 * k + 1] = _offset(robot, peers, first + k)
        links = _within(robot, peers, first, episode[at.MESSAGE_RANGE] + at.LINK_MARGIN)
        links = untested = links & ~messages.behind_walls(robot, world.screens, offsets, 0, count)
        while anywhere(untested != 0):
            x, y = _offset(robot, peers, lowest_bit(untested) + first)
            line, rest, other = messages.line_to(x, y), untested & (untested - 1), word(peers.first)
            while anywhere(other != peers.end):
                dx, dy = _offset(robot, peers, other)
                links = where(messages.clearance(line, dx, dy) < 1.0, links & ~(untested ^ rest), links)
                other += 1
            untested = rest
        words(in_memory(robot))[LINK_WORDS + group] = links


@stage
def _tick_key(peers: Peers, thread: int) -> Word:
    return words(rows(peers.shared, 0))[TICK_KEYS + thread]


@stage
def _arrivals(robot: Rows, episode: Rows, peers: Peers, first: int) -> Word:
    """A bit for each of the 32 peers from `first` that is linked, and whose message is not lost."""
    limit, tick_key = messages.arrival_limit(episode), words(robot)[at.TICK_KEY]
    arrived, peer = word(0), min(first + 32, peers.end)
    while peer != first:
        peer -= 1
        theirs = _tick_key(peers, peer)
        as_later, as_earlier = (
            messages.arrivals(tick_key, theirs, limit)[0],
            messages.arrivals(theirs, tick_key, limit)[1],
        )
        is_later = word(peer) < peers.own
        arrived = where(as_later & is_later | as_earlier & ~is_later, arrived + arrived + 1, arrived + arrived)
    return arrived & words(in_memory(robot))[LINK_WORDS + ((first - peers.first) >> 5)]


@stage
def _hear(robot: Rows, episode: Rows, peers: Peers, needs: int) -> None:
    robot[at.HEARD] = robot[at.SIGNAL_X] = robot[at.SIGNAL_Y] = 0.0
    reach, first = episode[at.MESSAGE_RANGE], peers.first
    while first < peers.end:
        arrived = _arrivals(robot, episode, peers, first)
        while anywhere(arrived != 0):
            dx, dy = _offset(robot, peers, lowest_bit(arrived) + first)
            square, arrived = dx * dx + dy * dy, arrived & (arrived - 1)
            messages.note(robot, square < reach * reach, dx, dy, messages.signal_weight(square))
            if needs & at.NEEDS_NEAREST:
                messages.note_distance(robot, square < reach * reach, square)
        first += 32


@stage
def _cap_messages(robot: Rows, episode: Rows, peers: Peers, kept: Rows) -> None:
    places = message_cap.begin(robot, episode, kept)
    if places:
        reach = episode[at.MESSAGE_RANGE]
        for first in range(peers.first, peers.end, 32):
            arrived = _arrivals(robot, episode, peers, first) & _within(robot, peers, first, reach)
            for k in range(min(32, peers.end - first)):
                sender = first + k
                message_cap.offer(robot, kept, places, (arrived >> k & 1) != 0, _tick_key(peers, sender), word(sender))
        message_cap.take(robot, episode, kept, places, peers.shared)


@stage
def _cast_shadows(world: World, robot: Rows, peers: Peers) -> None:
    shaded = light.wall_shadows(robot, world)
    for k in range(len(world.lights)):
        (ux, uy, length), peer = light.towards_light(robot, world.lights, k), word(peers.first)
        while anywhere(peer != peers.end):
            dx, dy = _offset(robot, peers, peer)
            shaded = where(light.casts_shadow(dx, dy, ux, uy, length), shaded | (1 << k), shaded)
            peer += 1
    words(robot)[at.SHADED] = shaded
