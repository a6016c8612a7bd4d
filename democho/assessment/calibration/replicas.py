"""Tracked runs, and simulated ones that start as they did and are seen through the same tracker."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from democho.assessment.motion import STEP, is_slow, resample, sample_times, tracker_jitter, without_spikes
from democho.assessment.tracked.starts import shows_starts, starting_as
from democho.controller import Controller
from democho.core.geometry import Points
from democho.inputs.tracks import TrackedRun
from democho.mission import Mission, Noise
from democho.simulation import Simulator

ERRORS = 8  # draws of the tracker's error for each run, which the simulated runs take in turn


@dataclass(frozen=True)
class Replica:
    """Positions have shape (samples, robots, 2), with a sample every STEP, for all the mission's robots."""

    run: TrackedRun
    tracked: Points
    errors: Points  # (ERRORS, samples, robots, 2): jitter, and NaN where the tracker saw nothing
    jitter: float
    simulator: Simulator

    @property
    def seconds(self) -> float:
        return (len(self.tracked) - 1) * STEP

    def until(self, seconds: float) -> "Replica":
        samples = len(sample_times(seconds))
        return replace(self, tracked=self.tracked[:samples], errors=self.errors[:, :samples])

    def simulate(
        self, controller: Controller, profiles: Sequence[Noise], random: np.random.Generator, *, jitter: bool = True
    ) -> Points:
        """A run for each profile, as the tracker would have reported it: with its gaps, and perhaps its jitter."""
        count, at = len(profiles), sample_times(self.seconds)
        times = self.run.times[self.run.times <= self.seconds].clip(0) if is_slow(self.run.times) else at
        seeds = random.integers(2**32, size=count)
        runs = self.simulator.run([controller] * count, seeds, noise=profiles, times=times.tolist(), until=self.seconds)
        paths = runs.snapshots if times is at else _between(times, runs.snapshots, at)
        return paths + (self.errors * jitter)[np.arange(count) % ERRORS]


def replicate(
    mission: Mission, run: TrackedRun, longest: float, random: np.random.Generator, threads: int | None
) -> Replica:
    unseen = [(0, 0), (0, mission.robots - len(run.robots)), (0, 0)]
    positions = np.pad(without_spikes(run.times, run.positions), unseen, constant_values=np.nan)
    at, jitter = sample_times(min(run.times[-1], mission.seconds, longest)), tracker_jitter(run.times, positions)
    tracked = resample(run.times, positions, at)
    errors = [resample(run.times, random.normal(0 * positions, jitter), at) for _ in range(ERRORS)]
    simulator = Simulator(starting_as(run, mission) if shows_starts(run) else mission, threads=threads)
    return Replica(run, tracked.astype(np.float32), np.array(errors, np.float32), jitter, simulator)


def _between(times: NDArray, paths: Points, at: NDArray) -> Points:
    """Straight lines between the samples of each run, as `resample` draws them."""
    shares, before = np.modf(np.interp(at, times, np.arange(len(times))))
    first, second = (paths.take(before.astype(int) + k, 1, mode="clip") for k in range(2))
    return first + (second - first) * shares.astype(np.float32)[:, None, None]
