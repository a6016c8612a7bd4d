"""`democho.design`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from democho.hooks import Hooks, OwnLandmarks, OwnObjective
from democho.inputs import load_controller, load_mission, load_profile
from democho.methods.records import Progress
from democho.methods.registry import choose_settings
from democho.mission import Demonstration, Mission
from democho.mission.checks import check_mission
from democho.optimisers import OptimiserFactory
from democho.runs.designer import Design, Designer
from democho.runs.folder import Run


def design(
    mission: Mission | str | Path,
    demonstrations: Sequence[Demonstration] | None = None,
    *,
    out: str | Path | None = None,
    seed: int | None = None,
    budget: int | None = None,
    method: str = "democho",
    optimizer: str | OptimiserFactory | None = None,
    objective: OwnObjective | None = None,
    landmarks: OwnLandmarks | None = None,
    front: str | None = None,
    iterations: int | None = None,
    profile: str | Path | None = None,
    threads: int | None = None,
    device: str = "cpu",
    on_progress: Callable[[Progress], object] = id,
) -> Design:
    """Design a controller. `demonstrations` replace the mission's own. Files are written only if `out` is given."""
    if not isinstance(mission, Mission):
        mission = load_mission(mission)
    if demonstrations is not None:
        mission = mission.replace(demonstrations=demonstrations)
    if profile:
        mission = mission.replace(noise=load_profile(profile))
    check_mission(mission)
    hooks = Hooks(objective, landmarks, optimizer if callable(optimizer) else None)
    settings = choose_settings(
        mission,
        hooks,
        front=front,
        seed=seed,
        budget=budget,
        method=method,
        optimizer=optimizer,
        iterations=iterations,
        device=device,
    )
    if out is None:
        designer = Designer(mission, settings, threads, hooks)
        for progress in designer.search():
            on_progress(progress)
        return Design(designer.method.best, designer.conclude()[0])
    run = Run.create(Path(out), mission, settings, hooks)
    for progress in run.design(threads=threads):
        on_progress(progress)
    assert run.result
    return Design(load_controller(run.folder), run.result, run.folder)
