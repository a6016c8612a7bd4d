"""The verdict for runs that were not simulated here."""

from collections.abc import Sequence

from democho.assessment.judge import Judge
from democho.assessment.records import Assessment
from democho.core.errors import InputError
from democho.core.geometry import Points
from democho.mission import Demonstration, Mission
from democho.objective.sketch import Stage


def assess_tracked(
    mission: Mission,
    runs: Sequence[Demonstration],
    notes: Sequence[str] = (),
    *,
    threads: int | None = None,
    device: str = "cpu",
) -> Assessment:
    """Each run is a set of positions at a demonstrated time; by default, the last. `notes` join the summary."""
    judge = Judge(mission, threads=threads, device=device)
    by_stage: dict[Stage, list[Points]] = {}
    for number, run in enumerate(runs, 1):
        if len(run.points) > mission.robots:
            raise InputError(
                f"Run {number} has {len(run.points)} positions, and the mission has {mission.robots} robots. "
                "Tell moments apart with a `time` or `frame` column, and runs with a `run` column."
            )
        by_stage.setdefault(judge.stage_at(run.time), []).append(run.positions)
    found = judge.verdict({stage: by_stage[stage] for stage in judge.sketch.stages if stage in by_stage})
    summary = [*found.summary, *notes]
    summary += [f"No positions were given for {s.time:g} s." for s in judge.sketch.stages if s not in by_stage]
    if (fewest := min(len(run.points) for run in runs)) < mission.robots:
        summary.append(f"As few as {fewest} of the {mission.robots} robots were tracked; only those are judged.")
    return found.model_copy(update={"summary": tuple(summary)})
