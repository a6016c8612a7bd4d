"""Which profiles could have given the tracks, by the emulator."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares
from scipy.special import softmax

from democho.assessment.calibration.emulator import Emulator
from democho.assessment.calibration.space import Space
from democho.assessment.calibration.stalls import StallCounts

# No profile describes a lab exactly. Each figure may be off by this share of its variance, and a few by far more.
DISCREPANCY, DEGREES_OF_FREEDOM = 0.3, 3
EVIDENCE = 2.7  # the gain in chi-square at which a setting leaves its own value: chance gives it 1 time in 10
AS_GIVEN, CLOSE = 0.4, 0.04  # the prior: with this chance a setting is about this close to the mission's own
PARTICLES, STAGES, MOVES = 400, 30, 6  # enough for intervals that are steady to a tenth of their width
WIDELY = 0.25  # the trust in the tracks at which points lie twice as widely as they allow
NUDGE = 1e-4  # for derivatives


class Posterior:
    """A synthetic likelihood: the tracked figures are taken to scatter normally about the emulator's."""

    def __init__(self, space: Space, emulator: Emulator, stalls: StallCounts, random: np.random.Generator) -> None:
        self.space, self.emulator, self.stalls, self.own, self.random = space, emulator, stalls, space.own, random
        discrepancy = np.full(len(emulator.correlation), DISCREPANCY)
        self._whiten = _whitening(emulator.correlation, discrepancy)
        # Rival explanations of the tracks all have a say in which figures count, or the first would shut out the rest.
        rivals = self.sample(WIDELY * self._trust(emulator.points))
        self._whiten = _whitening(emulator.correlation, self._discrepancy(discrepancy, rivals))
        self._whiten = self._tempered(self._trust(rivals))

    def sample(self, trust: float = 1, free: NDArray | bool = True) -> NDArray:
        """Points drawn by annealing. With `trust` below 1 the tracks count for less, which spreads the points.

        Settings that are not `free` are held at the mission's own values.
        """
        points = self.emulator.points[self.random.integers(len(self.emulator.points), size=PARTICLES)]
        points, weight = np.where(free, points, self.own), 0.0
        for following in np.geomspace(1e-3, trust, STAGES):
            chances = softmax((weight - following) / 2 * self._misfit(points))
            points, weight = points[self.random.choice(PARTICLES, PARTICLES, p=chances)], following
            points = self._stirred(points, weight, free)
        return points

    def changed(self, start: NDArray) -> NDArray:
        """Which settings must differ from the mission's own. They go back one by one, until that spoils the fit."""
        free = np.ones(len(self.own), bool)
        if not self.stalls.tracked.any() and not self.space.base.stall_rate:  # only a stall can show stalls
            free[self.space.stall_axis] = False
        best, cost = self._optimum(start, free)
        while free.any():
            trials = [free & (np.arange(len(free)) != k) for k in np.flatnonzero(free)]
            fits = [self._optimum(best, trial) for trial in trials]
            least = int(np.argmin([trial_cost for _, trial_cost in fits]))
            if fits[least][1] > cost + EVIDENCE:
                break
            free, (best, cost) = trials[least], fits[least]
        return free

    def _optimum(self, start: NDArray, free: NDArray) -> tuple[NDArray, float]:
        """And its chi-square. Settings that are not free are at the mission's own values."""

        def residuals(values: NDArray) -> NDArray:
            points = np.tile(self.own, (len(values), 1))
            points[:, free] = values
            return np.concatenate([self._residuals(points), self._guards(points)], 1)

        def slopes(values: NDArray) -> NDArray:
            found = residuals(values + NUDGE * np.eye(len(values) + 1, len(values), -1))
            return (found[1:] - found[0]).T / NUDGE

        point = self.own.copy()
        if free.any():
            bounds = self.emulator.cloud.low[free] - NUDGE, self.emulator.cloud.high[free] + NUDGE
            first = np.clip(start[free], *bounds)
            point[free] = least_squares(lambda x: residuals(x[None])[0], first, slopes, bounds, ftol=1e-4).x.clip(0, 1)
        return point, float((residuals(point[None, free]) ** 2).sum())

    def _residuals(self, points: NDArray) -> NDArray:
        stalls = self.stalls.residuals(self.space.stall_rates(points))
        return np.concatenate([self.emulator.gaps(points) @ self._whiten.T, stalls], 1)

    def _guards(self, points: NDArray) -> NDArray:
        """More residuals, which keep a fit where the emulator holds, and lean faintly to the mission's own values."""
        return np.concatenate([self.emulator.cloud.overreach(points), 2 * (points - self.own)], 1)

    def _misfit(self, points: NDArray) -> NDArray:
        return (self._residuals(points) ** 2).sum(1)

    def _trust(self, points: NDArray) -> float:
        """1 if the best fit, sought from these points, is as good as a true profile's would be, and else less."""
        best = self._optimum(points[self._misfit(points).argmin()], np.ones(len(self.own), bool))[0]
        expected = np.trace(self._whiten @ self.emulator.correlation @ self._whiten.T)
        return float(min(1, expected / self._misfit(best[None])[0]))

    def _tempered(self, trust: float) -> NDArray:
        """Where even the best fit is poor, the details count for that much less, but the overall figures do not."""
        correlation, count = self.emulator.correlation, self.emulator.overall
        overall = _whitening(correlation[:count, :count], np.full(count, DISCREPANCY)) @ np.eye(count, len(correlation))
        return np.concatenate([trust**0.5 * self._whiten, (1 - trust) ** 0.5 * overall])

    def _discrepancy(self, variances: NDArray, points: NDArray) -> NDArray:
        """Figures that these points cannot match count for less. These are EM steps for Student's t."""
        gaps = self.emulator.gaps(points)
        for _ in range(12):
            precision = np.linalg.inv(self.emulator.correlation + np.diag(variances))
            squares = ((gaps @ precision * variances) ** 2).mean(0) + variances - variances**2 * precision.diagonal()
            usual = max(DISCREPANCY, np.median(squares))
            variances = (DEGREES_OF_FREEDOM * usual + squares) / (DEGREES_OF_FREEDOM + 1)
        return variances

    def _stirred(self, points: NDArray, weight: float, free: NDArray | bool) -> NDArray:
        """Metropolis steps along the differences between points, each in a random part of the settings."""
        density, random = self._log_density(points, weight), self.random
        for _ in range(MOVES):
            steps = (random.permutation(points) - random.permutation(points)) * random.uniform(0, 1, (PARTICLES, 1))
            moving = free & (random.random(points.shape) < random.choice([0.15, 0.4, 1], (PARTICLES, 1)))
            trials = points + moving * (steps + random.normal(0, 0.002, points.shape))
            found = self._log_density(trials, weight)
            taken = found - density > -random.exponential(size=PARTICLES)
            points, density = np.where(taken[:, None], trials, points), np.where(taken, found, density)
        return points

    def _log_density(self, points: NDArray, weight: float) -> NDArray:
        near = np.exp(-0.5 * ((points - self.own) / CLOSE) ** 2) / (CLOSE * np.sqrt(2 * np.pi))
        misfit = weight * self._misfit(points) + (self._guards(points) ** 2).sum(1)
        density = np.log(1 - AS_GIVEN + AS_GIVEN * near).sum(1) - misfit / 2
        return np.where(((points >= 0) & (points <= 1)).all(1), density, -np.inf)


def _whitening(correlation: NDArray, discrepancy: NDArray) -> NDArray:
    return np.linalg.inv(np.linalg.cholesky(correlation + np.diag(discrepancy)))
