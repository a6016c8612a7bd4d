"""Train the network of `democho.simulation.network`."""

import numpy as np

from democho.controller.percepts import HIDDEN, PERCEPTS
from democho.simulation.network import BIAS, GROUPS, OUTPUTS, ROWS
from democho_sim import Array, rows
from democho_sim.compilation import stage


def random_weights(random: np.random.Generator) -> Array:
    """Shape (ROWS, HIDDEN). The weights to the outputs begin at 0."""
    return np.vstack([random.normal(0, 0.5, (OUTPUTS, HIDDEN)), np.zeros((2, HIDDEN))]).astype(np.float32)


def out_of_lanes(network: Array) -> Array:
    return network[:, :ROWS].swapaxes(0, 1).reshape(ROWS, HIDDEN)


@stage
def backpropagate(network: Array, seen: Array, first: float, second: float) -> None:
    """One step of back-propagation for the percepts that `forward` last took. The errors include the learning rate."""
    for group in range(GROUPS):
        units = rows(network, group)
        activity = units[ROWS]
        slope = 1.0 - abs(activity)
        error = (units[OUTPUTS] * first + units[OUTPUTS + 1] * second) * slope * slope
        units[OUTPUTS] += activity * first
        units[OUTPUTS + 1] += activity * second
        units[BIAS] += error
        for k in range(PERCEPTS):
            units[k] += error * seen[k]
