"""A swarm's gaps from a goal, in the simulator's primitives: a lane or a GPU's thread is one swarm."""

from typing import NamedTuple

import numpy as np

from democho_sim import (
    Array,
    Real,
    Rows,
    Word,
    cell,
    from_bits,
    least,
    look_up,
    most,
    real,
    rows,
    sqrt,
    where,
    word,
    words,
)
from democho_sim.compilation import stage
from democho_sim.layout import Grid

# How a term gets its values: one for each robot, or for COVER one for each anchor.
FIELD, PEER, CENTRE, GROUP, COVER = range(5)
ANCHORS = 48  # spots of the wanted floor; with fewer, the cover of a whole arena is noisy
FULL = 2**16 - 1  # a nearness of 1 in `GoalTables.anchors`


class ArenaTables(NamedTuple):
    cells: Grid
    nodes: Array  # (cells,) uint32: the nearest node of the sketch's grid
    pixels: Grid
    colours: Array  # (pixels,) uint16: indices into COLOURS
    diameter: np.float32


class GoalTables(NamedTuple):
    kinds: Array  # (terms, 2) int64: FIELD, PEER, …, and the colour on which a field is 1, if any
    fields: Array  # (terms, nodes): float32 viewed as uint32, for `look_up`
    targets: Array  # (terms, values, 2): the least and the most for each rank, from the lowest value up
    # (terms, 3): a gap g counts g / (a·g + b), and the third number is what GROUP takes as around a robot
    scales: Array
    anchors: Array  # (nodes × ANCHORS,) uint16: the nearness of each node to each anchor
    crowds: Array  # (ANCHORS,): the sum of that nearness over an evenly spread swarm


@stage
def measure(
    arena: ArenaTables, goal: GoalTables, swarms: Array, scratch: Array, values: Array, gaps: Array, group: int
) -> None:
    """From a group's x and y for each robot, to each term's sorted values and its gaps under and over the target."""
    swarm, robots, nodes = rows(swarms, group), swarms.shape[1] // 2, words(rows(scratch, group))
    for robot in range(robots):
        nodes[robot] = look_up(arena.nodes, cell(arena.cells, swarm[2 * robot], swarm[2 * robot + 1]))
    for term in range(len(goal.kinds)):
        own, kind = rows(values, group * len(goal.kinds) + term), goal.kinds[term, 0]
        if kind == FIELD:
            _field(arena, goal, term, swarm, nodes, robots, own)
        elif kind == PEER:
            _to_nearest_peer(arena, swarm, robots, own)
        elif kind == CENTRE:
            _to_centre(swarm, robots, own)
        elif kind == GROUP:
            _share_around(goal.scales[term, 2], swarm, robots, own)
        else:
            _cover(goal, nodes, robots, own)
        count = ANCHORS if kind == COVER else robots
        _sort(own, count)
        _gaps(goal, term, own, count, rows(gaps, group))


@stage
def _field(
    arena: ArenaTables, goal: GoalTables, term: int, swarm: Rows, nodes: Rows, robots: int, values: Rows
) -> None:
    """The edge of a patch is read from the floor's pixels, which are finer than the nodes."""
    for robot in range(robots):
        colour = look_up(arena.colours, cell(arena.pixels, swarm[2 * robot], swarm[2 * robot + 1]))
        values[robot] = where(colour == goal.kinds[term, 1], 1.0, from_bits(look_up(goal.fields[term], nodes[robot])))


@stage
def _squared_distance(swarm: Rows, robot: int, x: Real, y: Real) -> Real:
    dx, dy = swarm[2 * robot] - x, swarm[2 * robot + 1] - y
    return dx * dx + dy * dy


@stage
def _to_nearest_peer(arena: ArenaTables, swarm: Rows, robots: int, values: Rows) -> None:
    for robot in range(robots):
        x, y, nearest = swarm[2 * robot], swarm[2 * robot + 1], real(arena.diameter * arena.diameter)
        for peer in range(robot):
            square = _squared_distance(swarm, peer, x, y)
            nearest, values[peer] = least(square, nearest), least(square, values[peer])
        values[robot] = nearest
    for robot in range(robots):
        values[robot] = sqrt(values[robot])


@stage
def _to_centre(swarm: Rows, robots: int, values: Rows) -> None:
    x, y = real(0.0), real(0.0)
    for robot in range(robots):
        x, y = x + swarm[2 * robot], y + swarm[2 * robot + 1]
    for robot in range(robots):
        values[robot] = sqrt(_squared_distance(swarm, robot, x / robots, y / robots))


@stage
def _share_around(within: float, swarm: Rows, robots: int, values: Rows) -> None:
    """A peer counts in full up to `within`, and fades out by twice that."""
    for robot in range(robots):
        x, y, total = swarm[2 * robot], swarm[2 * robot + 1], real(0.0)
        for peer in range(robot):
            near = least(most(2.0 - sqrt(_squared_distance(swarm, peer, x, y)) / within, 0.0), 1.0) / (robots - 1)
            total, values[peer] = total + near, values[peer] + near
        values[robot] = total


@stage
def _nearness(goal: GoalTables, node: Word, anchor: int) -> Real:
    return real(look_up(goal.anchors, node * word(ANCHORS) + anchor)) * (1 / FULL)


@stage
def _cover(goal: GoalTables, nodes: Rows, robots: int, values: Rows) -> None:
    """At each anchor, the mean of how near the nearest robot is and how much of its crowd is there."""
    for anchor in range(ANCHORS):
        total, nearest = real(0.0), real(0.0)
        for robot in range(robots):
            near = _nearness(goal, nodes[robot], anchor)
            total, nearest = total + near, most(near, nearest)
        values[anchor] = (least(total / goal.crowds[anchor], 1.0) + nearest) * 0.5


@stage
def _gaps(goal: GoalTables, term: int, values: Rows, count: int, gaps: Rows) -> None:
    a, b, under, over = goal.scales[term, 0], goal.scales[term, 1], real(0.0), real(0.0)
    for rank in range(count):
        short = most(goal.targets[term, rank, 0] - values[rank], 0.0)
        excess = most(values[rank] - goal.targets[term, rank, 1], 0.0)
        under, over = under + short / (short * a + b), over + excess / (excess * a + b)
    gaps[2 * term], gaps[2 * term + 1] = under / count, over / count


@stage
def _sort(values: Rows, count: int) -> None:
    """Batcher's merge exchange, which compares the same places whatever the values, and so in all lanes at once."""
    top = 1
    while 2 * top < count:
        top *= 2
    bit = top
    while bit:
        span, side, apart = top, 0, bit
        while apart:
            for low in range(count - apart):
                if low & bit == side:
                    a, b = values[low], values[low + apart]
                    values[low], values[low + apart] = least(a, b), most(a, b)
            span, side, apart = span // 2, bit, span - bit
        bit //= 2
