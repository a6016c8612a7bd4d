"""What the robots that stopped for good say about the rate of stalls.

They are too few for a normal approximation: one robot that stops where no simulated one ever does is proof enough.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls
from scipy.special import xlogy

RAREST = 0.002  # the least count that is ever expected, as a tracker may lock on to something that is not a robot


class StallCounts:
    """A Poisson count in each situation: the stops that the controller means, and stalls as their rate gives."""

    def __init__(self, rates: NDArray, simulated: NDArray, tracked: NDArray) -> None:
        """`simulated` has a row of counts for each of the `rates`."""
        terms = np.stack([np.ones_like(rates), rates], 1)
        weights = 1 / np.sqrt(rates + 0.1 * rates.mean() + 1e-6)[:, None]  # counts at low rates scatter least
        self._lines = np.array([nnls(terms * weights, counts)[0] for counts in (simulated * weights).T])
        expected = self._expected(rates)
        # Where the controller stops robots, their number depends on other settings too, and so scatters more.
        self._dispersion = np.maximum(((simulated - expected) ** 2 / expected).mean(0), 1)
        self.tracked = tracked

    def residuals(self, rates: NDArray) -> NDArray:
        """The signed roots of the deviances, with shape (rates, situations)."""
        expected, tracked = self._expected(rates), self.tracked
        deviances = 2 * (xlogy(tracked, tracked / expected) - tracked + expected) / self._dispersion
        return np.sign(expected - tracked) * np.sqrt(np.abs(deviances))

    def _expected(self, rates: NDArray) -> NDArray:
        return RAREST + self._lines[:, 0] + np.maximum(rates, 0)[:, None] * self._lines[:, 1]
