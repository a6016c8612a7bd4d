"""Whether two sets of runs could have come from the same swarm."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import special

from democho.core.geometry import nearest_peer
from democho.mission import Mission
from democho.mission.colours import COLOURS, colour_at, colours_on
from democho.mission.floor import compile_floor

Samples = NDArray[np.float64]

FALSE_ALARMS = 0.01  # over all the measures of one comparison
NEGLIGIBLE_SHARE = 0.05  # of the swarm: one robot in twenty
NEGLIGIBLE_SPACING = 1.0  # centimetres
NEGLIGIBLE_SHIFT = 3.5  # centimetres: half a robot
ON_TARGET = "robots on the target"


@dataclass(frozen=True)
class Measure:
    name: str
    values: Samples  # one for each run
    negligible: float  # a difference of means that matters to nobody


@dataclass(frozen=True)
class Difference:
    name: str
    first: float
    second: float
    error: float  # the standard error of `first - second`
    freedom: int
    negligible: float

    @property
    def z(self) -> float:
        return (self.first - self.second) / max(self.error, 1e-9)

    @property
    def margin(self) -> float:
        """Half the 95% confidence interval of the difference."""
        return float(special.stdtrit(self.freedom, 0.975)) * self.error

    def matters(self, comparisons: int) -> bool:
        """It is beyond sampling error, allowing for how many were looked at, and it is not negligible."""
        chance = 2 * special.stdtr(self.freedom, -abs(self.z))
        return bool(chance < FALSE_ALARMS / comparisons and abs(self.first - self.second) > self.negligible)


def measure(mission: Mission, positions: NDArray[np.floating]) -> list[Measure]:
    """Of positions (runs, robots, 2)."""
    points = np.asarray(positions, float)
    few = NEGLIGIBLE_SHARE * mission.robots
    found = [Measure(name, inside.sum(1).astype(float), few) for name, inside in _places(mission, points).items()]
    centre = points.mean(1)
    found += [Measure(f"mean {axis}, cm", 100 * centre[:, i], NEGLIGIBLE_SHIFT) for i, axis in enumerate("xy")]
    if mission.robots > 1:
        spread = np.linalg.norm(points - centre[:, None], axis=-1).mean(1)
        found.append(Measure("spread, cm", 100 * spread, NEGLIGIBLE_SHIFT))
        found.append(Measure("nearest peer, cm", 100 * nearest_peer(points, 0).mean(1), NEGLIGIBLE_SPACING))
    return found


def compare(mission: Mission, first: NDArray[np.floating], second: NDArray[np.floating]) -> list[Difference]:
    return [_difference(a, b) for a, b in zip(measure(mission, first), measure(mission, second), strict=True)]


def _places(mission: Mission, points: Samples) -> dict[str, NDArray[np.bool_]]:
    objective = mission.objective
    if objective and objective.is_about_regions:
        target = shapely.union_all([region.geometry for region in objective.regions])
        return {ON_TARGET: shapely.intersects_xy(target, points[..., 0], points[..., 1])}
    under = colour_at(compile_floor(mission), points)
    return {f"robots on {colour}": under == COLOURS.index(colour) for colour in sorted(colours_on(mission) - {"grey"})}


def _difference(a: Measure, b: Measure) -> Difference:
    """The variance is pooled, as it would be the same: a few runs that all score 0 do not make a certainty."""
    m, n = len(a.values), len(b.values)
    variance = (m * a.values.var() + n * b.values.var()) / (m + n - 2)
    error = float(np.sqrt(variance * (1 / m + 1 / n)))
    return Difference(a.name, float(a.values.mean()), float(b.values.mean()), error, m + n - 2, a.negligible)
