"""The tests. Samples are oriented so that more is better."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Sample = NDArray[np.floating]
ALPHA = 0.05  # the level that papers on AutoMoDe use
MOST_FOR_EXACT = 49  # as in R
# Vargha and Delaney's thresholds, as distances from one half.
EFFECTS = ((0.21, "large"), (0.14, "medium"), (0.06, "small"), (0, "negligible"))


class RankSum(NamedTuple):
    p: float  # two-sided
    least_p: float  # that samples of these sizes could give
    a12: float  # the chance that a design from the first beats one from the second, a tie counting half

    @property
    def effect(self) -> str:
        return next(name for bar, name in EFFECTS if round(abs(self.a12 - 0.5), 9) >= bar)


class Friedman(NamedTuple):
    blocks: int
    mean_ranks: Sample  # 1 is the best
    # None if there are too few blocks for any order to be significant.
    statistic: float | None = None
    p: float | None = None
    half_width: float | None = None  # two methods differ if their intervals do not overlap


def rank_sum(first: Sample, second: Sample) -> RankSum:
    """Wilcoxon's test: exact, or with ties or large samples the normal approximation, corrected for continuity."""
    m, n, distinct = len(first), len(second), len({*first, *second})
    exact = distinct == m + n and max(m, n) <= MOST_FOR_EXACT
    test = stats.mannwhitneyu(first, second, method="exact" if exact else "asymptotic")
    return RankSum(float(test.pvalue) if distinct > 1 else 1.0, least_p(m, n), float(test.statistic) / (m * n))


def least_p(m: int, n: int) -> float:
    return 2 / math.comb(m + n, m)


def holm(p: Sequence[float]) -> list[float]:
    order = np.argsort(p, kind="stable")
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(np.array(p)[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1).tolist()


def friedman(table: Sample) -> Friedman:
    """`table` has shape (blocks, methods). Ties are corrected for, and the intervals are Conover's.

    scipy's function refuses two methods, and gives neither ranks nor intervals.
    """
    b, k = table.shape
    ranks = stats.rankdata(-table, axis=1)
    if (b - 1) * math.log(math.factorial(k)) < -math.log(ALPHA):
        return Friedman(b, ranks.mean(0))
    sums, squares = ranks.sum(0), np.square(ranks).sum()
    spread = squares - b * k * (k + 1) ** 2 / 4
    statistic = (k - 1) * np.square(sums - b * (k + 1) / 2).sum() / spread if spread else 0.0
    freedom = (b - 1) * (k - 1)
    critical = stats.t.ppf(1 - ALPHA / 2, freedom) * math.sqrt(2 * (b * squares - np.square(sums).sum()) / freedom)
    return Friedman(b, ranks.mean(0), float(statistic), float(stats.chi2.sf(statistic, k - 1)), critical / (2 * b))
