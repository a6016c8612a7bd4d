"""One run, frame by frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Replay:
    times: NDArray[np.float64]  # (frames,), in seconds
    poses: NDArray[np.float32]  # (frames, robots, 3): x, y, heading in radians
    states: NDArray[np.int64]  # (frames, robots)
