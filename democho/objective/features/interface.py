"""What every set of features offers."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from democho.core.record import Record

Vectors = NDArray[np.floating]


class Block(NamedTuple):
    """The part of a feature vector that belongs to one landmark."""

    landmark: str
    time: float
    size: int


def nearness(distance: Vectors, scale: float) -> Vectors:
    """10^(−2x/d): 1 at the landmark, and 0.01 at the distance d."""
    return np.exp(distance * float(-2 * np.log(10) / scale))


class LandmarkWeights(Record):
    """The learned weights of one landmark at one time."""

    landmark: str  # in plain words, such as "black floor" or "nearest robot"
    time: float  # seconds into the run
    # As "ranks", what nearness is worth, from the nearest robot to the farthest. As "gaps", the cost of falling
    # short of the target and the cost of going over it.
    weights: tuple[float, ...]
    kind: Literal["ranks", "gaps"] = "ranks"
