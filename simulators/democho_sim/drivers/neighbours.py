"""Find neighbours in a large swarm: first candidates for a whole group, then a list for each of its lanes.

A robot is known by its slot. A list is rows of slots, with a word that says how many of them each lane has. Past that
length it holds slots that mean nothing, but are safe to look up.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe import numbers

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.layout import Edges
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
    where,
    word,
)

trailing_zeros: Any = numbers.trailing_zeros
Box = tuple[float, float, float, float]  # left, bottom, right, top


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
        sides = rows(boxes, block)
        groups = lanes_of((sides[0] <= right) & (sides[1] <= top) & (sides[2] >= left) & (sides[3] >= bottom))
        while groups:
            group = block * WIDTH + trailing_zeros(groups)
            groups &= groups - 1
            x, y = rows(robots, group)[at.X], rows(robots, group)[at.Y]
            inside = lanes_of((x >= left) & (x <= right) & (y >= bottom) & (y <= top) & (slot(group) < size))
            for lane in range(WIDTH):
                found[np.uint32(count)] = group * WIDTH + lane
                count += (inside >> lane) & 1
    return count


@traced
def _within(robot: Rows, bodies: Array, peer: int, reach: Real) -> Mask:
    dx, dy = bodies[peer, 0] - robot[at.X], bodies[peer, 1] - robot[at.Y]
    square = dx * dx + dy * dy
    return (square < reach * reach) & (square > 0.0)


@stage
def narrow(robot: Rows, bodies: Array, candidates: Array, count: int, reach: Real, kept: Array) -> int:
    """Keep the candidates that some lane has within reach, and return their number."""
    length = 0
    for k in range(count):
        kept[length] = candidates[k]
        length += anywhere(_within(robot, bodies, candidates[k], reach))
    return length


@stage
def bits_within(robot: Rows, bodies: Array, candidates: Array, first: int, count: int, reach: Real) -> Word:
    """A bit for each of the 32 candidates from `first` that is within reach."""
    found = word(0)
    for k, candidate in enumerate(candidates[first : min(first + 32, count)]):
        found = where(_within(robot, bodies, candidate, reach), found | BITS[k], found)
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
def keep_unblocked(slots: Rows, length: Word, offsets: Rows, blockers: Rows, count: int) -> Word:
    """Drop from a list the entries that a robot at one of the offsets `blockers` hides."""
    kept = word(0)
    for k in range(longest(length)):
        line, room = messages.line_to(offsets[2 * k], offsets[2 * k + 1]), where(length > k, 1.0, 0.0)
        for other in range(count):
            room = least(messages.clearance(line, blockers[2 * other], blockers[2 * other + 1]), room)
        put(slots, kept, held(slots, k))
        kept = where(room < 1.0, kept, kept + 1)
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
