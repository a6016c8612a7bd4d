"""`democho.repeat`: design again from what a run folder records, and compare."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.hooks import Hooks, OwnLandmarks, OwnObjective
from democho.methods.records import Progress
from democho.optimisers import OptimiserFactory
from democho.runs.api import watch
from democho.runs.designer import Designer
from democho.runs.folder import Run
from democho.runs.plan import Plan, versions
from democho.runs.result import Result

# What is compared beside the controller. The rest of a result is how it was run, or words for what is here.
COMPARED = {
    "assessment": "assessment",
    "others": "assessment in the other missions",
    "objective": "learned objective",
    "weights": "list of weights",
    "front": "front",
    "iterations": "course of the search",
    "episodes": "number of episodes",
}
LONGEST_SHOWN = 60  # characters of a value
NOTHING_RECORDED = (
    "The versions and the processor are as recorded. So democho's source has changed without a new version, a file in "
    "the run folder was edited, or a function of your own draws random numbers without a seed."
)


@dataclass(frozen=True)
class Repetition:
    """How a repeated design compares with the recorded one. `print` gives it in sentences."""

    differences: tuple[str, ...]
    causes: tuple[str, ...]  # the likely ones, if anything differs
    result: Result = field(repr=False)  # of the repeat

    @property
    def same(self) -> bool:
        return not self.differences

    def __str__(self) -> str:
        if self.same:
            return "The same: the repeat gave the recorded controller, and every recorded figure."
        differences, causes = ([f"  {line}" for line in lines] for lines in (self.differences, self.causes))
        return "\n".join(["Not the same.", *differences, "Likely cause:", *causes])


@checked
def repeat(
    run: str | Path,
    *,
    objective: OwnObjective | None = None,
    landmarks: OwnLandmarks | None = None,
    optimizer: OptimiserFactory | None = None,
    threads: int | None = None,
    device: str | None = None,
    progress: bool = True,
    on_progress: Callable[[Progress], object] = id,
) -> Repetition:
    """Repeat a finished design with its recorded missions and settings. Nothing is written.

    A design that had functions of your own needs them again. `device` replaces the recorded one. A design with cues
    is repeated in both of its recorded arenas.
    """
    hooks = Hooks(objective, landmarks, optimizer)
    opened = Run.open(run, hooks)
    plan, recorded = _plan_to_repeat(opened, hooks, device), opened.required_result()
    causes = tuple(_causes(opened, recorded, hooks, plan.settings.device))  # before any hook can change its own state
    designer = Designer.of(plan, threads, hooks)

    def stop() -> bool:
        return recorded.stopped_early and designer.method.evaluator.episodes >= recorded.episodes

    watch(designer.search(stop=stop), plan.settings.budget, progress, on_progress)
    result = designer.conclude()[0][0]
    differences = [*_differences(recorded, result)]
    if str(opened.designed_controller(recorded)) != str(designer.method.best):
        differences.insert(0, "The controller differs.")
    if (unchanged := opened.without_cues) and unchanged.result:
        other = repeat(
            unchanged.folder,
            **hooks._asdict(),
            threads=threads,
            device=device,
            progress=progress,
            on_progress=on_progress,
        )
        differences += [f"Without the cues: {line}" for line in other.differences]
        causes = causes or other.causes
    return Repetition(tuple(differences), (causes or (NOTHING_RECORDED,)) if differences else (), result)


def _plan_to_repeat(run: Run, hooks: Hooks, device: str | None) -> Plan:
    if run.settings.hooks and not hooks.label:
        raise InputError(
            f"This design was made from Python with {run.settings.hooks!r}, and democho never imports what a run "
            "folder names. Pass the same functions to democho.repeat, as to democho.design."
        )
    if hooks.label and not run.settings.hooks:
        raise InputError(f"{run.folder} was designed with no function of your own. Leave out {hooks.label}.")
    settings = run.settings.model_copy(update={"hooks": hooks.label, "device": device or run.settings.device})
    plan = run.plan.model_copy(update={"settings": settings})
    plan.check(hooks)
    return plan


def _differences(recorded: Result, repeated: Result) -> Iterator[str]:
    """For each part that differs, the first figure in which it does."""
    then, now = (result.model_dump(mode="json") for result in (recorded, repeated))
    for key, name in COMPARED.items():
        if found := next(_unequal(then[key], now[key], key), None):
            place, *values = found
            was, became = (f"{value}" if len(f"{value}") <= LONGEST_SHOWN else "" for value in values)
            change = f"was {was}, and is now {became}" if was and became else "has changed"
            yield f"The {name} {change}." if place == key else f"In the {name}, {place} {change}."


def _unequal(then: Any, now: Any, place: str) -> Iterator[tuple[str, Any, Any]]:
    """`place` is where the two values are in result.json."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then | now:
            yield from _unequal(then.get(key), now.get(key), f"{place}.{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from _unequal(*pair, f"{place}[{index}]")
    elif then != now:
        yield place, then, now


def _causes(run: Run, recorded: Result, hooks: Hooks, device: str) -> Iterator[str]:
    """All that is known to differ between then and now. A resumed design may have begun and ended in two places."""
    now = versions(device)
    records = dict.fromkeys([*run.plan.versions.items(), *recorded.versions.items()])
    for name, then in records:
        if now.get(name, then) == then:
            continue
        if name == "democho":
            yield f"democho {then} made it, and this is {now[name]}. Each version searches in its own way."
        elif name == "cpu":
            yield f"It ran on a CPU of the kind {then}, and this is {now[name]}, which may round differently."
        else:
            yield f"It ran with {name} {then}, and this is {now[name]}."
    if device != run.settings.device:
        yield f"It ran on the device {run.settings.device}, and the repeat on {device}, which rounds differently."
    if hooks.label != run.settings.hooks:
        yield f"It had {run.settings.hooks}, and the repeat has {hooks.label}."
    elif run.plan.hook_code and hooks.fingerprint() != run.plan.hook_code:
        yield f"The code of your functions ({hooks.label}), or a value that they use, has changed."
    if recorded.stopped_early:
        yield f"It was stopped after {recorded.episodes:,} episodes, and the repeat may not have stopped there."
