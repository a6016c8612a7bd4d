"""Find neighbours in a large swarm: first candidates for a whole group, then a list for each of its lanes.

A robot is known by its slot. A list is rows of slots, with a word that says how many of them each lane has. Past that
length it holds slots that mean nothing, but are safe to look up.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.cpython.unsafe import numbers

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.drivers.sorting import Sorting
from democho_sim.layout import Edges
from democho_sim.robot import ROBOT_RADIUS
from democho_sim.stages import messages
from democho_sim.stages.maths import BITS, lowest_bit
from democho_sim.tracing import traced
from democho_sim.vectors.cpus import WIDTH
from democho_sim.vectors.primitives import (
    Array,
    Mask,
    Real,
    Rows,
    Word,
    anywhere,
    gather,
    held,
    lanes_of,
    least,
    look_up,
    lowest,
    most,
    put,
    real,
    rows,
    slot,
    sqrt,
    where,
    word,
)

trailing_zeros: Any = numbers.trailing_zeros
SLOTS = 0xFFFF  # masking an index with it changes nothing, and spares the check for a negative one
Box = tuple[float, float, float, float]  # left, bottom, right, top


class NeighbourSearch(NamedTuple):
    size: int  # the number of robots
    boxes: Array  # (groups / lanes, 4, lanes)
    found: Array  # (slots + 1,) uint16. Any slot may be left in a list, and be taken for an index into this or `close`.
    close: Array  # (groups, slots + 1) uint16: the candidates that may come near before the next search
    close_counts: Array  # (groups,)
    links: Array  # (groups, robots + 1, lanes): lists of peers in range and in sight, of length LINKS
    link_slots: Array  # the same memory, as flat words
    queue: Array  # (entries, 3, lanes)
    owners: Array  # (entries,): the group of each
    work: Array  # (3, 3 × robots, lanes): room for three lists of peers
    sorting: Sorting


@traced
def box_around(x: Real, y: Real, other_x: Real, other_y: Real, margin: Real) -> Box:
    """Of two points in every lane."""
    left, bottom = lowest(least(x, other_x) - margin), lowest(least(y, other_y) - margin)
    return left, bottom, -lowest(-most(x, other_x) - margin), -lowest(-most(y, other_y) - margin)


@stage
def measure_groups(robots: Array, boxes: Array) -> None:
    """`boxes` has a lane for each group."""
    for group in range(len(robots)):
        x, y = rows(robots, group)[at.X], rows(robots, group)[at.Y]
        box = box_around(x, y, x, y, real(0.0))
        for side in range(4):
            boxes[group // WIDTH, side, group % WIDTH] = box[side]


@stage
def find_candidates(robots: Array, size: int, boxes: Array, box: Box, found: Array) -> int:
    """Write the slots of the robots in a box, and return their number."""
    left, bottom, right, top = box
    count = 0
    for block in range(len(boxes)):
        groups = _overlapping(rows(boxes, block), box)
        while groups:
            group, groups = block * WIDTH + trailing_zeros(groups), groups & (groups - 1)
            x, y = rows(robots, group)[at.X], rows(robots, group)[at.Y]
            count = _append(found, count, group, (x >= left) & (x <= right) & (y >= bottom) & (y <= top), size)
    return count


@stage
def find_within(robots: Array, size: int, boxes: Array, own: int, reach: Real, found: Array) -> int:
    """As `find_candidates`, for the robots that some lane of the group `own` has within reach."""
    x, y = rows(robots, own)[at.X], rows(robots, own)[at.Y]
    box, count = box_around(x, y, x, y, reach), 0
    for block in range(len(boxes)):
        groups = _overlapping(rows(boxes, block), box)
        while groups:
            group, groups = block * WIDTH + trailing_zeros(groups), groups & (groups - 1)
            count = _append(
                found, count, group, _nearest_square(robots, own, rows(robots, group)) < reach * reach, size
            )
    return count


@traced
def _overlapping(sides: Rows, box: Box) -> int:
    left, bottom, right, top = box
    return lanes_of((sides[0] <= right) & (sides[1] <= top) & (sides[2] >= left) & (sides[3] >= bottom))


@traced
def _nearest_square(robots: Array, group: int, peers: Rows) -> Real:
    """Of the distance from each of the peers to the nearest robot of a group."""
    nearest = real(np.inf)
    for lane in range(WIDTH):
        dx, dy = peers[at.X] - robots[group, at.X, lane], peers[at.Y] - robots[group, at.Y, lane]
        nearest = least(dx * dx + dy * dy, nearest)
    return nearest


@traced
def _append(found: Array, count: int, group: int, chosen: Mask, size: int) -> int:
    """Add the slots of some of a group's robots to a list, without a branch. Returns its new length."""
    lanes = lanes_of(chosen & (slot(group) < size))
    for lane in range(WIDTH):
        found[count & SLOTS] = group * WIDTH + lane
        count += (lanes >> lane) & 1
    return count


@stage
def bits_within(robot: Rows, bodies: Array, candidates: Array, first: int, count: int, reach: Real) -> Word:
    """A bit for each of the 32 candidates from `first` that is within reach, and is not the robot itself."""
    found, k = word(0), first + 32 if first + 32 < count else count
    while k > first:
        k -= 1
        peer = 4 * candidates[k & SLOTS]
        dx, dy = bodies.flat[peer] - robot[at.X], bodies.flat[peer + 1] - robot[at.Y]
        square = dx * dx + dy * dy
        found = found + found - where((square < reach * reach) & (square > 0.0), word(-1), 0)
    return found


@stage
def list_within(robot: Rows, bodies: Array, candidates: Array, count: int, reach: Real, slots: Rows) -> Word:
    length = word(0)
    for first in range(0, count, 32):
        found = bits_within(robot, bodies, candidates, first, count, reach)
        while anywhere(found != 0):
            put(slots, length, where(found != 0, lowest_bit(found) + first, 0))
            length, found = where(found != 0, length + 1, length), found & (found - 1)
    for k in range(longest(length)):
        slots[k] = look_up(candidates, held(slots, k))
    return length


@stage
def longest(length: Word) -> int:
    return int(-lowest(-real(length)))


@stage
def list_offsets(robot: Rows, bodies: Array, slots: Rows, length: Word, offsets: Rows) -> int:
    """Write each entry's x and y from the robot, or zeros past a lane's length. Returns the longest length."""
    x, y, count = robot[at.X], robot[at.Y], longest(length)
    for k in range(count):
        peer_x, peer_y, _, _ = gather(bodies, held(slots, k))
        offsets[2 * k], offsets[2 * k + 1] = where(length > k, peer_x - x, 0.0), where(length > k, peer_y - y, 0.0)
    return count


@stage
def list_blockers(robot: Rows, bodies: Array, slots: Rows, length: Word, blockers: Rows) -> int:
    """Write three rows for each entry: its offset over the length of a tangent to it, and its distance squared.

    Such an offset times a unit vector is above 1 in just the directions that the peer covers. Past a lane's length, it
    is zero. Returns the longest length.
    """
    count = longest(length)
    for k in range(count):
        x, y, _, _ = gather(bodies, held(slots, k))
        dx, dy = x - robot[at.X], y - robot[at.Y]
        square = dx * dx + dy * dy
        scale = where(length > k, 1.0 / sqrt(most(square - ROBOT_RADIUS * ROBOT_RADIUS, 1e-6)), 0.0)
        blockers[3 * k], blockers[3 * k + 1], blockers[3 * k + 2] = dx * scale, dy * scale, square
    return count


@stage
def keep_unblocked(slots: Rows, length: Word, entries: Rows, blockers: Rows, count: int) -> Word:
    """Drop from a list the entries that a nearer robot hides. Both are as `list_blockers` wrote them."""
    kept = word(0)
    for k in range(longest(length)):
        x, y, square, cover = entries[3 * k], entries[3 * k + 1], entries[3 * k + 2], real(0.0)
        for other in range(count):
            towards = x * blockers[3 * other] + y * blockers[3 * other + 1]
            cover = most(where(blockers[3 * other + 2] < square, towards, 0.0), cover)
        put(slots, kept, held(slots, k))
        kept = where(cover * cover < x * x + y * y, kept + 1, kept)
    return kept


@stage
def keep_unscreened(robot: Rows, screens: Edges, slots: Rows, length: Word, offsets: Rows, entries: int) -> Word:
    """Drop from a list the entries that a wall hides."""
    kept = word(0)
    for first in range(0, entries, 32):
        count = min(32, entries - first)
        hidden = messages.behind_walls(robot, screens, offsets, first, count)
        for k in range(count):
            put(slots, kept, held(slots, first + k))
            kept = where((length > first + k) & ((hidden & BITS[k]) == 0), kept + 1, kept)
    return kept
