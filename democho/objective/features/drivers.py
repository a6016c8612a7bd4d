"""Run the comparison over many swarms, on either device."""

from importlib import import_module

import numpy as np

from democho.objective.features.comparison import WORK, SketchTables, Surroundings, compare
from democho_sim import WIDTH, Array
from democho_sim.compilation import compiled
from democho_sim.layout import Grid


def compare_swarms(device: str, around: Surroundings, ranks: int, drawings: SketchTables, positions: Array) -> Array:
    """From positions of shape (episodes, robots, 2) to a row for each episode: its mismatch, then its features."""
    episodes, robots, _ = positions.shape
    features = drawings.means.shape[1]
    room = max(robots, features, drawings.wanted.shape[1])
    flat = np.ascontiguousarray(positions, np.float32).reshape(episodes, 2 * robots)
    if device == "cuda":
        return import_module("democho.objective.features.cuda_driver").compare_swarms(
            around, drawings, ranks, flat, room
        )
    groups = -(-episodes // WIDTH)
    swarms = np.resize(flat, (groups, WIDTH, 2 * robots)).swapaxes(1, 2).copy()
    readings = np.empty((groups, 1 + features, WIDTH), np.float32)
    _compare_groups(around, drawings, ranks, swarms, np.empty((WORK, room, WIDTH), np.float32), readings)
    return readings.swapaxes(1, 2).reshape(-1, 1 + features)[:episodes]


@compiled
def _compare_groups(
    around: Surroundings, drawings: SketchTables, ranks: int, swarms: Array, work: Array, readings: Array
) -> None:
    for group in range(len(swarms)):
        compare(around, drawings, ranks, swarms[group : group + 1], work, readings[group : group + 1], 0)


def prepare(device: str) -> None:
    """Compile now, or load from the cache."""
    one, table, reals = np.float32(1), np.zeros((1, 1), np.uint32), np.zeros((1, 2, 2), np.float32)
    grid = Grid(*np.ones(5, np.float32))
    around = Surroundings(grid, table[0], table, grid, np.zeros(1, np.uint16), one, one)
    compare_swarms(device, around, 1, SketchTables(table, np.zeros(1, np.int64), reals, reals[0, :1], reals), reals)
