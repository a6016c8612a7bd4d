"""What every set of features offers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.floating]


class Block(NamedTuple):
    """The part of a feature vector that belongs to one landmark."""

    landmark: str
    time: float
    size: int


def nearness(distance: Vectors, scale: float) -> Vectors:
    """10^(−2x/d): 1 at the landmark, and 0.01 at the distance d."""
    return np.exp(distance * float(-2 * np.log(10) / scale))
