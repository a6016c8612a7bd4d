"""Rounds of simulation, each among the profiles that the one before left plausible."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from democho.assessment.calibration.emulator import Cloud, Emulator
from democho.assessment.calibration.likelihood import Likelihood
from democho.assessment.calibration.posterior import WIDELY, Posterior
from democho.assessment.calibration.replicas import Replica
from democho.assessment.calibration.space import Space
from democho.assessment.calibration.stalls import StallCounts
from democho.assessment.calibration.statistics import Statistics
from democho.controller import Controller
from democho.core.geometry import Points

MOST_REPLICAS = 5  # simulated for one profile. With more tracked runs than this, they take turns.
PROFILES_AT_A_TIME = 48  # whole batches on any CPU, and small in memory
ROBOT_SECONDS = 2000 * 20 * 120  # simulated in a round, so that five runs of the usual mission take half a minute
FEWEST_CHUNKS, MOST_CHUNKS = 5, 16  # in a round: the emulator has about a hundred terms to learn
BLUR = 0.03  # added to a round's points, so that it can leave a place where the round before went wrong


class Trial(NamedTuple):
    point: NDArray
    figures: list[float]
    stops: list[float]


@dataclass(frozen=True)
class Fit:
    best: NDArray  # a point of the space
    samples: NDArray  # points that are as plausible as each other
    ahead: NDArray  # points that lie more widely, to go on from


@dataclass
class Fitter:
    controller: Controller
    space: Space
    statistics: Statistics
    random: np.random.Generator
    done: Callable[[float], object]  # is told how many rounds have been simulated so far
    _rounds: float = 0

    def fit(self, replicas: Sequence[Replica], rounds: int, around: NDArray | None = None) -> Fit:
        """The first round looks `around` some points, or else everywhere."""
        tracked, stopped = map(np.array, self.statistics(_together([replica.tracked for replica in replicas])))
        each = min(len(replicas), MOST_REPLICAS)
        trials: list[Trial] = []
        for _ in range(rounds):
            fresh = self.space.rounded(self._spread(around, _profiles_in_a_round(replicas)))
            trials = _among(trials, fresh) + self._try(replicas, fresh)
            points, figures, stops = map(np.array, zip(*trials, strict=True))
            stalls = StallCounts(self.space.stall_rates(points), each * stops, each * stopped)
            posterior = Posterior(Likelihood.of(self.space, Emulator(points, figures, tracked), stalls), self.random)
            around = ahead = posterior.sample(WIDELY)
        samples = posterior.sample()
        best = np.median(posterior.sample(free=posterior.changed(np.median(samples, 0))), 0)
        return Fit(self.space.without_moot(best), samples, ahead)

    def _spread(self, around: NDArray | None, count: int) -> NDArray:
        shape = count, len(self.space.own)
        if around is None:
            return np.where(self.random.random(shape) < 0.3, self.space.own, self.random.random(shape))
        chosen = around[self.random.integers(len(around), size=count)]
        return (chosen + self.random.normal(0, np.hypot(BLUR, 0.3 * around.std(0)), shape)).clip(0, 1)

    def _try(self, replicas: Sequence[Replica], points: NDArray) -> list[Trial]:
        found, each = [], min(len(replicas), MOST_REPLICAS)
        for chunk, first in enumerate(range(0, len(points), PROFILES_AT_A_TIME)):
            profiles = [self.space.profile(point) for point in points[first : first + PROFILES_AT_A_TIME]]
            chosen = [replicas[(chunk * each + k) % len(replicas)] for k in range(each)]
            runs = [replica.simulate(self.controller, profiles, self.random) for replica in chosen]
            found += [self.statistics(_together(tracks)) for tracks in zip(*runs, strict=True)]
            self._rounds += len(profiles) / len(points)
            self.done(self._rounds)
        return [Trial(point, *figures) for point, figures in zip(points, found, strict=True)]


def _profiles_in_a_round(replicas: Sequence[Replica]) -> int:
    one = sum(replica.seconds * replica.tracked.shape[1] for replica in replicas[:MOST_REPLICAS])
    return PROFILES_AT_A_TIME * min(max(round(ROBOT_SECONDS / one / PROFILES_AT_A_TIME), FEWEST_CHUNKS), MOST_CHUNKS)


def _among(trials: list[Trial], points: NDArray) -> list[Trial]:
    """The earlier trials that are still of use, as they lie among these points."""
    cloud = Cloud(points)
    return [trial for trial in trials if cloud.holds(trial.point)]


def _together(tracks: Sequence[Points]) -> Points:
    """With shape (samples, runs, robots, 2). Shorter runs end in NaN."""
    together = np.full((max(map(len, tracks)), len(tracks), *tracks[0].shape[1:]), np.nan, np.float32)
    for run, track in enumerate(tracks):
        together[: len(track), run] = track
    return together
