"""The driver for a large swarm: one episode, in which a group is robots that are close together."""

import numpy as np

from democho_sim import layout as at
from democho_sim.compilation import compiled, stage
from democho_sim.drivers import meetings, neighbours, steps
from democho_sim.drivers.neighbours import NeighbourSearch
from democho_sim.drivers.sorting import new_sorting, sort_robots
from democho_sim.drivers.state import Batch, Setup, Swarms, new_swarms
from democho_sim.layout import World, aligned
from democho_sim.references import by_reference
from democho_sim.robot import ROBOT_RADIUS, TICK, TOP_SPEED
from democho_sim.stages import light, messages, proximity
from democho_sim.vectors.cpus import WIDTH
from democho_sim.vectors.primitives import Array, Real, real, rows, where, words

SEARCH_TICKS = messages.LINK_TICKS // 3  # a divisor, as linking needs a fresh search
CLOSING = 2 * TOP_SPEED * TICK * (SEARCH_TICKS - 1)  # how much nearer two robots get between searches
CROWD, CROWD_REACH = 32, 0.2  # with more peers in range, first drop those that the closest ones hide


class LargeSwarm(Batch):
    def __init__(self, world: World, setup: Setup) -> None:
        super().__init__(world, setup)
        size = setup.poses.shape[1]
        groups = -(-size // WIDTH)
        numbers = np.arange(groups * WIDTH).clip(max=size - 1).reshape(groups, WIDTH)
        self.swarms = new_swarms(world, setup, np.zeros(WIDTH, int), numbers, meetings.MOST_PEER_CONTACTS, size + 1)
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
            queue=aligned(meetings.QUEUE + groups, 3, WIDTH),
            owners=np.zeros(meetings.QUEUE + groups, np.int32),
            work=aligned(3, 3 * size, WIDTH),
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
    searches, links = tick % SEARCH_TICKS == 0, tick % messages.LINK_TICKS == 0
    shadows = (needs & at.NEEDS_LIGHT) != 0 and tick % light.SHADOW_TICKS == 0
    if links:  # only then may robots change their slots
        sort_robots(swarms, search.size, world.pixels, search.sorting)
    if searches or shadows:
        neighbours.measure_groups(swarms.robots, search.boxes)
    if shadows:  # in a loop of its own, the CPU can fetch from that large table for several groups at once
        for group in range(len(swarms.robots)):
            words(rows(swarms.robots, group))[at.SHADED] = light.wall_shadows(rows(swarms.robots, group), world)
    for group in range(len(swarms.robots)):
        if searches:
            _search(world, swarms, search, group, links and (needs & at.NEEDS_MESSAGES) != 0)
        if shadows:
            _cast_shadows(world, swarms, search, group)
    if needs & at.NEEDS_MESSAGES:
        meetings.hear(swarms, search, needs)
    meetings.meet_near_peers(swarms, search)
    steps.sense_surroundings(world, swarms, needs)


@stage
def _search(world: World, swarms: Swarms, search: NeighbourSearch, group: int, links: bool) -> None:
    episode = rows(swarms.episodes, 0)
    close = proximity.PEER_REACH + CLOSING * (1.0 + episode[at.WHEEL_NOISE] + episode[at.WHEEL_BIAS]) * episode[at.PACE]
    search.close_counts[group] = _find_within(swarms, search, group, close, search.close[group])
    if links:
        _link(world, swarms, search, group)


@stage
def _find_within(swarms: Swarms, search: NeighbourSearch, group: int, reach: Real, found: Array) -> int:
    return neighbours.find_within(swarms.robots, search.size, search.boxes, group, reach, found)


@stage
def _link(world: World, swarms: Swarms, search: NeighbourSearch, group: int) -> None:
    robot, bodies, links = rows(swarms.robots, group), swarms.bodies, words(rows(search.links, group))
    in_range, closest, offsets = rows(search.work, 0), rows(search.work, 1), rows(search.work, 2)
    reach = rows(swarms.episodes, 0)[at.MESSAGE_RANGE] + at.LINK_MARGIN
    candidates = _find_within(swarms, search, group, reach, search.found)
    length = neighbours.list_within(robot, bodies, search.found, candidates, reach, links)
    peers = neighbours.list_blockers(robot, bodies, links, length, in_range)
    targets = in_range
    if peers > CROWD:
        slots, close = words(rows(swarms.scratch, 0)), search.close[group]
        few = neighbours.list_within(robot, bodies, close, search.close_counts[group], real(CROWD_REACH), slots)
        blockers = neighbours.list_blockers(robot, bodies, slots, few, closest)
        length = neighbours.keep_unblocked(links, length, in_range, closest, blockers)
        neighbours.list_blockers(robot, bodies, links, length, offsets)
        targets = offsets
    length = neighbours.keep_unblocked(links, length, targets, in_range, peers)
    if world.screens.longest:
        longest = neighbours.list_offsets(robot, bodies, links, length, offsets)
        length = neighbours.keep_unscreened(robot, world.screens, links, length, offsets, longest)
    words(robot)[at.LINKS] = length


@stage
def _cast_shadows(world: World, swarms: Swarms, search: NeighbourSearch, group: int) -> None:
    robot, lights = rows(swarms.robots, group), world.lights
    x, y, shaded = robot[at.X], robot[at.Y], words(robot)[at.SHADED]
    for k in range(len(lights)):
        ux, uy, length = light.towards_light(robot, lights, k)
        box = neighbours.box_around(x, y, x + ux * length, y + uy * length, real(ROBOT_RADIUS))
        for candidate in range(neighbours.find_candidates(swarms.robots, search.size, search.boxes, box, search.found)):
            peer = search.found[candidate]
            hidden = light.casts_shadow(swarms.bodies[peer, 0] - x, swarms.bodies[peer, 1] - y, ux, uy, length)
            shaded = where(hidden, shaded | (1 << k), shaded)
    words(robot)[at.SHADED] = shaded
