"""What a simulation gives back."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Episodes:
    positions: NDArray[np.float32]  # (episodes, robots, 2), at the end
    snapshots: NDArray[np.float32]  # (episodes, times, robots, 2)
    robot_ticks: NDArray[np.float64] | None = None  # (episodes,), spent in the region that was asked for

    def __len__(self) -> int:
        return len(self.positions)
