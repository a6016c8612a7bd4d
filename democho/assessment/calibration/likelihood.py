"""How badly a profile explains the tracks, by the emulator and the counts of stalls."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from democho.assessment.calibration.emulator import Emulator
from democho.assessment.calibration.space import Space
from democho.assessment.calibration.stalls import StallCounts

# No profile describes a lab exactly. Each figure may be off by this share of its variance, and a few by far more.
DISCREPANCY, DEGREES_OF_FREEDOM = 0.3, 3
LEANING = 2  # so that crossing a setting's whole scale costs 4 in chi-square: enough only to break ties
NUDGE = 1e-4  # for derivatives


@dataclass(frozen=True)
class Likelihood:
    """A synthetic one: the tracked figures are taken to scatter normally about the emulator's."""

    space: Space
    emulator: Emulator
    stalls: StallCounts
    whiten: NDArray  # turns the emulator's gaps into independent residuals

    @classmethod
    def of(cls, space: Space, emulator: Emulator, stalls: StallCounts) -> "Likelihood":
        return cls(space, emulator, stalls, _whitening(emulator.correlation, DISCREPANCY))

    def misfit(self, points: NDArray) -> NDArray:
        """The chi-square of each."""
        return (self._residuals(points) ** 2).sum(1)

    def guards(self, points: NDArray) -> NDArray:
        """More residuals, which keep a fit where the emulator holds, and lean to the mission's own values."""
        return np.concatenate([self.emulator.cloud.overreach(points), LEANING * (points - self.space.own)], 1)

    def optimum(self, start: NDArray, free: NDArray) -> tuple[NDArray, float]:
        """And its chi-square. Settings that are not free are at the mission's own values."""

        def residuals(values: NDArray) -> NDArray:
            points = np.tile(self.space.own, (len(values), 1))
            points[:, free] = values
            return np.concatenate([self._residuals(points), self.guards(points)], 1)

        def slopes(values: NDArray) -> NDArray:
            found = residuals(values + NUDGE * np.eye(len(values) + 1, len(values), -1))
            return (found[1:] - found[0]).T / NUDGE

        point = self.space.own.copy()
        if free.any():
            bounds = self.emulator.cloud.low[free] - NUDGE, self.emulator.cloud.high[free] + NUDGE
            first = np.clip(start[free], *bounds)
            point[free] = least_squares(lambda x: residuals(x[None])[0], first, slopes, bounds, ftol=1e-4).x.clip(0, 1)
        return point, float((residuals(point[None, free]) ** 2).sum())

    def trust(self, points: NDArray) -> float:
        """1 if the best fit, sought from these points, is as good as a true profile's would be, and else less."""
        best, _ = self.optimum(points[self.misfit(points).argmin()], np.ones(points.shape[1], bool))
        expected = np.trace(self.whiten @ self.emulator.correlation @ self.whiten.T)
        return float(min(1, expected / self.misfit(best[None])[0]))

    def forgiving(self, points: NDArray) -> "Likelihood":
        """Figures that these points cannot match count for less. These are EM steps for Student's t."""
        gaps, correlation = self.emulator.gaps(points), self.emulator.correlation
        variances = np.full(len(correlation), DISCREPANCY)
        for _ in range(12):
            precision = np.linalg.inv(correlation + np.diag(variances))
            squares = ((gaps @ precision * variances) ** 2).mean(0) + variances - variances**2 * precision.diagonal()
            usual = max(DISCREPANCY, np.median(squares))
            variances = (DEGREES_OF_FREEDOM * usual + squares) / (DEGREES_OF_FREEDOM + 1)
        return replace(self, whiten=_whitening(correlation, variances))

    def tempered(self, points: NDArray) -> "Likelihood":
        """Where even the best fit is poor, the details count for that much less, but the overall figures do not."""
        trust, correlation, count = self.trust(points), self.emulator.correlation, self.emulator.overall
        overall = _whitening(correlation[:count, :count], DISCREPANCY) @ np.eye(count, len(correlation))
        return replace(self, whiten=np.concatenate([trust**0.5 * self.whiten, (1 - trust) ** 0.5 * overall]))

    def _residuals(self, points: NDArray) -> NDArray:
        stalls = self.stalls.residuals(self.space.stall_rates(points))
        return np.concatenate([self.emulator.gaps(points) @ self.whiten.T, stalls], 1)


def _whitening(correlation: NDArray, discrepancy: NDArray | float) -> NDArray:
    return np.linalg.inv(np.linalg.cholesky(correlation + discrepancy * np.eye(len(correlation))))
