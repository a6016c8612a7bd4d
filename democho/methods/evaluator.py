"""Run a design's trials, count their episodes, and keep their measurements for resuming."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from democho.assessment import Judge
from democho.hooks import NO_HOOKS, Hooks
from democho.mission import Noise
from democho.objective.sketch import Sketch
from democho.optimisers import Optimiser, Trial
from democho.optimisers.interface import ShortTrial
from democho.simulation import Episodes
from democho.simulation.watching import Region, Watch

Measurements = NDArray[np.float32]
ROBOT_TICKS_A_CALL = 50_000_000  # well under a second, so that a design can stop promptly
LANES = 32  # a multiple of every CPU's width, so that no batch is part empty


class Stopped(Exception):
    """The user has had enough."""


class MeasurementLog(Protocol):
    """Measurements that an earlier attempt at the same design has already taken."""

    def recall(self, trials: Sequence[Trial]) -> Measurements | None: ...

    def record(self, trials: Sequence[Trial], measurements: Measurements) -> None: ...


@dataclass(frozen=True)
class Metric:
    """What to take from each episode in one mission: a row of numbers, whose first is by default its score."""

    read: Callable[[Episodes], NDArray[np.floating]]
    times: Sequence[float] = ()
    region: Region | None = None
    profiles: Sequence[Noise] = ()  # of which a trial's seed picks one; by default, the mission's own
    watch: Watch | None = None
    until: float | None = None  # seconds after which the rest of an episode is of no interest


class Evaluator:
    """A trial is an episode in each of the missions, on one seed, as irace runs a block of instances.

    So optimisers know nothing of arenas, and no candidate gains by drawing the easier ones.
    """

    def __init__(
        self,
        judges: Sequence[Judge],
        log: MeasurementLog | None = None,
        stop: Callable[[], bool] = bool,
        hooks: Hooks = NO_HOOKS,
    ) -> None:
        self.sketches = [judge.sketch for judge in judges]
        self._simulators = [judge.simulator for judge in judges]
        # For the methods that take one mission.
        self.mission, self.sketch, self.simulator = judges[0].mission, judges[0].sketch, judges[0].simulator
        self.hooks = hooks
        self.episodes = 0
        self._log = log
        self._stop = stop
        work = sum(judge.mission.robots * max(judge.mission.ticks, 300) for judge in judges)
        self._chunk = max(2, self.simulator.capacity, ROBOT_TICKS_A_CALL // work)
        if self._chunk > LANES:
            self._chunk -= self._chunk % LANES

    def of_sketch(self, sketch: Sketch) -> "Evaluator":
        """For another mission within the same design, with its own count of episodes."""
        judge = Judge(sketch.mission, threads=self.simulator.threads, device=self.simulator.device, sketch=sketch)
        return Evaluator([judge], self._log, self._stop, self.hooks)

    def measure(self, trials: Sequence[Trial], *metrics: Metric) -> Measurements:
        """A row for each trial: what each mission's metric reads, side by side."""
        chunks = [trials[start : start + self._chunk] for start in range(0, len(trials), self._chunk)]
        return np.concatenate([self.spend(len(c) * len(metrics), c, partial(self._take, c, metrics)) for c in chunks])

    def _take(self, trials: Sequence[Trial], metrics: Sequence[Metric]) -> Measurements:
        (controllers, seeds), rows = zip(*trials, strict=True), []
        for simulator, metric in zip(self._simulators, metrics, strict=True):
            noise = [metric.profiles[seed % len(metric.profiles)] for seed in seeds] if metric.profiles else None
            episodes = simulator.run(
                controllers,
                seeds,
                times=metric.times,
                region=metric.region,
                noise=noise,
                watch=metric.watch,
                until=metric.until,
            )
            rows.append(metric.read(episodes).astype(np.float32).reshape(len(trials), -1))
        return np.hstack(rows)

    def spend(self, episodes: int, trials: Sequence[Trial], take: Callable[[], Measurements]) -> Measurements:
        """A row for each trial, from the log or else from `take`, which runs so many episodes."""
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
        optimiser: Optimiser,
        *metrics: Metric,
        score: Callable[[Measurements], NDArray[np.floating]] = lambda measurements: measurements[:, 0],
        short: Sequence[Metric] = (),
    ) -> Iterator[tuple[Sequence[Trial], Measurements]]:
        """Run an optimiser to its end. Yields each batch of whole episodes, and what was measured of it.

        `short` are the metrics of short trials.
        """
        while trials := optimiser.ask():
            is_short = isinstance(trials[0], ShortTrial)
            measurements = self.measure(trials, *(short if is_short else metrics))
            optimiser.tell(score(measurements))
            if not is_short:
                yield trials, measurements
