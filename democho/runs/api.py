"""`democho.design`, and the steps of it that the command line and the studio take one by one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from democho.controller import Controller
from democho.controller.fsm_config import holds_machine
from democho.core.errors import InputError
from democho.hooks import NO_HOOKS, Hooks, OwnLandmarks, OwnObjective
from democho.inputs import load_mission, load_pair, load_profile
from democho.methods.records import Progress
from democho.mission import Demonstration, Mission
from democho.objective.file import FILE_NAME, load_objective
from democho.objective.terms import LearnedObjective
from democho.optimisers import OptimiserFactory
from democho.runs.cues import WITHOUT_CUES, offer_cues
from democho.runs.designer import Design, Designer
from democho.runs.folder import PLAN, Run, check_vacant
from democho.runs.plan import Plan, make_plan
from democho.runs.result import Cues

MissionSource = Mission | str | Path
Follow = Callable[[Run, Iterator[Progress]], object]


def design(
    mission: MissionSource | Sequence[MissionSource] | None = None,
    demonstrations: Sequence[Demonstration] | None = None,
    *,
    out: str | Path | None = None,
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
    profile: str | Path | None = None,
    threads: int | None = None,
    device: str = "cpu",
    on_progress: Callable[[Progress], object] = id,
) -> Design:
    """Design one controller for a mission, or for a list of them. Files are written only if `out` is given.

    `demonstrations` replace the first mission's own. `objective` is a learned one to design for, with its file or its
    run folder as well, or else a function that scores final positions. `start` is a controller or a run folder to
    search on from; a run folder also gives the missions, if none are named. `emphasis` gives factors on the learned
    terms by landmark, such as {"even spread": 0}.
    """
    sources: Sequence[Any] = [] if mission is None else mission if isinstance(mission, list | tuple) else [mission]
    missions = [each if isinstance(each, Mission) else load_mission(each) for each in sources]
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
    plan = plan_design(missions, hooks, given, start, lambda _: demonstrations, profile, **chosen)
    check_vacant(None if out is None else Path(out))
    offer = offer_cues(plan, threads, floor=not lamps_only) if suggest_cues or lamps_only else None
    cued = offer.plan if offer else None
    if out is None:
        return _in_memory(plan, cued, threads, hooks, on_progress)
    run = begin(Path(out), plan, cued, hooks)
    finish(run, threads, lambda _, steps: list(map(on_progress, steps)))
    assert run.result
    return Design(run.designed_controller(run.result), run.result, run.folder)


def plan_design(
    missions: Sequence[Mission],
    hooks: Hooks = NO_HOOKS,
    objective: LearnedObjective | str | Path | None = None,
    start: Controller | str | Path | None = None,
    demonstrations: Callable[[Mission], Sequence[Demonstration] | None] = lambda _: None,
    profile: str | Path | None = None,
    **settings: Any,
) -> Plan:
    """`demonstrations` is given the first mission, which a picture needs for its scale."""
    is_run = isinstance(start, str | Path) and not holds_machine(str(start)) and Path(start, PLAN).is_file()
    if earlier := Run.open(str(start)) if is_run and not missions else None:
        missions = earlier.plan.missions
        settings |= {
            key: settings.get(key) or getattr(earlier.settings, key) for key in ("modules", "states", "emphasis")
        }
    if not missions:
        raise InputError("Name a mission, as in `democho design aac`. `democho missions` lists the shipped ones.")
    if (drawn := demonstrations(missions[0])) is not None:
        if isinstance(drawn, str | Path):
            raise InputError("`demonstrations` takes what `democho.load_demonstrations` gives, and not a file's name.")
        missions = [missions[0].replace(demonstrations=drawn), *missions[1:]]
    elif earlier and objective is None:
        objective = _chosen_objective(earlier)
    if profile:
        missions = [mission.replace(noise=load_profile(profile)) for mission in missions]
    if not isinstance(objective, LearnedObjective | None):
        objective = load_objective(objective)
    controller = None if start is None else load_pair(missions[0], start)[1]
    plan = make_plan(missions, hooks, objective=objective, start=controller, **settings)
    if earlier and (earlier.plan.cues or earlier.without_cues):
        return plan.model_copy(update={"cues": earlier.plan.cues or (f"The cues are those of {earlier.folder.name}.",)})
    return plan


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
        follow(each, each.design(threads=threads))
    if unchanged and (result := unchanged.result):
        run.note_unchanged(result.assessment)


def _in_memory(
    plan: Plan, cued: Plan | None, threads: int | None, hooks: Hooks, on_progress: Callable[[Progress], object]
) -> Design:
    designer = Designer.of(cued or plan, threads, hooks)
    for progress in designer.search():
        on_progress(progress)
    result = designer.conclude()[0][0]
    if cued:
        unchanged = _in_memory(plan, None, threads, hooks, on_progress).result.assessment
        result = result.model_copy(update={"cues": Cues(changes=cued.cues, unchanged=unchanged)})
    return Design(designer.method.best, result)
