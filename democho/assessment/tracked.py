"""The verdict for runs that were not simulated here."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from democho.assessment.judge import Judge
from democho.assessment.records import Assessment
from democho.core.geometry import Points
from democho.inputs.tracks import TrackedRun, notes_of
from democho.inputs.tracks.moments import judged_moments
from democho.objective.sketch import Stage


class TrackedJudge:
    """`positions` has, for each stage that was tracked, the robots that were seen in each run."""

    def __init__(self, judge: Judge, runs: Sequence[TrackedRun]) -> None:
        self._judge = judge
        self.runs, self._moments = zip(*(judged_moments(run, judge.mission) for run in runs), strict=True)
        found: dict[Stage, list[tuple[TrackedRun, Points]]] = {stage: [] for stage in judge.sketch.stages}
        for run, moments in zip(self.runs, self._moments, strict=True):
            for time, swarm in moments.items():
                found[judge.stage_at(time)].append((run, _seen(swarm)))
        self._judged = {stage: judged for stage, judged in found.items() if judged}
        self.positions = {stage: [swarm for _, swarm in judged] for stage, judged in self._judged.items()}

    def assess(self) -> Assessment:
        judge, robots = self._judge, self._judge.mission.robots
        found = judge.verdict(self.positions, lambda stage: [_starts(*judged) for judged in self._judged[stage]])
        summary = [*found.summary, *notes_of(self.runs)]
        summary += [
            f"No positions were given for {s.time:g} s." for s in judge.sketch.stages if s not in self.positions
        ]
        if (fewest := min(len(swarm) for swarms in self.positions.values() for swarm in swarms)) < robots:
            summary.append(
                f"A run has positions for only {fewest} of the {robots} robots. The others count as off the drawing."
            )
        return found.model_copy(update={"summary": tuple(summary)})


def _seen(swarm: Points) -> Points:
    return swarm[~np.isnan(swarm[:, 0])]


def _starts(run: TrackedRun, swarm: Points) -> Points | None:
    """Trackers mix robots up, so each is taken to have started at the nearest place where one did."""
    start = _seen(run.at(0))
    return start[KDTree(start).query(swarm)[1]][None] if len(start) and len(run.times) > 1 else None
