"""One tick of either CPU driver, for compiled code that acts between ticks."""

from typing import Any

import numpy as np

from democho_sim.compilation import stage
from democho_sim.drivers import large_swarm, small_swarms
from democho_sim.drivers.neighbours import NeighbourSearch
from democho_sim.drivers.state import Swarms
from democho_sim.layout import World


@stage
def run_tick(world: World, swarms: Swarms, search: NeighbourSearch | None, tick: int, needs: int) -> None:
    """`swarms` and `search` are a batch's own. Only a `LargeSwarm` has a `search`."""
    one: Any = np.int64(1)  # for a literal, Numba would compile the simulator a second time
    if search is None:
        small_swarms.advance(world, swarms, tick, one, needs)
    else:
        large_swarm.advance(world, swarms, search, tick, one, needs)
