"""`democho.design` and `resume`, and the steps of them that the command line and the studio take one by one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from democho.controller import Controller
from democho.controller.fsm_config import holds_machine
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.progress import progress_bar
from democho.hooks import NO_HOOKS, Hooks, OwnLandmarks, OwnObjective
from democho.inputs import load_arena, load_demonstrations, load_mission, load_pair
from democho.methods.records import Progress
from democho.mission import Demonstration, Mission, Noise
from democho.objective.file import FILE_NAME, load_objective
from democho.objective.terms import LearnedObjective
from democho.optimisers import OptimiserFactory
from democho.runs.cues import WITHOUT_CUES, offer_cues
from democho.runs.design import Design
from democho.runs.designer import Designer
from democho.runs.folder import PLAN, Run, check_vacant
from democho.runs.plan import Plan, make_plan
from democho.runs.result import Cues
from democho.runs.writing import MISSION

MissionSource = Mission | str | Path
Drawn = Demonstration | str | Path | Sequence[Demonstration | str | Path]
Follow = Callable[[Run, Iterator[Progress]], object]


@checked
def design(
    mission: MissionSource | Sequence[MissionSource] | None = None,
    demonstrations: Drawn | None = None,
    *,
    rotation: float | None = None,
    out: Path | None = None,
    seed: int | None = None,
    budget: int | None = None,
    method: str = "democho",
    optimizer: str | OptimiserFactory | None = None,
    objective: OwnObjective | LearnedObjective | str | Path | None = None,
    landmarks: OwnLandmarks | None = None,
    start: Controller | str | Path | None = None,
    emphasis: Mapping[str, float] | None = None,
    modules: str | None = None,
    states: int | None = None,
    suggest_cues: bool = False,
    lamps_only: bool = False,
    front: str | None = None,
    iterations: int | None = None,
    profile: Noise | str | Path | None = None,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool = True,
    on_progress: Callable[[Progress], object] = id,
) -> Design:
    """Design one controller for a mission, or for a list of them. Files are written only if `out` is given.

    `demonstrations`, or the files that hold them, replace the first mission's own. `objective` is a learned one to
    design for, with its file or its run folder as well, or else a function that scores final positions. `start` is a
    controller or a run folder to search on from; a run folder also gives the missions, if none are named. `emphasis`
    gives factors on the learned terms by landmark, such as {"even spread": 0}.
    """
    missions = [mission] if isinstance(mission, MissionSource) else mission or ()
    own = objective if callable(objective) else None
    hooks = Hooks(own, landmarks, optimizer if callable(optimizer) else None)
    chosen: dict[str, Any] = {
        "seed": seed,
        "budget": budget,
        "method": method,
        "optimizer": optimizer,
        "device": device,
    }
    chosen |= {"front": front, "iterations": iterations, "modules": modules, "states": states, "emphasis": emphasis}
    given = None if callable(objective) else objective
    plan = plan_design(missions, hooks, given, start, demonstrations, rotation, profile, **chosen)
    check_vacant(out)
    cued = None
    if suggest_cues or lamps_only:
        with progress_bar("Searching for cues", shown=progress):
            offer = offer_cues(plan, threads, floor=not lamps_only)
        cued = offer.plan if offer else None
    if out is None:
        return _in_memory(plan, cued, threads, hooks, partial(watch, progress=progress, on_progress=on_progress))
    return _finished(begin(out, plan, cued, hooks), threads, progress, on_progress)


@checked
def resume(
    folder: Path,
    *,
    objective: OwnObjective | None = None,
    landmarks: OwnLandmarks | None = None,
    optimizer: OptimiserFactory | None = None,
    threads: int | None = None,
    progress: bool = True,
    on_progress: Callable[[Progress], object] = id,
) -> Design:
    """Continue a design that was stopped. A run folder holds no code, so give it your own functions again."""
    return _finished(Run.open(folder, Hooks(objective, landmarks, optimizer)), threads, progress, on_progress)


@checked
def load_design(folder: Path) -> Design:
    """The design in a run folder, as `design` gave it."""
    run = Run.open(folder)
    result = run.required_result()
    # Only the folder's mission has a sketch that came from the user's own landmarks.
    mission = load_mission(folder / MISSION) if result.implied_sketch else run.mission
    return Design(run.designed_controller(result), result, mission, folder)


def _finished(run: Run, threads: int | None, progress: bool, on_progress: Callable[[Progress], object]) -> Design:
    finish(run, threads, lambda each, steps: watch(steps, each.settings.budget, progress, on_progress))
    return load_design(run.folder)


def watch(steps: Iterator[Progress], budget: int, progress: bool, on_progress: Callable[[Progress], object]) -> None:
    """Take a design's steps to their end. The bar gives no time left, as a search may stop long before its budget."""
    with progress_bar("Starting", budget, "episodes at most", shown=progress) as advance:
        for step in steps:
            advance(step.episodes, step.stage)
            on_progress(step)


def plan_design(
    sources: Sequence[MissionSource],
    hooks: Hooks = NO_HOOKS,
    objective: LearnedObjective | str | Path | None = None,
    start: Controller | str | Path | None = None,
    demonstrations: Drawn | None = None,
    rotation: float | None = None,
    profile: Noise | str | Path | None = None,
    **settings: Any,
) -> Plan:
    """`demonstrations` replace those of the first mission, whose own files then need not exist."""
    replaced = demonstrations is not None
    missions = [(load_arena if replaced and not k else load_mission)(each) for k, each in enumerate(sources)]
    is_run = isinstance(start, str | Path) and not holds_machine(str(start)) and Path(start, PLAN).is_file()
    if earlier := Run.open(str(start)) if is_run and not missions else None:
        missions = list(earlier.plan.missions)
        settings |= {
            key: settings.get(key) or getattr(earlier.settings, key) for key in ("modules", "states", "emphasis")
        }
    if not missions:
        raise InputError("Name a mission, as in `democho design aac`. `democho missions` lists the shipped ones.")
    if demonstrations is not None:
        missions[0] = missions[0].replace(demonstrations=_drawn(demonstrations, missions[0], rotation))
    elif earlier and objective is None:
        objective = _chosen_objective(earlier)
    missions = [load_mission(mission, profile=profile) for mission in missions]
    if not isinstance(objective, LearnedObjective | None):
        objective = load_objective(objective)
    controller = None if start is None else load_pair(missions[0], start)[1]
    plan = make_plan(missions, hooks, objective=objective, start=controller, **settings)
    if earlier and (earlier.plan.cues or earlier.without_cues):
        return plan.model_copy(update={"cues": earlier.plan.cues or (f"The cues are those of {earlier.folder.name}.",)})
    return plan


def _drawn(given: Drawn, mission: Mission, rotation: float | None) -> list[Demonstration]:
    items = [given] if isinstance(given, Demonstration | str | Path) else given
    files = [item for item in items if not isinstance(item, Demonstration)]
    drawn = [item for item in items if isinstance(item, Demonstration)]
    return [*drawn, *load_demonstrations(files, mission, rotation=rotation)]


def _chosen_objective(run: Run) -> LearnedObjective | None:
    """The run's objective if the user gave it, or has edited its file. Otherwise a new design learns one."""
    if (result := run.result) and result.objective and (run.folder / FILE_NAME).is_file():
        saved = load_objective(run.folder)
        return saved if saved != result.objective else run.plan.objective
    return run.plan.objective


def begin(out: Path | None, plan: Plan, cued: Plan | None, hooks: Hooks = NO_HOOKS) -> Run:
    """Make the run folder: with `cued`, for that plan, with a folder inside it for the plan without cues."""
    run = Run.create(out, cued or plan, hooks)
    if cued:
        Run.create(run.folder / WITHOUT_CUES, plan, hooks)
    return run


def finish(run: Run, threads: int | None, follow: Follow) -> None:
    """Design what is still to do in a run folder. `follow` has to take each design's steps to their end."""
    unchanged = run.without_cues
    for each in filter(None, (run, unchanged)):
        # A notebook keeps the traceback of an interrupt, which would keep the folder locked.
        with closing(each.design(threads=threads)) as steps:
            follow(each, steps)
    if unchanged and (result := unchanged.result):
        run.note_unchanged(result.assessment)


def _in_memory(
    plan: Plan, cued: Plan | None, threads: int | None, hooks: Hooks, follow: Callable[[Iterator[Progress], int], None]
) -> Design:
    designer = Designer.of(cued or plan, threads, hooks)
    follow(designer.search(), plan.settings.budget)
    result = designer.conclude()[0][0]
    if cued:
        unchanged = _in_memory(plan, None, threads, hooks, follow).result.assessment
        result = result.model_copy(update={"cues": Cues(changes=cued.cues, unchanged=unchanged)})
    return Design(designer.method.best, result, designer.judge.mission)
