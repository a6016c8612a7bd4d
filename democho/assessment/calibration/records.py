"""What a calibration found of each setting, and of each measure."""

from dataclasses import dataclass
from typing import Literal

from democho.assessment.motion import Measure

# The tracks moved a value, or agree with the mission's own, or say too little, or the controller has no use for it.
Finding = Literal["fitted", "agrees", "not told", "not used"]


@dataclass(frozen=True)
class Estimate:
    """One setting. Unless it was fitted, `value` is the mission's own. A `message_cap` of None is no cap."""

    name: str
    value: float | None
    own: float | None
    finding: Finding
    interval: tuple[float | None, float | None] | None = None  # it holds the lab's value with a chance of 95%


@dataclass(frozen=True)
class Check:
    """A measure of the held-out tracks, and the range of 95% of simulated runs before and after calibration."""

    measure: Measure
    tracked: float
    before: tuple[float, float]
    after: tuple[float, float]

    @property
    def held_before(self) -> bool:
        return self._is_within(self.before)

    @property
    def holds_after(self) -> bool:
        return self._is_within(self.after)

    def _is_within(self, bounds: tuple[float, float]) -> bool:
        """As they are shown, since a smaller difference is within a tracker's error."""
        low, tracked, high = (
            round(value * self.measure.scale, self.measure.decimals) for value in (bounds[0], self.tracked, bounds[1])
        )
        return low <= tracked <= high
