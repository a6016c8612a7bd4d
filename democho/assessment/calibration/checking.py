"""Test a fit on tracks that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from democho.assessment.calibration.records import Check
from democho.assessment.calibration.replicas import Replica
from democho.assessment.motion import MEASURES, STEP, measure_motion, sample_times, usual_range
from democho.controller import Controller
from democho.core.geometry import Points
from democho.inputs.tracks.run import listed
from democho.mission import Mission, Noise

ONE_IN = 4  # runs is held out
MOST_HELD_OUT = 3  # as each is simulated many times
RUNS = 96  # simulated for each of them, before and after


@dataclass(frozen=True)
class Split:
    fitted: Sequence[Replica]
    held_out: Sequence[Replica]
    since: float = 0  # seconds into the held-out runs, from which they count

    @classmethod
    def of(cls, replicas: Sequence[Replica]) -> "Split":
        """The last runs are held out, or the second half of a single one."""
        if len(replicas) == 1:
            half = (replicas[0].run.times[0] + replicas[0].seconds) // (2 * STEP) * STEP
            return cls([replicas[0].until(half)], replicas, half)
        count = min(max(1, len(replicas) // ONE_IN), MOST_HELD_OUT)
        return cls(replicas[:-count], replicas[-count:])

    def __str__(self) -> str:
        return "the second half of the run" if self.since else listed(replica.run.name for replica in self.held_out)


def check(
    mission: Mission, controller: Controller, split: Split, fitted: Noise, random: np.random.Generator
) -> tuple[Check, ...]:
    """Each measure is a mean over the held-out runs. One that their tracks do not show is left out."""

    def measures(replica: Replica, times: NDArray, positions: Points) -> list[float]:
        counted = (times >= split.since) & (times <= replica.seconds)
        motion = measure_motion(mission, times[counted], positions[counted])
        return [getattr(motion, measure.field) for measure in MEASURES]

    def ranges(profile: Noise) -> list[tuple[float, float]]:
        found = [
            [
                measures(each, sample_times(each.seconds), run)
                for run in each.simulate(controller, [profile] * RUNS, random, jitter=False)
            ]
            for each in split.held_out
        ]
        return [usual_range(figures) for figures in np.mean(found, 0).T]

    tracked = np.mean([measures(each, each.run.times, each.run.positions) for each in split.held_out], 0)
    checks = map(Check, MEASURES, tracked.tolist(), ranges(mission.noise), ranges(fitted))
    return tuple(each for each in checks if np.isfinite(each.tracked))
