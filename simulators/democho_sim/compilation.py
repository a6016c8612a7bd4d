"""Compile with Numba, once for each version of the source."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
import platformdirs
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import register_jitable

import democho_sim.vectors.lanes  # noqa: F401  (teaches Numba the primitives)
from democho_sim.vectors.emitters import config

F = TypeVar("F", bound=Callable[..., Any])
PACKAGE = Path(__file__).parent
# No checks for division by zero, no reference counts and no wrappers for C: each costs time to compile and to run.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def stage(function: F) -> F:
    """A function that compiled code inlines, and that Python can still call on scalars. It may not allocate."""
    register_jitable(forceinline=True, **OPTIONS)(function)
    return function


def compiled(function: F) -> F:
    """An entry point from Python, cached on disk. It releases the GIL, and may not allocate."""
    dispatcher = numba.njit(nogil=True, **OPTIONS)(function)
    _announcer.dispatchers.add(dispatcher)
    keep_on_disk(dispatcher, _Cache, config)
    return dispatcher


def keep_on_disk(dispatcher: Any, kind: type, settings: Any) -> None:
    """`settings` are those that this kind of cache takes its folder from."""
    folder = cache_folder(Path(inspect.getfile(dispatcher.py_func)).parent)
    usual, settings.CACHE_DIR = settings.CACHE_DIR, str(folder)
    with suppress(OSError, RuntimeError):  # with nowhere to keep it, compile in every process
        folder.mkdir(parents=True, exist_ok=True)
        dispatcher._cache = kind(dispatcher.py_func)
    settings.CACHE_DIR = usual


class Forgiving:
    """For a cache of Numba's: a full disk or a damaged file costs a compilation, and no more."""

    def load_overload(self: Any, sig: Any, target_context: Any) -> Any:
        try:  # Numba's own method first loads the whole compiler, which code that never allocates can run without
            return self._load_overload(sig, target_context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self: Any, sig: Any, data: Any) -> None:
        with suppress(Exception):
            self._save_overload(sig, data)


class _Cache(Forgiving, FunctionCache):
    pass


@cache
def cache_folder(package: Path) -> Path:
    """Numba misses a change to a helper in another file, so the folder's name follows all the source."""
    sources = sorted({*PACKAGE.rglob("*.py"), *package.glob("*.py")})
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    return Path(config.CACHE_DIR or platformdirs.user_cache_path("democho")) / f"compiled-{digest}"


@cache
def announce(message: str) -> None:
    """Once in a process."""
    print(message, file=sys.stderr, flush=True)


class _Announcer(event.Listener):
    """Numba raises its compile event only when the cache has missed."""

    def __init__(self) -> None:
        self.dispatchers: set[Any] = set()

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"] in self.dispatchers:
            announce("Compiling the simulator for this computer, which takes some seconds. It is kept for later runs.")

    def on_end(self, ended: event.Event) -> None:
        pass


_announcer = _Announcer()
event.register("numba:compile", _announcer)
