"""One run, frame by frame."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SHOWN_STEPS = 240  # two a second in the usual mission, which keeps reports and animations small


@dataclass(frozen=True)
class Replay:
    times: NDArray[np.float64]  # (frames,), in seconds
    poses: NDArray[np.float32]  # (frames, robots, 3): x, y, heading in radians
    states: NDArray[np.int64]  # (frames, robots)


def shown_stride(ticks: int) -> int:
    """The ticks between the frames of a replay that is to be watched, in a mission of this length."""
    return max(1, ticks // SHOWN_STEPS)
