"""Keep the robots of a large swarm in the order of a Hilbert curve, so that each group stays close together."""

from typing import NamedTuple

import numpy as np

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.drivers.state import Swarms
from democho_sim.layout import Grid, aligned
from democho_sim.stages.body import outside
from democho_sim.tracing import traced
from democho_sim.vectors.cpus import WIDTH
from democho_sim.vectors.primitives import (
    Array,
    Real,
    Word,
    clamp,
    held,
    least,
    look_up,
    most,
    real,
    rows,
    scatter,
    slot,
    where,
    word,
    words,
)

DIGITS = 256  # the curve's cells a side; a place along it has two such digits
KEPT_ROWS = np.r_[: at.NEAR, at.STATE : at.FIRST_EDGE, at.SIGNALS : at.CONTACTS]


class Sorting(NamedTuple):
    robot_words: Array  # the robots' memory, flat
    spare: Array  # (groups, CONTACTS, lanes)
    digits: Array  # (2, slots)
    order: Array  # (2, slots): slots, before and after a pass
    counts: Array  # (DIGITS,)


def new_sorting(swarms: Swarms) -> Sorting:
    groups = len(swarms.robots)
    digits, order = np.zeros((2, 2, groups * WIDTH), np.uint32)
    spare = aligned(groups, at.CONTACTS, WIDTH)
    return Sorting(swarms.robots.view(np.uint32).ravel(), spare, digits, order, np.zeros(DIGITS, np.uint32))


@stage
def sort_robots(swarms: Swarms, size: int, pixels: Grid, sorting: Sorting) -> None:
    """Call between acting and sensing, when a robot has no readings or contacts to keep."""
    robots, spare, order = swarms.robots, sorting.spare, sorting.order
    for group in range(len(robots)):
        place = _place_on_curve(pixels, rows(robots, group)[at.X], rows(robots, group)[at.Y])
        rows(spare, group)[0] = real(place)
    for index in range(size):
        high, low = divmod(int(spare[index // WIDTH, 0, index % WIDTH]), DIGITS)
        order[0, index], sorting.digits[0, index], sorting.digits[1, index] = index, low, high
    for digit in range(2):
        _sort_by_digit(sorting.digits[digit], order[digit], order[1 - digit], sorting.counts, size)
    for group in range(len(robots)):
        _fetch_group(swarms, sorting, group, look_up(order[0], word(least(real(slot(group)), size - 1))))
    for group in range(len(robots)):
        robot, moved = rows(robots, group), rows(spare, group)
        for row in KEPT_ROWS:
            robot[row] = moved[row]
        scatter(swarms.bodies, group, outside(robot))


@stage
def _fetch_group(swarms: Swarms, sorting: Sorting, group: int, sources: Word) -> None:
    """Copy the robots in these slots to a spare group. The lanes past the last robot repeat it."""
    moved = rows(sorting.spare, group)
    words(moved)[at.INDEX] = in_memory_of(swarms, sources)
    for row in KEPT_ROWS:
        words(moved)[row] = look_up(sorting.robot_words[row * WIDTH :], held(moved, at.INDEX))


@traced
def in_memory_of(swarms: Swarms, slots: Word) -> Word:
    """Where in `robot_words` the first row of the robot in each slot is."""
    lane = slots & (WIDTH - 1)
    return (slots - lane) * swarms.robots.shape[1] + lane


@traced
def _place_on_curve(pixels: Grid, x: Real, y: Real) -> Word:
    scale = DIGITS * real(pixels.per_metre) / most(pixels.columns, pixels.rows)
    u, v = word(clamp((x - pixels.left) * scale, 0.0, 255.0)), word(clamp((y - pixels.bottom) * scale, 0.0, 255.0))
    place = word(0)
    for level in range(7, -1, -1):
        right, up = (u >> level) & 1, (v >> level) & 1
        place = (place << 2) | ((right * 3) ^ up)
        u, v = where(up == 0, v ^ (right * 255), u), where(up == 0, u ^ (right * 255), v)
    return place


@stage
def _sort_by_digit(digits: Array, before: Array, after: Array, counts: Array, size: int) -> None:
    for digit in range(DIGITS):
        counts[digit] = 0
    for index in range(size):
        counts[digits[index]] += 1
    total = 0
    for digit in range(DIGITS):
        counts[digit], total = total, total + counts[digit]
    for index in before[:size]:
        after[counts[digits[index]]] = index
        counts[digits[index]] += 1
