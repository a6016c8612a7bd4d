"""Where a design runs its episodes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.hooks import NO_HOOKS, Hooks
from democho.mission import Noise
from democho.objective.sketch import Sketch
from democho.optimisers import Optimiser, Trial
from democho.simulation import Episodes, Simulator

Measurements = NDArray[np.float32]
ROBOT_TICKS_A_CALL = 50_000_000  # well under a second, so that a design can stop promptly
LANES = 32


class Stopped(Exception):
    """The user has had enough."""


class MeasurementLog(Protocol):
    """Measurements that an earlier attempt at the same design has already taken."""

    def recall(self, trials: Sequence[Trial]) -> Measurements | None: ...

    def record(self, trials: Sequence[Trial], measurements: Measurements) -> None: ...


@dataclass(frozen=True)
class Metric:
    """What to take from each episode: a row of numbers, whose first is its score unless a method says otherwise."""

    read: Callable[[Episodes], NDArray[np.floating]]
    times: Sequence[float] = ()
    region: shapely.Geometry | None = None
    noise: Noise | None = None  # by default, the mission's


class Evaluator:
    def __init__(
        self,
        sketch: Sketch,
        simulator: Simulator,
        log: MeasurementLog | None = None,
        stop: Callable[[], bool] = bool,
        hooks: Hooks = NO_HOOKS,
    ) -> None:
        mission = self.mission = sketch.mission
        self.sketch = sketch
        self.simulator = simulator
        self.hooks = hooks
        self.episodes = 0
        self._log = log
        self._stop = stop
        self._chunk = max(2, simulator.capacity, ROBOT_TICKS_A_CALL // (mission.robots * max(mission.ticks, 300)))
        if self._chunk > LANES:
            self._chunk -= self._chunk % LANES

    def measure(self, trials: Sequence[Trial], metric: Metric) -> Measurements:
        chunks = (trials[start : start + self._chunk] for start in range(0, len(trials), self._chunk))
        return np.concatenate([self._measure(chunk, metric) for chunk in chunks])

    def _measure(self, trials: Sequence[Trial], metric: Metric) -> Measurements:
        def take() -> Measurements:
            controllers, seeds = zip(*trials, strict=True)
            episodes = self.simulator.run(
                controllers, seeds, times=metric.times, region=metric.region, noise=metric.noise
            )
            return metric.read(episodes).astype(np.float32).reshape(len(trials), -1)

        return self.spend(len(trials), trials, take)

    def spend(self, episodes: int, trials: Sequence[Trial], take: Callable[[], Measurements]) -> Measurements:
        """A row for each trial, from log or else from `take`, which runs so many episodes."""
        if self._stop():
            raise Stopped
        measurements = self._log.recall(trials) if self._log else None
        if measurements is None:
            measurements = np.ascontiguousarray(take())  # as recalled, so that sums over it round alike
            if self._log:
                self._log.record(trials, measurements)
        self.episodes += episodes
        return measurements

    def serve(
        self,
        optimisers: Sequence[Optimiser],
        metric: Metric,
        score: Callable[[Measurements], NDArray[np.floating]] = lambda measurements: measurements[:, 0],
    ) -> Iterator[list[tuple[Sequence[Trial], Measurements]]]:
        """Run optimisers to their end side by side, which makes wide batches. Yields what each batch read for each."""
        while any(batches := [optimiser.ask() for optimiser in optimisers]):
            measurements = self.measure([trial for batch in batches for trial in batch], metric)
            shares = np.split(measurements, np.cumsum([len(batch) for batch in batches])[:-1])
            for optimiser, share in zip(optimisers, shares, strict=True):
                if len(share):
                    optimiser.tell(score(share))
            yield list(zip(batches, shares, strict=True))
