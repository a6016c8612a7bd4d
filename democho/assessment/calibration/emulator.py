"""A quick stand-in for the simulator: the figures that a profile is expected to give, and how they scatter."""

import numpy as np
from numpy.typing import NDArray

from democho.assessment.calibration.statistics import OVERALL

PENALTIES = 10.0 ** np.arange(-1, 4, 0.5)  # of the ridge regression; each figure takes the one that predicts it best
MARGIN = 1.1  # how far past the simulated profiles the regression is trusted


class Cloud:
    """The region that some points fill."""

    def __init__(self, points: NDArray) -> None:
        self.low, self.high, self.centre, self.spread = (
            points.min(0),
            points.max(0),
            points.mean(0),
            points.std(0) + 1e-6,
        )
        self._whiten = np.linalg.inv(np.linalg.cholesky(np.cov(points.T) + 1e-6 * np.eye(points.shape[1])))
        distances = self._distance(points)
        self._core, self._radius = np.quantile(distances, 0.95), MARGIN * distances.max()

    def holds(self, point: NDArray) -> bool:
        return bool(((point >= self.low) & (point <= self.high)).all() and self._distance(point) <= self._core)

    def overreach(self, points: NDArray) -> NDArray:
        """How far each point is outside: along each axis, and then from the centre. A tenth of a spread counts as 1."""
        beyond = np.maximum(self._distance(points) - self._radius, 0)
        return 10 * np.column_stack([(points - points.clip(self.low, self.high)) / self.spread, beyond])

    def _distance(self, points: NDArray) -> NDArray:
        return np.linalg.norm((points - self.centre) @ self._whiten.T, axis=-1)


class Emulator:
    """A polynomial in the settings for each figure. A gap is from the tracked figure, in units of its scatter."""

    def __init__(self, points: NDArray, figures: NDArray, tracked: NDArray) -> None:
        self.points, self.cloud, self._pairs = points, Cloud(points), np.triu_indices(points.shape[1])
        varies = figures.std(0) > 1e-6
        self.overall = int(varies[:OVERALL].sum())
        gaps = (figures - tracked)[:, varies]
        weights, offsets, left_out = _ridge(self._terms(points), gaps)
        scatter = left_out.std(0)
        self._weights, self._offsets = weights / scatter, offsets / scatter
        self.correlation = np.corrcoef(left_out.T)

    def gaps(self, points: NDArray) -> NDArray:
        """With shape (points, figures)."""
        return self._terms(points) @ self._weights + self._offsets

    def _terms(self, points: NDArray) -> NDArray:
        """Higher terms are scaled down, so that the penalty gives them up first."""
        z = (points - self.cloud.centre) / self.cloud.spread
        return np.concatenate([z, 0.25 * z[:, self._pairs[0]] * z[:, self._pairs[1]], 0.1 * z * z * z], 1)


def _ridge(terms: NDArray, targets: NDArray) -> tuple[NDArray, NDArray, NDArray]:
    """Weights, offsets, and each sample's error when it is left out. scikit-learn's RidgeCV takes seconds for this."""
    left, sizes, right = np.linalg.svd(terms - terms.mean(0), full_matrices=False)
    centred = targets - targets.mean(0)
    along, kept = left.T @ centred, sizes**2 / (sizes**2 + PENALTIES[:, None])
    errors = np.array([(centred - left * k @ along) / (1 - 1 / len(terms) - left**2 @ k)[:, None] for k in kept])
    best = (errors**2).sum(1).argmin(0)
    weights = right.T @ (along * sizes[:, None] / (sizes[:, None] ** 2 + PENALTIES[best]))
    return weights, targets.mean(0) - terms.mean(0) @ weights, errors[best, :, np.arange(len(best))].T
