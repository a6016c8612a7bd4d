"""What every set of features offers."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from democho.core.record import Record

Vectors = NDArray[np.floating]


class Block(NamedTuple):
    """The part of a feature vector that belongs to one landmark."""

    landmark: str
    time: float
    size: int


class Features(Protocol):
    blocks: list[Block]
    expert: Vectors  # μ_E, the demonstrations' mean

    def __call__(self, snapshots: Vectors) -> Vectors:
        """From positions of shape (episodes, stages, robots, 2) to (episodes, features)."""


def nearness(distance: Vectors, scale: float) -> Vectors:
    """10^(−2x/d): 1 at the landmark, and 0.01 at the distance d."""
    return np.exp(distance * float(-2 * np.log(10) / scale))


class LandmarkWeights(Record):
    """One block of the learned weights. A positive weight pays for being near the landmark."""

    landmark: str  # in plain words, such as "black patch" or "nearest robot"
    time: float  # seconds into the run
    weights: tuple[float, ...]  # from the nearest robot to the farthest
