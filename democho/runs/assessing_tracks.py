"""Assess tracked runs, and write their report."""

from collections.abc import Mapping, Sequence

from democho.assessment import Judge
from democho.assessment.tracked import TrackedAssessment, TrackedJudge
from democho.assessment.tracked.starts import starting_as
from democho.controller import Controller
from democho.core.geometry import Points
from democho.inputs.tracks import TrackedRun
from democho.mission import Mission
from democho.objective.api import score
from democho.objective.sketch import Stage
from democho.objective.terms import LearnedObjective


def of_tracks(
    judge: Judge,
    runs: Sequence[TrackedRun],
    controller: Controller | None,
    objective: LearnedObjective | None,
    with_report: bool,
) -> tuple[TrackedAssessment, str]:
    """`controller` is the one that the robots ran."""
    tracked = TrackedJudge(judge, runs)
    assessment = tracked.assess(controller)
    if objective:
        assessment = _with_score_of(tracked.positions, assessment, judge.mission, objective)
    return assessment, _report(judge, tracked, assessment, controller) if with_report else ""


def _with_score_of(
    positions: Mapping[Stage, list[Points]],
    assessment: TrackedAssessment,
    mission: Mission,
    objective: LearnedObjective,
) -> TrackedAssessment:
    whole = {
        stage.time: [swarm for swarm in swarms if len(swarm) == mission.robots] for stage, swarms in positions.items()
    }
    update: dict[str, object] = {}
    if all(whole.values()):
        scores = [score(objective, mission, swarms, time).mean() for time, swarms in whole.items()]
        update["learned_score"] = round(float(sum(scores)) / len(scores), 4)
    if sum(map(len, whole.values())) < sum(map(len, positions.values())):
        update["summary"] = (*assessment.summary, "The learned objective scores only the runs that have every robot.")
    return assessment.model_copy(update=update)


def _report(judge: Judge, tracked: TrackedJudge, assessment: TrackedAssessment, controller: Controller | None) -> str:
    from democho.runs.designer import first_replay
    from democho.runs.report.page import render_tracked
    from democho.runs.report.tracked import Replays, replayed

    replays: Replays = {}
    for index in replayed(tracked.runs, judge.mission):
        run, simulated = tracked.runs[index], None
        if controller and assessment.runs[index].simulated:
            simulated = first_replay(Judge(starting_as(run, judge.mission), sketch=judge.sketch), controller)
        replays[index] = run, simulated
    is_simulated = any(run.simulated for run in assessment.runs)
    return render_tracked(judge, assessment, tracked.shown, controller if is_simulated else None, replays)
