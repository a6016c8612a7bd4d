"""Judge a controller, or positions from anywhere, with the report that a design has."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from democho.assessment import Assessment, Judge
from democho.assessment.tracked import TrackedJudge
from democho.controller import Controller
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.geometry import Points
from democho.core.outputs import check_new_file, remember_file
from democho.hooks import Hooks, OwnObjective
from democho.inputs import is_controller, load_mission, load_pair
from democho.inputs.tracks import read_tracked_runs
from democho.mission import Mission
from democho.objective.api import score
from democho.objective.file import load_objective
from democho.objective.implied import with_implied_sketch
from democho.objective.landmarks import Landmarks
from democho.objective.scoring import Gaps
from democho.objective.sketch import Sketch, Stage
from democho.objective.terms import LearnedObjective
from democho.optimisers import FIRST_FRESH_SEED

Source = str | Path


@checked
def assess(
    mission: Mission | Source,
    subject: Controller | Source | Sequence[Source],
    *,
    objective: LearnedObjective | OwnObjective | Source | None = None,
    out: Source | None = None,
    force: bool = False,
    rotation: float | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Assessment:
    """`subject` is a controller (its string, its file or a run folder), or files of tracked positions.

    A learned `objective` scores it too, and stands in for the sketch where nothing is drawn. A function
    of your own takes the place of the mission's objective, for a controller.
    `out` names a file for the report. A file that is there is replaced only with `force`, or if democho wrote it.
    """
    if out:
        check_new_file(Path(out), force)
    mission = mission if isinstance(mission, Mission) else load_mission(mission)
    own, given = (objective, None) if callable(objective) else (None, objective)
    learned = load_objective(given) if isinstance(given, Source) else given
    if learned and not mission.demonstrations:
        mission = with_implied_sketch(learned, Landmarks(Sketch(mission)))
    judge = Judge(mission, threads=threads, device=device, hooks=Hooks(own))
    sources = [subject] if isinstance(subject, Controller | str | Path) else list(subject)
    files = [source for source in sources if not isinstance(source, Controller) and not is_controller(source)]
    if len(sources) != 1 and not 0 < len(files) == len(sources):
        raise InputError("Give one controller, or files of positions. Assess several controllers one at a time.")
    if files and own:
        raise InputError("An objective of your own scores simulated runs. Call it on your tracked positions yourself.")
    if files:
        assessment, page = _of_positions(judge, files, rotation, learned, bool(out))
    else:
        assessment, page = _of_controller(judge, load_pair(judge.mission, sources[0])[1], learned, bool(out))
    if out:
        write_file(Path(out), page)
        remember_file(Path(out))
    return assessment


def _of_controller(
    judge: Judge, controller: Controller, objective: LearnedObjective | None, with_report: bool
) -> tuple[Assessment, str]:
    from democho.runs.designer import first_replay
    from democho.runs.report.page import render_assessment

    if not judge.has_objective:
        judge.stage_at(None)  # refuses a mission that has nothing to judge by
    episodes = judge.fresh_runs(controller)
    assessment = judge.assess(controller, episodes)
    if objective:
        assessment = assessment.model_copy(update={"learned_score": _score_of(judge, objective, controller)})
    if not with_report:
        return assessment, ""
    runs = list(episodes.snapshots.swapaxes(0, 1))
    return assessment, render_assessment(judge, assessment, runs, controller, first_replay(judge, controller))


def _score_of(judge: Judge, objective: LearnedObjective, controller: Controller) -> float:
    """The mean over the judge's fresh seeds."""
    gaps, seeds = Gaps(objective, Landmarks(judge.sketch)), range(FIRST_FRESH_SEED, FIRST_FRESH_SEED + judge.runs)
    snapshots = judge.simulator.run([controller] * len(seeds), seeds, times=gaps.times).snapshots
    return round(float(gaps.score(objective, gaps(snapshots)).mean()), 4)


def _of_positions(
    judge: Judge, files: list[Source], rotation: float | None, objective: LearnedObjective | None, with_report: bool
) -> tuple[Assessment, str]:
    from democho.runs.report.page import render_assessment

    tracked = TrackedJudge(judge, read_tracked_runs(files, judge.mission, rotation=rotation))
    assessment, positions = tracked.assess(), tracked.positions
    if objective:
        assessment = _with_score_of(positions, assessment, judge.mission, objective)
    return assessment, render_assessment(judge, assessment, list(positions.values())) if with_report else ""


def _with_score_of(
    positions: Mapping[Stage, list[Points]], assessment: Assessment, mission: Mission, objective: LearnedObjective
) -> Assessment:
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
