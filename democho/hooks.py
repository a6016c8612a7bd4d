"""Users' own objective, landmarks and optimiser. They come from Python or a study file only."""

import inspect
import reprlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from democho.core import limits
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.fingerprints import own_code_fingerprint
from democho.mission import Mission
from democho.mission.model import tick_at
from democho_sim import TICKS_PER_SECOND
from democho_sim.robot import TICK

# From where the robots end, with shape (robots, 2), to a score. More is better.
OwnObjective = Callable[[Mission, Any], float]
# Places by name, each a shapely geometry or points.
OwnLandmarks = Callable[[Mission], Mapping[str, Any]]
ARGUMENTS = {"objective": ("mission", "positions"), "landmarks": ("mission",), "optimizer": ("search",)}


@dataclass(frozen=True)
class WholeRun:
    """An objective that is given a run's tracks, with shape (frames, robots, 2), in place of its last positions."""

    function: OwnObjective
    stride: int  # ticks between frames

    def __call__(self, mission: Mission, tracks: Any) -> float:
        return self.function(mission, tracks)

    def times(self, mission: Mission) -> list[float]:
        """Of the frames, in seconds. The first is the start and the last is the end."""
        ticks = [*range(0, mission.ticks, self.stride), mission.ticks]
        if (positions := len(ticks) * mission.robots) > limits.WATCHED_POSITIONS:
            raise InputError(
                f"the objective {name_of(self)} would be given {positions:,} positions for each run, and the limit is "
                f"{limits.WATCHED_POSITIONS:,}. Give `whole_run` a larger `every`."
            )
        return [tick / TICKS_PER_SECOND for tick in ticks]


@overload
def whole_run(function: OwnObjective, *, every: float = TICK) -> WholeRun: ...
@overload
def whole_run(*, every: float = TICK) -> Callable[[OwnObjective], WholeRun]: ...
@checked
def whole_run(function: OwnObjective | None = None, *, every: float = TICK) -> Any:
    """Decorate an objective so that it is given every robot's position each `every` seconds, to the nearest tick."""
    if not TICK <= every <= limits.SECONDS:
        raise InputError(f"`every` is {every!r}. Give the seconds between frames, from {TICK} to {limits.SECONDS}.")
    if function is None:
        return lambda function: whole_run(function, every=every)
    return WholeRun(function, tick_at(every))


@checked
class Hooks(NamedTuple):
    objective: OwnObjective | None = None
    landmarks: OwnLandmarks | None = None
    optimizer: Callable[..., Any] | None = None  # an OptimiserFactory

    @property
    def label(self) -> str | None:
        """What a run folder records. It is for people to read, and nothing is ever imported by it."""
        return ", ".join(f"{role} {name_of(hook)}" for role, hook in self._asdict().items() if hook) or None

    def fingerprint(self) -> str | None:
        """It changes with the functions' code, and with the values that they use."""
        with suppress(RecursionError):  # they refer to something too tangled to follow, so only the label tells
            return own_code_fingerprint(tuple(self)) if self.label else None
        return None

    def check(self, mission: Mission) -> None:
        """Refuse functions that take other arguments, and tracks that are too large to hand over."""
        for role, hook in self._asdict().items():
            if hook:
                _check_arguments(role, hook)
        if isinstance(self.objective, WholeRun):
            self.objective.times(mission)


NO_HOOKS = Hooks()


def name_of(hook: Callable[..., Any]) -> str:
    if isinstance(hook, WholeRun):
        return f"{name_of(hook.function)} every {hook.stride / TICKS_PER_SECOND:g} s"
    return f"{hook.__module__}:{getattr(hook, '__qualname__', type(hook).__name__)}"


def own_scores(own: OwnObjective, mission: Mission, runs: NDArray[np.floating]) -> NDArray[np.float64]:
    """The objective is given each run's positions, as an array of its own."""
    name = name_of(own)
    _check_arguments("objective", own)
    scores = [own(mission, run.astype(float)) for run in runs]
    for value in scores:
        if not (isinstance(value, Real | np.bool_) and abs(value) < np.finfo(np.float32).max):
            raise InputError(f"the objective {name} gave {reprlib.repr(value)}. It has to give a finite number.")
    return np.array(scores, float)


def _check_arguments(role: str, hook: Callable[..., Any]) -> None:
    function, given = hook.function if isinstance(hook, WholeRun) else hook, ARGUMENTS[role]
    try:
        with suppress(ValueError):  # a compiled function may have no signature
            inspect.signature(function, follow_wrapped=False).bind(*given)
    except TypeError:
        raise InputError(f"the {role} {name_of(hook)} has to take the arguments ({', '.join(given)}).") from None
