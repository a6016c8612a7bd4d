"""The driver for a large swarm: one episode, in which a group is robots that are close together."""

from typing import NamedTuple

import numpy as np

from democho_sim import layout as at
from democho_sim.compilation import compiled, stage
from democho_sim.drivers import neighbours, steps
from democho_sim.drivers.sorting import Sorting, in_memory_of, new_sorting, sort_robots
from democho_sim.drivers.state import Batch, Setup, Swarms, new_swarms
from democho_sim.layout import World, aligned
from democho_sim.references import by_reference
from democho_sim.robot import ROBOT_RADIUS, TICK, TOP_SPEED
from democho_sim.stages import light, message_cap, messages, proximity
from democho_sim.stages.chance import FOR_MESSAGES, MULTIPLIER, POWERS, draw, mix
from democho_sim.stages.maths import BITS, lowest_bit
from democho_sim.vectors.cpus import WIDTH
from democho_sim.vectors.primitives import (
    Array,
    Word,
    anywhere,
    clamp,
    gather,
    held,
    look_up,
    most,
    real,
    rows,
    slot,
    where,
    word,
    words,
)

# Both fall on the ticks of linking: sorting moves robots to other slots, and linking needs a fresh search.
SORT_TICKS, SEARCH_TICKS = 2 * messages.LINK_TICKS, messages.LINK_TICKS // 3
CLOSING = 2 * TOP_SPEED * TICK * (SEARCH_TICKS - 1)  # how much nearer two robots get between searches
MOST_PEER_CONTACTS = 48  # a group's lanes meet their peers at different times, so it needs more than one robot would
QUEUE = 64  # meetings that are held together
CROWD, CROWD_REACH = 32, 0.2  # with more peers in range, first drop those that the closest ones hide


class NeighbourSearch(NamedTuple):
    size: int  # the number of robots
    boxes: Array  # (groups / lanes, 4, lanes)
    found: Array  # (slots + 1,) uint16. Any slot may be left in a list, and be taken for an index into this or `close`.
    close: Array  # (groups, slots + 1) uint16: the candidates that may come near before the next search
    close_counts: Array  # (groups,)
    links: Array  # (groups, robots + 1, lanes): lists of peers in range and in sight, of length LINKS
    link_slots: Array  # the same memory, as flat words
    longest_links: Array  # (groups,)
    queue: Array  # (meetings, 2, lanes): an index to look up, and a word that is 0 in the lanes with no meeting
    owners: Array  # (meetings,): the group of each
    work: Array  # (3, 2 × robots, lanes)
    sorting: Sorting


class LargeSwarm(Batch):
    def __init__(self, world: World, setup: Setup) -> None:
        super().__init__(world, setup)
        size = setup.poses.shape[1]
        groups = -(-size // WIDTH)
        numbers = np.arange(groups * WIDTH).clip(max=size - 1).reshape(groups, WIDTH)
        self.swarms = new_swarms(world, setup, np.zeros(WIDTH, int), numbers, MOST_PEER_CONTACTS, scratch=size + 1)
        boxes = aligned(-(-groups // WIDTH), 4, WIDTH)
        boxes.fill(np.inf)
        links = aligned(groups, (size + 1) | 1, WIDTH)
        self.search = NeighbourSearch(
            size=size,
            boxes=boxes,
            found=np.zeros(numbers.size + 1, np.uint16),
            close=np.zeros((groups, numbers.size + 1), np.uint16),
            close_counts=np.zeros(groups, np.int32),
            links=links,
            link_slots=links.view(np.uint32).reshape(groups, -1),
            longest_links=np.zeros(groups, np.int32),
            queue=aligned(QUEUE + size, 2, WIDTH),
            owners=np.zeros(QUEUE + size, np.int32),
            work=aligned(3, 2 * size, WIDTH),
            sorting=new_sorting(self.swarms),
        )

    def advance(self, ticks: int) -> None:
        advance(self.world, self.swarms, self.search, self.tick, ticks, self.needs)
        self.tick += ticks

    def read(self, first_row: int, count: int = 1) -> Array:
        robots, values = self.swarms.robots, np.empty((1, self.search.size, count), np.float32)
        values[0, robots.view(np.uint32)[:, at.NUMBER]] = robots[:, first_row : first_row + count].transpose(0, 2, 1)
        return values


@compiled
def advance(world: World, swarms: Swarms, search: NeighbourSearch, first_tick: int, ticks: int, needs: int) -> None:
    _advance(by_reference(world), by_reference(swarms), by_reference(search), first_tick, ticks, needs)


@stage
def _advance(world: World, swarms: Swarms, search: NeighbourSearch, first_tick: int, ticks: int, needs: int) -> None:
    for tick in range(first_tick, first_tick + ticks):
        steps.act(world, swarms, tick, needs)
        sense(world, swarms, search, tick, needs)
        steps.decide(swarms, tick, needs)


@stage
def sense(world: World, swarms: Swarms, search: NeighbourSearch, tick: int, needs: int) -> None:
    """This may move robots to other groups and lanes."""
    searches = tick % SEARCH_TICKS == 0
    shadows = (needs & at.NEEDS_LIGHT) != 0 and tick % light.SHADOW_TICKS == 0
    if tick % SORT_TICKS == 0:
        sort_robots(swarms, search.size, world.pixels, search.sorting)
    if searches or shadows:
        neighbours.measure_groups(swarms.robots, search.boxes)
    for group in range(len(swarms.robots)):
        if searches:
            _search(world, swarms, search, group, (needs & at.NEEDS_MESSAGES) != 0 and tick % messages.LINK_TICKS == 0)
        if shadows:
            _cast_shadows(world, swarms, search, group)
    if needs & at.NEEDS_MESSAGES:
        _hear(swarms, search, needs)
    _meet_near_peers(swarms, search)
    steps.sense_surroundings(world, swarms, needs)


@stage
def _search(world: World, swarms: Swarms, search: NeighbourSearch, group: int, links: bool) -> None:
    robot, episode = rows(swarms.robots, group), rows(swarms.episodes, 0)
    close = proximity.PEER_REACH + CLOSING * (1.0 + episode[at.WHEEL_NOISE] + episode[at.WHEEL_BIAS]) * episode[at.PACE]
    reach = most(close, episode[at.MESSAGE_RANGE] + at.LINK_MARGIN) if links else close
    box = neighbours.box_around(robot[at.X], robot[at.Y], robot[at.X], robot[at.Y], reach)
    count = neighbours.find_candidates(swarms.robots, search.size, search.boxes, box, search.found)
    search.close_counts[group] = neighbours.narrow(
        robot, swarms.bodies, search.found, count, close, search.close[group]
    )
    if links:
        _link(world, swarms, search, group, count)


@stage
def _link(world: World, swarms: Swarms, search: NeighbourSearch, group: int, candidates: int) -> None:
    robot, bodies, links = rows(swarms.robots, group), swarms.bodies, words(rows(search.links, group))
    in_range, closest, offsets = rows(search.work, 0), rows(search.work, 1), rows(search.work, 2)
    reach = rows(swarms.episodes, 0)[at.MESSAGE_RANGE] + at.LINK_MARGIN
    length = neighbours.list_within(robot, bodies, search.found, candidates, reach, links)
    peers = neighbours.list_offsets(robot, bodies, links, length, in_range)
    targets = in_range
    if peers > CROWD:
        slots, close = words(rows(swarms.scratch, 0)), search.close[group]
        few = neighbours.list_within(robot, bodies, close, search.close_counts[group], real(CROWD_REACH), slots)
        blockers = neighbours.list_offsets(robot, bodies, slots, few, closest)
        length = neighbours.keep_unblocked(links, length, in_range, closest, blockers)
        neighbours.list_offsets(robot, bodies, links, length, offsets)
        targets = offsets
    length = neighbours.keep_unblocked(links, length, targets, in_range, peers)
    if world.screens.longest:
        longest = neighbours.list_offsets(robot, bodies, links, length, offsets)
        length = neighbours.keep_unscreened(robot, world.screens, links, length, offsets, longest)
    words(robot)[at.LINKS], search.longest_links[group] = length, neighbours.longest(length)


@stage
def _enqueue(search: NeighbourSearch, count: int, group: int, found: Word, first: Word, stride: int) -> int:
    """Queue a meeting for each of the lanes' bits, k, for index first + k × stride."""
    while anywhere(found != 0):
        meeting = words(rows(search.queue, count))
        meeting[0], meeting[1], search.owners[count] = first + lowest_bit(found) * stride, found, group
        count, found = count + 1, found & (found - 1)
    return count


@stage
def _hear(swarms: Swarms, search: NeighbourSearch, needs: int) -> None:
    """Most messages are lost, so look up only the senders of the others."""
    robots, count = swarms.robots, 0
    for group in range(len(robots)):
        count = _enqueue_arrivals(swarms, search, count, group)
        if count >= QUEUE or group == len(robots) - 1:
            _deliver(swarms, search, count, needs)
            count = 0
    for group in range(len(robots)):
        if needs & at.NEEDS_CAP:
            _cap_messages(swarms, search, group)
        messages.receive(rows(robots, group))


@stage
def _cap_messages(swarms: Swarms, search: NeighbourSearch, group: int) -> None:
    robot, episode, kept = rows(swarms.robots, group), rows(swarms.episodes, 0), rows(search.work, 0)
    places = message_cap.begin(robot, episode, kept)
    if places:
        limit, reach = messages.arrival_limit(episode), episode[at.MESSAGE_RANGE]
        links, random = words(rows(search.links, group)), mix(draw(robot, FOR_MESSAGES)) | 1
        for k in range(search.longest_links[group]):
            x, y, _, _ = gather(swarms.bodies, held(links, k))
            dx, dy, random = x - robot[at.X], y - robot[at.Y], random * MULTIPLIER
            arrived = (words(robot)[at.LINKS] > k) & (random < limit) & (dx * dx + dy * dy < reach * reach)
            their_key = look_up(search.sorting.robot_words, in_memory_of(swarms, links[k]) + at.TICK_KEY * WIDTH)
            message_cap.offer(robot, kept, places, arrived, their_key, links[k])
        message_cap.take(robot, episode, kept, places, swarms.bodies)


@stage
def _enqueue_arrivals(swarms: Swarms, search: NeighbourSearch, count: int, group: int) -> int:
    robot, limit = rows(swarms.robots, group), messages.arrival_limit(rows(swarms.episodes, 0))
    robot[at.HEARD] = robot[at.SIGNAL_X] = robot[at.SIGNAL_Y] = 0.0
    length, random = words(robot)[at.LINKS], mix(draw(robot, FOR_MESSAGES)) | 1
    for first in range(0, search.longest_links[group], 16):
        arrived = word(0)
        for k in range(16):
            arrived = where(random * POWERS[k] < limit, arrived | BITS[k], arrived)
        linked = (1 << word(clamp(real(length) - first, 0.0, 16.0))) - 1
        count, random = _enqueue(search, count, group, arrived & linked, slot(first), WIDTH), random * POWERS[15]
    return count


@stage
def _deliver(swarms: Swarms, search: NeighbourSearch, count: int, needs: int) -> None:
    reach = rows(swarms.episodes, 0)[at.MESSAGE_RANGE]
    for index in range(count):
        meeting = words(rows(search.queue, index))
        meeting[0] = look_up(search.link_slots[search.owners[index]], held(meeting, 0))
    for index in range(count):
        meeting, robot = words(rows(search.queue, index)), rows(swarms.robots, search.owners[index])
        x, y, _, _ = gather(swarms.bodies, held(meeting, 0))
        dx, dy = x - robot[at.X], y - robot[at.Y]
        square = dx * dx + dy * dy
        arrived = (meeting[1] != 0) & (square < reach * reach)
        messages.note(robot, arrived, dx, dy, messages.signal_weight(square))
        if needs & at.NEEDS_NEAREST:
            messages.note_distance(robot, arrived, square)


@stage
def _cast_shadows(world: World, swarms: Swarms, search: NeighbourSearch, group: int) -> None:
    robot, lights = rows(swarms.robots, group), world.lights
    x, y, shaded = robot[at.X], robot[at.Y], light.wall_shadows(robot, world)
    for k in range(len(lights)):
        ux, uy, length = light.towards_light(robot, lights, k)
        box = neighbours.box_around(x, y, x + ux * length, y + uy * length, real(ROBOT_RADIUS))
        for candidate in range(neighbours.find_candidates(swarms.robots, search.size, search.boxes, box, search.found)):
            peer = search.found[candidate]
            hidden = light.casts_shadow(swarms.bodies[peer, 0] - x, swarms.bodies[peer, 1] - y, ux, uy, length)
            shaded = where(hidden, shaded | (1 << k), shaded)
    words(robot)[at.SHADED] = shaded


@stage
def _meet_near_peers(swarms: Swarms, search: NeighbourSearch) -> None:
    count, reach = 0, real(proximity.PEER_REACH)
    for group in range(len(swarms.robots)):
        robot, candidates = rows(swarms.robots, group), search.close_counts[group]
        proximity.begin(robot)
        swarms.contacts[group] = 0
        for first in range(0, candidates, 32):
            near = neighbours.bits_within(robot, swarms.bodies, search.close[group], first, candidates, reach)
            count = _enqueue(search, count, group, near, word(first), 1)
        if count >= QUEUE or group == len(swarms.robots) - 1:
            _hold_meetings(swarms, search, count)
            count = 0


@stage
def _hold_meetings(swarms: Swarms, search: NeighbourSearch, count: int) -> None:
    episode = rows(swarms.episodes, 0)
    for index in range(count):
        meeting = words(rows(search.queue, index))
        meeting[0] = look_up(search.close[search.owners[index]], held(meeting, 0))
    for index in range(count):
        meeting, group = words(rows(search.queue, index)), search.owners[index]
        robot, contacts = rows(swarms.robots, group), min(swarms.contacts[group], MOST_PEER_CONTACTS - 1)
        swarms.contacts[group] = proximity.meet_peer(
            robot, episode, contacts, meeting[1] != 0, swarms.bodies, held(meeting, 0)
        )
