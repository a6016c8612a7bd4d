"""The driver for a GPU."""

import math
from functools import partial

import numpy as np

from democho_sim.drivers import cuda_kernel
from democho_sim.drivers.cuda_device import WARP, cuda, resident, to_device
from democho_sim.drivers.cuda_kernel import BLOCK, ROWS
from democho_sim.drivers.state import Batch, Setup
from democho_sim.layout import World
from democho_sim.vectors.primitives import Array

THREADS = 2**18  # in a batch: enough to fill the largest GPUs


class CudaSwarms(Batch):
    @staticmethod
    def capacity(robots: int) -> int:
        """The most episodes in a batch."""
        return THREADS // robots

    def __init__(self, world: World, setup: Setup) -> None:
        super().__init__(world, setup)
        episodes, robots, _ = setup.poses.shape
        in_a_block = min(_episodes_in_a_block(robots), episodes)
        blocks, threads = math.ceil(episodes / in_a_block), in_a_block * robots
        self._stream = cuda.stream()  # so that other threads' batches fill the GPU as this one tails off
        self._kernel = cuda_kernel.advance[blocks, threads, self._stream]
        self._rows = cuda.device_array((ROWS, blocks * threads), np.float32)
        on_device = to_device(setup, partial(cuda.to_device, stream=self._stream))
        self._arguments = resident(world), on_device, self._rows
        self._is_placed = False

    def advance(self, ticks: int) -> None:
        self._kernel(*self._arguments, self.tick, ticks)
        self._stream.synchronize()
        self.tick, self._is_placed = self.tick + ticks, True

    def read(self, first_row: int, count: int = 1) -> Array:
        if not self._is_placed:
            self.advance(0)
        episodes, robots, _ = self.setup.poses.shape
        values = self._rows[first_row : first_row + count].copy_to_host(stream=self._stream)
        self._stream.synchronize()
        return values.T.reshape(-1, robots, count)[:episodes]


def _episodes_in_a_block(robots: int) -> int:
    """The fewest that about fill their warps, since a block's warps wait for each other in every tick."""
    counts = range(1, BLOCK // robots + 1)
    return max(counts, key=lambda count: min(count * robots / (WARP * math.ceil(count * robots / WARP)), 0.9))
