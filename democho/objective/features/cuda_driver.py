"""The gaps on a GPU, with a thread for each swarm."""

import numpy as np

from democho.objective.features.gaps import ArenaTables, GoalTables, measure
from democho_sim import WARP, Array, cuda, kernel, resident


def gaps_of(arena: ArenaTables, goal: GoalTables, positions: Array) -> Array:
    (count, robots, _), (terms, room, _) = positions.shape, goal.targets.shape
    swarms = cuda.to_device(np.ascontiguousarray(positions, np.float32).reshape(count, -1, 1))
    scratch, values, gaps = (
        cuda.device_array((*shape, 1), np.float32)
        for shape in ((count, robots), (count * terms, room), (count, 2 * terms))
    )
    block = min(count, WARP)
    measure_each[-(-count // block), block](resident(arena), resident(goal), swarms, scratch, values, gaps)
    return gaps.copy_to_host()[..., 0]


@kernel
def measure_each(
    arena: ArenaTables, goal: GoalTables, swarms: Array, scratch: Array, values: Array, gaps: Array
) -> None:
    swarm = cuda.grid(1)
    if swarm < len(swarms):
        measure(arena, goal, swarms, scratch, values, gaps, swarm)
