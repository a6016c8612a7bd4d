"""Train the network of `democho.simulation.network`."""

import numpy as np

from democho.simulation.network import Network
from democho_sim import Array, rows
from democho_sim.compilation import stage


def random_weights(random: np.random.Generator, inputs: int, units: int, outputs: int) -> Array:
    """The weights to the outputs begin at 0."""
    return np.vstack([random.normal(0, 0.5, (inputs + 1, units)), np.zeros((outputs, units))]).astype(np.float32)


def out_of_lanes(network: Network) -> Array:
    count = network.inputs + 1 + len(network.outputs)
    return network.lanes[:, :count].swapaxes(0, 1).reshape(count, -1)


@stage
def backpropagate(network: Network, seen: Array) -> None:
    """One step of back-propagation for the inputs that `forward` last took.

    The caller has replaced each output with its error, times the learning rate.
    """
    lanes, bias, errors = network
    for group in range(len(lanes)):
        units = rows(lanes, group)
        activity = units[bias + 1 + len(errors)]
        slope = 1.0 - abs(activity)
        error = units[bias + len(errors)] * errors[-1]
        for k in range(len(errors) - 1):
            error += units[bias + 1 + k] * errors[k]
        error = error * slope * slope
        for k in range(len(errors)):
            units[bias + 1 + k] += activity * errors[k]
        units[bias] += error
        for k in range(bias):
            units[k] += error * seen[k]
