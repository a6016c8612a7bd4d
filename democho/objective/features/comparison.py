"""Compare a swarm with a sketch, in the simulator's primitives: a lane or a GPU's thread is one episode."""

from typing import NamedTuple

import numpy as np

from democho_sim import (
    Array,
    Real,
    Rows,
    Word,
    cell,
    exp2,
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

WORK = 3  # sets of rows that `compare` works in


class Surroundings(NamedTuple):
    """The arena's landmarks. Tables of reals are viewed as words, for `look_up`."""

    cells: Grid
    nodes: Array  # (cells,) uint32: the nearest node of the sketch's grid
    fields: Array  # (landmarks, nodes): nearness
    pixels: Grid
    colours: Array  # (pixels,) uint16: the landmark, if any, whose colour is there
    diameter: np.float32
    decay: np.float32  # log₂ of the nearness to a peer a metre away


class SketchTables(NamedTuple):
    """The alternatives at one time."""

    # (alternatives, nodes × (1 + most anchors)): for each node its nearness to the sketch, then to each anchor
    tables: Array
    anchors: Array  # (alternatives,) int64: how many; 0 if the sketch is no landmark
    wanted: Array  # (alternatives, most anchors, 2): the sum and the greatest of the demonstrations' nearness to each
    means: Array  # (alternatives, features): μ_E
    costs: Array  # (alternatives, features, 2): of a unit short of μ_E, and of a unit over it


@stage
def compare(
    around: Surroundings, drawings: SketchTables, ranks: int, swarms: Array, work: Array, readings: Array, group: int
) -> None:
    """From a group's x and y for each robot, to its mismatch and then its features, by the nearest alternative."""
    swarm, robots, reading = rows(swarms, group), swarms.shape[1] // 2, rows(readings, group)
    nodes, values, features = (
        words(rows(work, WORK * group)),
        rows(work, WORK * group + 1),
        rows(work, WORK * group + 2),
    )
    for robot in range(robots):
        nodes[robot] = look_up(around.nodes, cell(around.cells, swarm[2 * robot], swarm[2 * robot + 1]))
    for landmark in range(len(around.fields)):
        for robot in range(robots):
            colour = look_up(around.colours, cell(around.pixels, swarm[2 * robot], swarm[2 * robot + 1]))
            values[robot] = where(colour == landmark, 1.0, from_bits(look_up(around.fields[landmark], nodes[robot])))
        _rank(values, robots, features, landmark, ranks)
    _near_peers(around, swarm, robots, values)
    _rank(values, robots, features, len(around.fields), ranks)
    reading[0] = 1e30
    for k in range(len(drawings.means)):
        if drawings.anchors[k]:
            for robot in range(robots):
                values[robot] = _drawn(drawings, k, nodes[robot], 0)
            _rank(values, robots, features, len(around.fields) + 1, ranks)
            _cover(drawings, k, nodes, robots, values)
            _rank(values, drawings.anchors[k], features, len(around.fields) + 2, ranks)
        mismatch = _mismatch(drawings, k, features) / ranks
        nearer, reading[0] = mismatch < reading[0], least(mismatch, reading[0])
        for feature in range(drawings.means.shape[1]):
            reading[1 + feature] = where(nearer, features[feature], reading[1 + feature])


@stage
def _near_peers(around: Surroundings, swarm: Rows, robots: int, values: Rows) -> None:
    for robot in range(robots):
        x, y, nearest = swarm[2 * robot], swarm[2 * robot + 1], real(around.diameter * around.diameter)
        for peer in range(robot):
            dx, dy = swarm[2 * peer] - x, swarm[2 * peer + 1] - y
            square = dx * dx + dy * dy
            nearest, values[peer] = least(square, nearest), least(square, values[peer])
        values[robot] = nearest
    for robot in range(robots):
        values[robot] = exp2(sqrt(values[robot]) * around.decay)


@stage
def _drawn(drawings: SketchTables, k: int, node: Word, column: int) -> Real:
    return from_bits(look_up(drawings.tables[k], node * word(1 + drawings.wanted.shape[1]) + column))


@stage
def _cover(drawings: SketchTables, k: int, nodes: Rows, robots: int, values: Rows) -> None:
    """At each anchor, how many robots are about and how near the nearest is, as shares of what was drawn."""
    for anchor in range(drawings.anchors[k]):
        total, nearest = real(0.0), real(0.0)
        for robot in range(robots):
            near = _drawn(drawings, k, nodes[robot], 1 + anchor)
            total, nearest = total + near, most(near, nearest)
        wanted = drawings.wanted[k, anchor]
        values[anchor] = (least(total / wanted[0], 1.0) + least(nearest / wanted[1], 1.0)) * 0.5


@stage
def _mismatch(drawings: SketchTables, k: int, features: Rows) -> Real:
    total = real(0.0)
    for feature in range(drawings.means.shape[1]):
        gap, costs = features[feature] - drawings.means[k, feature], drawings.costs[k, feature]
        total += most(-gap * costs[0], gap * costs[1])
    return total


@stage
def _rank(values: Rows, count: int, features: Rows, block: int, ranks: int) -> None:
    """A block of features: the means of equal shares of the values, from the greatest to the least."""
    _sort(values, count)
    for rank in range(ranks):
        first, end, total = rank * count // ranks, (rank + 1) * count // ranks, real(0.0)
        for index in range(first, end):
            total += values[index]
        features[block * ranks + rank] = total / (end - first)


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
                    values[low], values[low + apart] = most(a, b), least(a, b)
            span, side, apart = span // 2, bit, span - bit
        bit //= 2
