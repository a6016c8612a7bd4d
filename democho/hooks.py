"""Users' own objective, landmarks and optimiser. They come from Python or a study file only."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from democho.core.errors import InputError
from democho.mission import Mission

# From where the robots end, with shape (robots, 2), to a score. More is better.
OwnObjective = Callable[[Mission, Any], float]
# Places by name, each a shapely geometry or points.
OwnLandmarks = Callable[[Mission], Mapping[str, Any]]


class Hooks(NamedTuple):
    objective: OwnObjective | None = None
    landmarks: OwnLandmarks | None = None
    optimizer: Callable[..., Any] | None = None  # an OptimiserFactory

    @property
    def label(self) -> str | None:
        """What a run folder records. It is for people to read, and nothing is ever imported by it."""
        return ", ".join(f"{role} {name_of(hook)}" for role, hook in self._asdict().items() if hook) or None


NO_HOOKS = Hooks()


def name_of(hook: Callable[..., Any]) -> str:
    if not callable(hook):
        raise InputError(f"{hook!r} is not a function. From Python, import it and pass the function itself.")
    return f"{hook.__module__}:{getattr(hook, '__qualname__', type(hook).__name__)}"
