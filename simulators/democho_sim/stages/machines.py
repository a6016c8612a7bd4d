"""Turn state machines into tables, so that a robot tries all its transitions with one look-up and one draw.

A machine comes as four-value records. Each state has one for its behaviour (the gains on light, peers and obstacles,
and the limit of exploration's turns), then one for each transition (offset, slope, colours, target). A transition fires
with probability 1 / (1 + 2**(offset + slope × neighbours)) on the ground colours that it has a bit for.
"""

from typing import NamedTuple

import numpy as np

from democho_sim.compilation import compiled, stage
from democho_sim.layout import COLOURS
from democho_sim.stages.maths import exp2
from democho_sim.tracing import traced
from democho_sim.vectors.cpus import WIDTH
from democho_sim.vectors.primitives import Array, Real, Rows, real, rows, scatter, slot

MOST_NEIGHBOURS = 255  # AutoMoDe counts them in a byte
# Gauss–Legendre rules on [0, 1], one after the other: exact for 4 transitions, and for 32.
_RULES = np.concatenate([np.polynomial.legendre.leggauss(nodes) for nodes in (2, 16)], 1)
NODES, WEIGHTS = ((_RULES[0] + 1) / 2).astype(np.float32), (_RULES[1] / 2).astype(np.float32)


class Tables(NamedTuple):
    behaviours: Array  # (states, 4)
    records: Array  # (states, 1 + transitions, 4)
    # (states, colours, targets / 4, neighbours, 4): the probability of leaving for this target or an earlier one
    leaving: Array
    extended: Array  # (states, 1 + thresholds, 4): see `stages.extended`


def tabulate(records: Array, extended: Array, most_states: int, most_neighbours: int = MOST_NEIGHBOURS) -> Tables:
    """`records` has shape (states, 1 + transitions, 4), and may hold several machines of up to `most_states` states."""
    quads, counts = -(-most_states // 4), (min(most_neighbours, MOST_NEIGHBOURS) // WIDTH + 1) * WIDTH
    leaving = np.empty((len(records), len(COLOURS), quads, counts, 4), np.float32)
    _tabulate(records, leaving, np.empty((2, max(4 * quads, records.shape[1]), WIDTH), np.float32))
    return Tables(records[:, 0].copy(), records, leaving, extended)


@compiled
def _tabulate(records: Array, leaving: Array, scratch: Array) -> None:
    """The lanes are numbers of neighbours."""
    chances, wins = rows(scratch, 0), rows(scratch, 1)
    states, colours, quads, counts, _ = leaving.shape
    for state in range(states):
        for colour in range(colours):
            for block in range(counts // WIDTH):
                count = _chances(records, state, colour, real(slot(block)), chances)
                for target in range(4 * quads):
                    wins[target] = 0.0
                _share_out(records, state, count, chances, wins)
                for target in range(1, 4 * quads):
                    wins[target] += wins[target - 1]
                for quad in range(quads):
                    record = wins[4 * quad], wins[4 * quad + 1], wins[4 * quad + 2], wins[4 * quad + 3]
                    scatter(leaving[state, colour, quad], block, record)


@stage
def _chances(records: Array, state: int, colour: int, neighbours: Real, chances: Rows) -> int:
    """That each transition fires if it is tried. Returns the number of the last that can."""
    count = 0
    for k in range(1, records.shape[1]):
        chances[k] = 0.0
        if int(records[state, k, 2]) >> colour & 1:
            chances[k], count = chance_of(real(records[state, k, 0]), real(records[state, k, 1]), neighbours), k
    return count


@traced
def chance_of(offset: Real, slope: Real, neighbours: Real) -> Real:
    return 1.0 / (1.0 + exp2(offset + slope * neighbours))


@stage
def _share_out(records: Array, state: int, count: int, chances: Rows, wins: Rows) -> None:
    """Give each transition a uniform time t of being tried. It wins if it fires and none did before t."""
    for node in range(0 if count <= 4 else 2, 2 if count <= 4 else len(NODES)):
        none_yet = real(WEIGHTS[node])
        for k in range(1, count + 1):
            none_yet *= 1.0 - chances[k] * NODES[node]
        for k in range(1, count + 1):
            wins[int(records[state, k, 3])] += chances[k] * none_yet / (1.0 - chances[k] * NODES[node])
