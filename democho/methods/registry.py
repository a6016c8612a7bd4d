"""The methods that a design can name, and what each needs."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from democho.core.errors import InputError, did_you_mean
from democho.core.limits import LEAST_BUDGET, MISSIONS, MOST_BUDGET, TIMES
from democho.core.validation import build
from democho.hooks import NO_HOOKS, Hooks
from democho.methods.records import Settings
from democho.mission import Mission
from democho.optimisers.kinds import OWN, Kind, kind_of

if TYPE_CHECKING:
    from democho.methods.method import Method

# A default budget shrinks when each episode is more work than this, so that a large swarm still gets an answer soon.
USUAL_ROBOT_TICKS = 72_000
# A GPU runs thousands of episodes as fast as a few, while each new candidate costs time in Python. So a race there has
# a larger budget, and gives a candidate several seeds at once: GPU_DEPTH of them at that budget, and fewer below it.
GPU_BUDGETS, GPU_DEPTH, GPU_WIDTH = 3, 8, 576  # the last is for each seed of depth
NO_OPTIMISER = "none"
WITH_A_FRONT = ("democho", "pymoo")  # method and optimiser


@dataclass(frozen=True)
class Entry:
    method: str  # module:class, imported on use
    budget: int  # by default
    published: bool = False  # its budget is part of a protocol, and so the same on every device
    learns: bool = True  # from demonstrations, in iterations; otherwise it is given the objective
    reads: bool = True  # them into a learned objective, which the user may also give it
    searches: bool = True  # for a state machine, with an optimiser; otherwise it learns a policy, on the CPU

    def load(self) -> type["Method"]:
        return resolve_name(self.method)


METHODS = {
    "democho": Entry("democho.methods.democho:Democho", 55_000),
    "paper": Entry("democho.methods.baselines:Paper", 500_000, published=True, reads=False),
    "chocolate": Entry("democho.methods.baselines:Chocolate", 55_000, learns=False, reads=False),
    "q-learning": Entry("democho.methods.learners:QLearning", 20_000, searches=False),
    "q-learning-proportional": Entry("democho.methods.learners:ProportionalQLearning", 20_000, searches=False),
    "sarsa": Entry("democho.methods.learners:Sarsa", 20_000, searches=False),
    "cacla": Entry("democho.methods.learners:Cacla", 20_000, searches=False),
    "cacla-lookahead": Entry("democho.methods.learners:LookaheadCacla", 20_000, searches=False),
    "cacla-reward": Entry("democho.methods.learners:RewardCacla", 20_000, searches=False),
}


def entry_of(method: str) -> Entry:
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. {did_you_mean(method, METHODS)}")
    return METHODS[method]


def method_of(settings: Settings) -> type["Method"]:
    return (
        resolve_name("democho.methods.fronts.search:FrontSearch")
        if settings.front
        else entry_of(settings.method).load()
    )


def choose_settings(
    mission: Mission, hooks: Hooks = NO_HOOKS, others: Sequence[Mission] = (), **given: Any
) -> Settings:
    """Checked settings. Whatever is absent or None gets its default; a seed is drawn."""
    chosen = {name: value for name, value in given.items() if value is not None}
    method = chosen.get("method", "democho")
    budget = sum(default_budget(each, method) for each in (mission, *others))
    defaults: dict[str, Any] = {"seed": secrets.randbelow(1_000_000), "budget": budget}
    if chosen.get("front") == "none":
        del chosen["front"]
    elif (method, chosen.get("optimizer")) == WITH_A_FRONT and not others:
        defaults["front"] = "stages" if _times(mission) > 1 else "robustness"
    if not entry_of(method).searches:
        defaults["optimizer"] = NO_OPTIMISER
    if hooks.optimizer:
        chosen["optimizer"] = OWN
    on_a_gpu = chosen.get("device") == "cuda"
    if on_a_gpu and chosen.get("optimizer", "race") == "race" and not entry_of(method).published:
        defaults["budget"] *= GPU_BUDGETS
    defaults["budget"] = min(defaults["budget"], MOST_BUDGET)
    chosen = defaults | chosen | {"hooks": hooks.label}
    settings = build(Settings, chosen)
    if on_a_gpu:
        depth = min(max(GPU_DEPTH * settings.budget // (GPU_BUDGETS * entry_of(method).budget), 1), GPU_DEPTH)
        settings = build(Settings, {"depth": depth, "width": GPU_WIDTH * depth} | chosen)
    check_settings([mission, *others], settings, hooks)
    return settings


def default_budget(mission: Mission, method: str = "democho") -> int:
    usual = entry_of(method).budget
    affordable = round(usual * USUAL_ROBOT_TICKS / (mission.robots * mission.ticks), -3)
    return int(min(usual, max(affordable, LEAST_BUDGET)))


def check_settings(missions: Sequence[Mission], settings: Settings, hooks: Hooks = NO_HOOKS) -> None:
    mission = missions[0]
    _check_missions(missions, settings)
    _check_earlier_work(settings)
    _check_hooks(settings, hooks)
    for each in missions:
        hooks.check(each)
    _check_front(mission, settings)
    entry = entry_of(settings.method)
    kind = kind_of(settings.optimizer) if entry.searches else _no_optimiser(settings)
    if entry.learns and not settings.given_objective and not any(each.followed for each in missions):
        raise InputError(
            f"The mission {mission.name!r} has no demonstrations to learn from. Give some with --demos, "
            "draw them in `democho studio`, or take an earlier design's objective with --objective."
            + " To search for the mission's own [objective], add --method chocolate."
            * bool(mission.objective)
        )
    if not entry.learns and mission.objective is None and not hooks.objective:
        raise InputError(
            f"The method {settings.method!r} needs an objective, and the mission {mission.name!r} has none. "
            "Add an [objective] table to it."
        )
    if settings.iterations and not entry.learns:
        raise InputError(f"The method {settings.method!r} is one search, with no iterations. Leave out --iterations.")
    if settings.iterations and settings.budget < len(missions) * (
        least := entry.load().least_budget(settings.iterations, kind.least_budget)
    ):
        raise InputError(
            f"{settings.iterations} iterations need a budget of at least {len(missions) * least:,} episodes."
        )
    kind.require()


def _check_missions(missions: Sequence[Mission], settings: Settings) -> None:
    if (times := max(map(_times, missions))) > TIMES:
        raise InputError(
            f"There are demonstrations at {times} times, and a design takes {TIMES}. Keep those that matter."
        )
    if len(missions) == 1:
        return
    if len(missions) > MISSIONS:
        raise InputError(f"There are {len(missions)} missions, and one design takes {MISSIONS}.")
    if settings.method != "democho" or settings.front:
        raise InputError("One controller for several missions needs the default method, with no --front.")
    if settings.budget < (least := LEAST_BUDGET * len(missions)):
        raise InputError(f"{len(missions)} missions need a budget of at least {least:,} episodes.")


def _check_earlier_work(settings: Settings) -> None:
    entry = entry_of(settings.method)
    if (settings.given_objective or settings.emphasis) and not entry.reads:
        raise InputError(f"The method {settings.method!r} has an objective of its own kind. Leave out --objective.")
    if (settings.modules != "chocolate" or settings.states) and not entry.searches:
        raise InputError(f"The method {settings.method!r} learns a policy. Leave out --modules and --states.")
    if settings.start and not entry.searches:
        raise InputError(f"The method {settings.method!r} learns a policy, and cannot start from a state machine.")


def _no_optimiser(settings: Settings) -> Kind:
    if settings.optimizer != NO_OPTIMISER:
        raise InputError(f"The method {settings.method!r} learns by reinforcement, with no optimiser. Leave it out.")
    if settings.device != "cpu":
        raise InputError(f"The method {settings.method!r} learns only on the CPU. Leave out --device.")
    return Kind(factory="")


def _check_hooks(settings: Settings, hooks: Hooks) -> None:
    if settings.hooks != hooks.label:
        raise InputError(
            f"This design was begun from Python with {settings.hooks or 'no hooks'!r}, and democho never imports what "
            "a run folder names. Resume it from Python with democho.resume, and give that the same functions."
        )
    if settings.optimizer == OWN and not hooks.optimizer:
        raise InputError("An optimiser of your own comes from Python or from a study file: see docs/extending.md.")
    if hooks.landmarks and not entry_of(settings.method).learns:
        raise InputError(
            f"The method {settings.method!r} learns nothing from demonstrations, so it takes no landmarks."
        )


def _check_front(mission: Mission, settings: Settings) -> None:
    if settings.front and (settings.method, settings.optimizer) != WITH_A_FRONT:
        raise InputError("--front needs the default method and --optimizer pymoo.")
    if settings.front == "stages" and _times(mission) < 2:
        raise InputError("A front over stages needs demonstrations at two times or more. Try --front robustness.")


def _times(mission: Mission) -> int:
    return len({round(demonstration.time or mission.seconds, 1) for demonstration in mission.demonstrations})
