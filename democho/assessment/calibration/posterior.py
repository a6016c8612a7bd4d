"""Which profiles could have given the tracks."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from democho.assessment.calibration.likelihood import Likelihood

EVIDENCE = 2.7  # the gain in chi-square at which a setting leaves its own value: chance gives it 1 time in 10
AS_GIVEN, CLOSE = 0.4, 0.04  # the prior: with this chance a setting is about this close to the mission's own
PARTICLES, STAGES, MOVES = 400, 30, 6  # ten particles lie beyond each end of an interval
WIDELY = 0.25  # the trust in the tracks at which points lie twice as widely as they allow


class Posterior:
    def __init__(self, likelihood: Likelihood, random: np.random.Generator) -> None:
        self.likelihood, self.own, self.random = likelihood, likelihood.space.own, random
        # Rival explanations of the tracks all have a say in which figures count, or the first would shut out the rest.
        rivals = self.sample(WIDELY * likelihood.trust(likelihood.emulator.points))
        self.likelihood = likelihood.forgiving(rivals).tempered(rivals)

    def sample(self, trust: float = 1, free: NDArray | bool = True) -> NDArray:
        """Points drawn by annealing. With `trust` below 1 the tracks count for less, which spreads the points.

        Settings that are not `free` are held at the mission's own values.
        """
        simulated = self.likelihood.emulator.points
        points, weight = np.where(free, simulated[self.random.integers(len(simulated), size=PARTICLES)], self.own), 0.0
        for following in np.geomspace(1e-3, trust, STAGES):
            chances = softmax((weight - following) / 2 * self.likelihood.misfit(points))
            points, weight = points[self.random.choice(PARTICLES, PARTICLES, p=chances)], following
            points = self._metropolis(points, weight, free)
        return points

    def changed(self, start: NDArray) -> NDArray:
        """Which settings must differ from the mission's own. They go back one by one, until that spoils the fit."""
        free, space = np.ones(len(self.own), bool), self.likelihood.space
        if not self.likelihood.stalls.tracked.any() and not space.base.stall_rate:  # only a stall can show stalls
            free[space.axes["stall_rate"]] = False
        best, cost = self.likelihood.optimum(start, free)
        while free.any():
            trials = [free & (np.arange(len(free)) != k) for k in np.flatnonzero(free)]
            fits = [self.likelihood.optimum(best, trial) for trial in trials]
            least = int(np.argmin([trial_cost for _, trial_cost in fits]))
            if fits[least][1] > cost + EVIDENCE:
                break
            free, (best, cost) = trials[least], fits[least]
        return free

    def _metropolis(self, points: NDArray, weight: float, free: NDArray | bool) -> NDArray:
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
        misfit = weight * self.likelihood.misfit(points) + (self.likelihood.guards(points) ** 2).sum(1)
        density = np.log(1 - AS_GIVEN + AS_GIVEN * near).sum(1) - misfit / 2
        return np.where(((points >= 0) & (points <= 1)).all(1), density, -np.inf)
