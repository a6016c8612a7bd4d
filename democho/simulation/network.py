"""A small network: percepts, one layer of softsign units, and two linear outputs.

Its weights have shape (ROWS, HIDDEN): a row for each percept, one for the units' biases and one for each output.
Compiled code holds the units in the lanes of the simulator's vectors.
"""

import numpy as np

from democho.controller.percepts import HIDDEN, PERCEPTS
from democho_sim import WIDTH, Array, Real, rows
from democho_sim.compilation import stage
from democho_sim.layout import aligned

BIAS, OUTPUTS = PERCEPTS, PERCEPTS + 1
ROWS = OUTPUTS + 2
GROUPS = HIDDEN // WIDTH


def in_lanes(weights: Array) -> Array:
    """Shape (GROUPS, ROWS + 3, WIDTH). The last rows are for the units' activity and the outputs' terms."""
    network = aligned(GROUPS, ROWS + 3, WIDTH)
    network[:, :ROWS] = weights.reshape(ROWS, GROUPS, WIDTH).swapaxes(0, 1)
    return network


@stage
def forward(network: Array, seen: Array) -> tuple[Real, Real]:
    """Each output is Σ v a / (1 + |a|) over the units, with a = w·percepts + bias."""
    for group in range(GROUPS):
        units = rows(network, group)
        total = units[BIAS]
        for k in range(PERCEPTS):
            total += units[k] * seen[k]
        activity = total / (1.0 + abs(total))
        units[ROWS], units[ROWS + 1], units[ROWS + 2] = (
            activity,
            activity * units[OUTPUTS],
            activity * units[OUTPUTS + 1],
        )
    return _sum(network, ROWS + 1), _sum(network, ROWS + 2)


@stage
def _sum(network: Array, row: int) -> np.float32:
    total = np.float32(0)
    for group in range(GROUPS):
        terms = network[group, row]
        for k in range(0, WIDTH, 4):
            total += (terms[k] + terms[k + 1]) + (terms[k + 2] + terms[k + 3])
    return total
