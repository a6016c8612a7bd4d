"""In a large swarm, each robot hears the peers that it is linked to, and meets those that are near.

Groups wait in a queue. In each round, every one takes a peer for each of its lanes, and stays if it has more. So the
CPU works on several at once, and need not guess how many peers each has.
"""

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.drivers import neighbours
from democho_sim.drivers.neighbours import NeighbourSearch
from democho_sim.drivers.sorting import in_memory_of
from democho_sim.drivers.state import Swarms
from democho_sim.stages import message_cap, messages, proximity
from democho_sim.stages.chance import FOR_MESSAGES, MULTIPLIER, draw, mix
from democho_sim.stages.maths import halvings, lowest_bit
from democho_sim.tracing import traced
from democho_sim.vectors.cpus import WIDTH
from democho_sim.vectors.primitives import (
    Array,
    Mask,
    Real,
    Rows,
    Word,
    anywhere,
    floor,
    gather_listed,
    held,
    look_up,
    real,
    rows,
    slot,
    where,
    word,
    words,
)

MOST_PEER_CONTACTS = 48  # a group's lanes meet their peers at different times, so it needs more than one robot would
QUEUE = 32  # entries that take turns: with many more, their rows would not stay in the cache
# Rows of an entry in the queue: an index to look up, then how far a group has come with its messages or its peers.
PEER, (RANDOM, LINK), (NEAR, FIRST) = 0, (1, 2), (1, 2)


@stage
def hear(swarms: Swarms, search: NeighbourSearch, needs: int) -> None:
    """Most messages are lost, so look up only the senders of the others."""
    robots, count, spacing = swarms.robots, 0, _spacing(rows(swarms.episodes, 0)[at.MESSAGE_LOSS])
    for group in range(len(robots)):
        robot = rows(robots, group)
        robot[at.HEARD] = robot[at.SIGNAL_X] = robot[at.SIGNAL_Y] = 0.0
        count += _queue_arrival(search, count, group, robot, _first_draw(robot), real(-1.0), spacing)
        if count == QUEUE or group == len(robots) - 1:
            while count:
                count = _deliver(swarms, search, count, spacing, needs)
    for group in range(len(robots)):
        if needs & at.NEEDS_CAP:
            _cap_messages(swarms, search, group, spacing)
        messages.receive(rows(robots, group))


@traced
def _spacing(loss: Real) -> Real:
    """The number of messages in a row that are all lost with a chance of a half."""
    return where(loss == 0.0, 0.0, where(loss == 1.0, 1e20, 1.0 / halvings(loss)))


@traced
def _first_draw(robot: Rows) -> Word:
    return mix(draw(robot, FOR_MESSAGES)) | 1


@traced
def _queue_arrival(
    search: NeighbourSearch, place: int, group: int, robot: Rows, random: Word, last: Real, spacing: Real
) -> bool:
    """Draw the next link after `last` whose message is not lost. Returns whether any lane has one."""
    entry, link = rows(search.queue, place), last + 1.0 + floor(halvings(real(random >> 8 | 1) * 2.0**-24) * spacing)
    exists = link < real(words(robot)[at.LINKS])
    words(entry)[PEER], words(entry)[RANDOM] = slot(word(where(exists, link, 0.0))), random * MULTIPLIER
    entry[LINK], search.owners[place] = link, group
    return anywhere(exists)


@traced
def _sender(swarms: Swarms, robot: Rows, links: Array, entry: Rows) -> tuple[Mask, Real, Real, Real]:
    """Whether a message arrives, the sender's offset, and its square."""
    x, y, _, _ = gather_listed(swarms.bodies, links, held(entry, PEER))
    dx, dy, reach = x - robot[at.X], y - robot[at.Y], rows(swarms.episodes, 0)[at.MESSAGE_RANGE]
    square = dx * dx + dy * dy
    return (entry[LINK] < real(words(robot)[at.LINKS])) & (square < reach * reach), dx, dy, square


@stage
def _deliver(swarms: Swarms, search: NeighbourSearch, count: int, spacing: Real, needs: int) -> int:
    """One message for each entry of the queue. Those with another stay in it, and their number is returned."""
    remaining = 0
    for place in range(count):
        entry, group = rows(search.queue, place), search.owners[place]
        robot = rows(swarms.robots, group)
        arrived, dx, dy, square = _sender(swarms, robot, search.link_slots[group], entry)
        messages.note(robot, arrived, dx, dy, messages.signal_weight(square))
        if needs & at.NEEDS_NEAREST:
            messages.note_distance(robot, arrived, square)
        remaining += _queue_arrival(search, remaining, group, robot, words(entry)[RANDOM], entry[LINK], spacing)
    return remaining


@stage
def _cap_messages(swarms: Swarms, search: NeighbourSearch, group: int, spacing: Real) -> None:
    robot, episode, kept = rows(swarms.robots, group), rows(swarms.episodes, 0), rows(search.work, 0)
    places = message_cap.begin(robot, episode, kept)
    if places:
        entry, random, link = rows(search.queue, 0), _first_draw(robot), real(-1.0)
        while _queue_arrival(search, 0, group, robot, random, link, spacing):
            arrived = _sender(swarms, robot, search.link_slots[group], entry)[0]
            sender = look_up(search.link_slots[group], held(entry, PEER))
            their_key = look_up(search.sorting.robot_words, in_memory_of(swarms, sender) + at.TICK_KEY * WIDTH)
            message_cap.offer(robot, kept, places, arrived, their_key, sender)
            random, link = words(entry)[RANDOM], entry[LINK]
        message_cap.take(robot, episode, kept, places, swarms.bodies)


@stage
def meet_near_peers(swarms: Swarms, search: NeighbourSearch) -> None:
    count, reach = 0, real(proximity.PEER_REACH)
    for group in range(len(swarms.robots)):
        robot, candidates = rows(swarms.robots, group), search.close_counts[group]
        proximity.begin(robot)
        swarms.contacts[group] = 0
        for first in range(0, candidates, 32):
            near = neighbours.bits_within(robot, swarms.bodies, search.close[group], first, candidates, reach)
            count += _queue_meeting(search, count, group, near, word(first))
        if count >= QUEUE or group == len(swarms.robots) - 1:
            while count:
                count = _hold_meetings(swarms, search, count)


@traced
def _queue_meeting(search: NeighbourSearch, place: int, group: int, near: Word, first: Word) -> bool:
    """`near` has a bit for each of the 32 close candidates from `first` that is still to be met."""
    entry = words(rows(search.queue, place))
    entry[PEER], entry[NEAR], entry[FIRST], search.owners[place] = lowest_bit(near) + first, near, first, group
    return anywhere(near != 0)


@stage
def _hold_meetings(swarms: Swarms, search: NeighbourSearch, count: int) -> int:
    """As `_deliver`."""
    episode, remaining = rows(swarms.episodes, 0), 0
    for place in range(count):
        entry, group = words(rows(search.queue, place)), search.owners[place]
        robot, contacts, near = rows(swarms.robots, group), swarms.contacts[group], entry[NEAR]
        contacts -= contacts == MOST_PEER_CONTACTS
        peer = gather_listed(swarms.bodies, search.close[group], held(entry, PEER))
        swarms.contacts[group] = proximity.meet_peer(robot, episode, contacts, near != 0, peer)
        remaining += _queue_meeting(search, remaining, group, near & (near - 1), entry[FIRST])
    return remaining
