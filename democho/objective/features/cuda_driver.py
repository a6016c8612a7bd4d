"""The comparison on a GPU, with a thread for each episode."""

import numpy as np

from democho.objective.features.comparison import WORK, SketchTables, Surroundings, compare
from democho_sim import WARP, Array, cuda, kernel, resident


def compare_swarms(around: Surroundings, drawings: SketchTables, ranks: int, swarms: Array, room: int) -> Array:
    episodes, block = len(swarms), min(len(swarms), WARP)
    work = cuda.device_array((WORK * episodes, room, 1), np.float32)
    readings = cuda.device_array((episodes, 1 + drawings.means.shape[1], 1), np.float32)
    launch = compare_each[-(-episodes // block), block]
    launch(resident(around), resident(drawings), ranks, cuda.to_device(swarms.reshape(episodes, -1, 1)), work, readings)
    return readings.copy_to_host()[..., 0]


@kernel
def compare_each(
    around: Surroundings, drawings: SketchTables, ranks: int, swarms: Array, work: Array, readings: Array
) -> None:
    episode = cuda.grid(1)
    if episode < len(swarms):
        compare(around, drawings, ranks, swarms, work, readings, episode)
