"""What a design begins with: the contents of run.json, and how a user's choices become one."""

import platform
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any, Literal

from democho.controller import Controller
from democho.core.files import slug
from democho.core.record import Record
from democho.hooks import NO_HOOKS, Hooks
from democho.inputs.toml_files import check_keys
from democho.methods.records import Settings
from democho.methods.registry import check_settings, choose_settings
from democho.methods.spaces import as_start
from democho.mission import Mission
from democho.mission.checks import check_mission
from democho.objective.landmarks import Landmarks
from democho.objective.reading import read_objective
from democho.objective.sketch import Sketch
from democho.objective.terms import LANDMARKS, LearnedObjective
from democho.objective.transfer import goals_in


class Plan(Record):
    """All that a design needs, in one file so that it is either there or not."""

    format: Literal[1, 2] = 2
    settings: Settings
    versions: dict[str, str]
    mission: Mission
    others: tuple[Mission, ...] = ()  # that the same controller has to serve
    objective: LearnedObjective | None = None  # if the user gave one
    cues: tuple[str, ...] = ()  # what democho has added to the user's arenas, in sentences
    hook_code: str | None = None  # the fingerprint of the user's own functions, once the design has begun

    @property
    def missions(self) -> tuple[Mission, ...]:
        return self.mission, *self.others

    def check(self, hooks: Hooks) -> None:
        for mission in self.missions:
            check_mission(mission)
        check_settings(self.missions, self.settings, hooks)


def make_plan(
    missions: Sequence[Mission],
    hooks: Hooks = NO_HOOKS,
    *,
    objective: LearnedObjective | None = None,
    start: Controller | None = None,
    **given: Any,
) -> Plan:
    """`given` are settings. It refuses now, before any folder is made, whatever the design could not use."""
    missions = _named_apart(missions)
    for mission in missions:
        check_mission(mission)
        if objective:
            goals_in(objective, Landmarks(Sketch(mission.replace(demonstrations=()), hooks.landmarks)))
    settings = choose_settings(missions[0], hooks, missions[1:], given_objective=objective and True, **given)
    if start:
        settings = settings.model_copy(update={"start": as_start(start, settings)})
        check_settings(missions, settings, hooks)
    if settings.emphasis:
        known = objective or read_objective([Sketch(mission, hooks.landmarks) for mission in missions])
        check_keys(settings.emphasis, sorted({*LANDMARKS, *(t.landmark for goal in known.goals for t in goal.terms)}))
        known.emphasised(settings.emphasis)
    first, *others = missions
    return Plan(
        settings=settings, versions=versions(settings.device), mission=first, others=tuple(others), objective=objective
    )


def _named_apart(missions: Sequence[Mission]) -> list[Mission]:
    """Goals and folders go by a mission's name."""
    named: dict[str, Mission] = {}
    for number, mission in enumerate(missions, 1):
        name = f"{number} {mission.name}"[:200] if slug(mission.name) in named else mission.name
        named[slug(name)] = mission.model_copy(update={"name": name})
    return list(named.values())


def versions(device: str = "cpu") -> dict[str, str]:
    """All that a bit-for-bit repeat depends on."""
    from llvmlite.binding import get_host_cpu_name

    libraries = {name: version(name) for name in ("democho", "numba", "numpy", "scikit-learn", "scipy", "shapely")}
    found = {**libraries, "python": platform.python_version(), "cpu": get_host_cpu_name()}
    if device == "cuda":
        from democho_sim import identity

        found |= identity()
    return found
