"""The verdict for runs that were not simulated here."""

from collections.abc import Callable, Sequence

from scipy.spatial import KDTree

from democho.assessment.judge import Judge
from democho.assessment.records import Assessment
from democho.core.errors import InputError
from democho.core.geometry import Points
from democho.mission import Demonstration
from democho.mission.paint import marks_of
from democho.objective.sketch import Stage

StartOf = Callable[[Points], Points | None]


def assess_runs(
    judge: Judge, runs: Sequence[Demonstration], notes: Sequence[str] = (), start_of: StartOf = lambda _: None
) -> Assessment:
    """Each run is a set of positions at a demonstrated time; by default, the last. `notes` join the summary.

    `start_of` gives the first frame of the run that some positions are from, if it is known.
    """
    positions, robots = by_stage(judge, runs), judge.mission.robots
    found = judge.verdict(positions, lambda stage: [_paired(swarm, start_of(swarm)) for swarm in positions[stage]])
    summary = [*found.summary, *notes]
    summary += [f"No positions were given for {s.time:g} s." for s in judge.sketch.stages if s not in positions]
    if (fewest := min(len(swarm) for swarms in positions.values() for swarm in swarms)) < robots:
        summary.append(
            f"A run has positions for only {fewest} of the {robots} robots. The others count as off the drawing."
        )
    return found.model_copy(update={"summary": tuple(summary)})


def _paired(swarm: Points, start: Points | None) -> Points | None:
    """Trackers mix robots up, so each is taken to have started at the nearest place where one did."""
    return None if start is None else start[KDTree(start).query(swarm)[1]][None]


def by_stage(judge: Judge, runs: Sequence[Demonstration]) -> dict[Stage, list[Points]]:
    """In the order of time."""
    found: dict[Stage, list[Points]] = {}
    for number, run in enumerate(runs, 1):
        positions = marks_of(run, judge.mission)
        if len(positions) > judge.mission.robots:
            raise InputError(
                f"Run {number} has {len(positions)} positions, and the mission has {judge.mission.robots} robots. "
                "Tell moments apart with a `time` or `frame` column, and runs with a `run` column."
            )
        found.setdefault(judge.stage_at(run.time), []).append(positions)
    return {stage: found[stage] for stage in judge.sketch.stages if stage in found}
