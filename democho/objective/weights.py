"""Learned weights, as results and studies list them."""

from typing import Literal

from democho.core.record import Record


class LandmarkWeights(Record):
    """The learned weights of one landmark at one time."""

    landmark: str  # in plain words, such as "black floor" or "nearest robot"
    time: float  # seconds into the run
    # As "ranks", what nearness is worth, from the nearest robot to the farthest. As "gaps", the cost of falling
    # short of the target and the cost of going over it.
    weights: tuple[float, ...]
    kind: Literal["ranks", "gaps"] = "ranks"
