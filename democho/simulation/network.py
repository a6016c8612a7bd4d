"""A small network: inputs, one layer of softsign units, and linear outputs.

Its weights have a column for each unit, and a row for each input, one for the units' biases and one for each output.
Compiled code holds the units in the lanes of the simulator's vectors, so their number is a multiple of 16.
"""

from typing import NamedTuple

import numpy as np

from democho_sim import WIDTH, Array, rows
from democho_sim.compilation import stage
from democho_sim.layout import aligned


class Network(NamedTuple):
    lanes: Array  # (groups, rows, WIDTH): the weights, then the units' activity, then their terms of one output
    inputs: int
    outputs: Array  # as `forward` last left them


def in_lanes(weights: Array, inputs: int) -> Network:
    count, units = weights.shape
    lanes = aligned(units // WIDTH, count + 2, WIDTH)
    lanes[:, :count] = weights.reshape(count, -1, WIDTH).swapaxes(0, 1)
    return Network(lanes, inputs, np.zeros(count - inputs - 1, np.float32))


@stage
def forward(network: Network, seen: Array) -> None:
    """Each output is Σ v a / (1 + |a|) over the units, with a = w·inputs + bias."""
    lanes, bias, outputs = network
    activity = bias + 1 + len(outputs)
    for group in range(len(lanes)):
        units = rows(lanes, group)
        total = units[bias]
        for k in range(bias):
            total += units[k] * seen[k]
        units[activity] = total / (1.0 + abs(total))
    for output in range(len(outputs)):
        for group in range(len(lanes)):
            units = rows(lanes, group)
            units[activity + 1] = units[activity] * units[bias + 1 + output]
        outputs[output] = _sum(lanes, activity + 1)


@stage
def _sum(lanes: Array, row: int) -> np.float32:
    total = np.float32(0)
    for group in range(len(lanes)):
        terms = lanes[group, row]
        for k in range(0, WIDTH, 4):
            total += (terms[k] + terms[k + 1]) + (terms[k + 2] + terms[k + 3])
    return total
