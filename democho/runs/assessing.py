"""Judge a controller, or positions from anywhere, with the report that a design has."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from democho.assessment import Assessment, Judge
from democho.controller import Controller
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.outputs import check_new_file, remember_file
from democho.hooks import Hooks, OwnObjective
from democho.inputs import Paths, controller_file, is_controller, load_mission, load_pair
from democho.inputs.tracks import Frame, read_tracked_runs
from democho.inputs.tracks.arrays import runs_of_arrays
from democho.mission import Mission, Noise
from democho.objective.file import FILE_NAME, load_objective
from democho.objective.implied import with_implied_sketch
from democho.objective.landmarks import Landmarks
from democho.objective.scoring import Gaps
from democho.objective.sketch import Sketch
from democho.objective.terms import OWN_LANDMARK, LearnedObjective
from democho.optimisers import FIRST_FRESH_SEED
from democho.runs.assessing_tracks import of_tracks

Source = str | Path


@checked
def assess(
    mission: Mission | Source,
    subject: Controller | Source | NDArray[Any] | Sequence[Any] | None = None,
    *,
    controller: Controller | Source | None = None,
    demos: Paths | None = None,
    profile: Noise | Source | None = None,
    objective: LearnedObjective | OwnObjective | Source | None = None,
    frame_rate: float | None = None,
    frame: Frame | None = None,
    out: Source | None = None,
    force: bool = False,
    rotation: float | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Assessment:
    """`subject` is a controller (its string, its file or a run folder), or tracked positions: files, folders or arrays.

    A run folder as `mission` gives its own controller and learned objective, unless others are named.
    An array has the shape (robots, 2) or (runs, robots, 2). With a `frame_rate` it is a whole track, with the shape
    (frames, robots, 2), or several. `frame` turns a tracker's coordinates into the mission's. With the `controller`
    that tracked robots ran, they are compared with simulated runs from the same starts, under `profile`.

    A learned `objective` scores the subject too, and stands in for the sketch where nothing is drawn. A function
    of your own takes the place of the mission's objective, for a controller.
    `out` names a file for the report. A file that is there is replaced only with `force`, or if democho wrote it.
    """
    if out:
        check_new_file(Path(out), force)
    folder = Path(mission) if isinstance(mission, Source) and Path(mission).is_dir() else None
    controller, files, arrays = _sort_out(subject, controller)
    is_tracked = bool(files) or arrays is not None
    if not is_tracked and (frame_rate or frame not in (None, Frame())):
        raise InputError("A frame and a frame rate are for tracked positions, and none were given.")
    if not is_tracked and controller is None and not folder:
        name = mission.name if isinstance(mission, Mission) else mission
        raise InputError(f"{name} is not a run folder. Name one, or a mission and then a controller or positions.")
    if controller is None and folder and (not is_tracked or (folder / controller_file(folder)).exists()):
        controller = folder
    own, given = (objective, None) if callable(objective) else (None, objective)
    if is_tracked and own:
        raise InputError("An objective of your own scores simulated runs. Call it on your tracked positions yourself.")
    mission = load_mission(mission, demos=demos, profile=profile, rotation=rotation)
    learned = load_objective(given) if isinstance(given, Source) else given
    learned = learned or (_objective_of(folder) if folder and not demos else None)
    if learned and not mission.demonstrations:
        mission = with_implied_sketch(learned, Landmarks(Sketch(mission)))
    judge = Judge(mission, threads=threads, device=device, hooks=Hooks(own))
    loaded = None if controller is None else load_pair(mission, controller)[1]
    if loaded and not is_tracked:
        assessment, page = _of_controller(judge, loaded, learned, bool(out))
    elif arrays is None:
        runs = read_tracked_runs(files, mission, frame_rate=frame_rate, frame=frame, rotation=rotation)
        assessment, page = of_tracks(judge, runs, loaded, learned, bool(out))
    else:
        runs = runs_of_arrays(arrays, mission, frame_rate=frame_rate, frame=frame)
        assessment, page = of_tracks(judge, runs, loaded, learned, bool(out))
    if out:
        write_file(Path(out), page)
        remember_file(Path(out))
    return assessment


def _sort_out(
    subject: Any, controller: Controller | Source | None
) -> tuple[Controller | Source | None, list[Source], NDArray[Any] | Sequence[Any] | None]:
    """The controller, the files of positions, and the arrays of them."""
    if subject is None:
        return controller, [], None
    sources = [subject] if isinstance(subject, Controller | Source) else subject
    if not isinstance(sources, Sequence) or not all(isinstance(s, Controller | str | PathLike) for s in sources):
        return controller, [], subject
    files = [source for source in sources if not isinstance(source, Controller) and not is_controller(source)]
    controllers = [source for source in (*sources, controller) if source is not None and source not in files]
    if len(controllers) > 1 or not sources:
        raise InputError("Give one controller, or files of positions. Assess several controllers one at a time.")
    return controllers[0] if controllers else controller, files, None


def _objective_of(folder: Path) -> LearnedObjective | None:
    """That of a run folder, unless it needs landmarks that only the user's Python function can give."""
    if not (folder / FILE_NAME).is_file():
        return None
    learned = load_objective(folder)
    own = any(term.landmark.startswith(OWN_LANDMARK) for goal in learned.goals for term in goal.terms)
    return None if own else learned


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
