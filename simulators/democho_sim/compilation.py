"""Compile with Numba, once for each version of the source."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.core.caching import FunctionCache, NullCache
from numba.extending import register_jitable

import democho_sim.vectors.lanes  # noqa: F401  (teaches Numba the primitives)
from democho_sim.fingerprint import fingerprint
from democho_sim.stage_compiler import EntryCompiler, compiler_for
from democho_sim.vectors.cpus import config

F = TypeVar("F", bound=Callable[..., Any])
CUDA_SIMULATED = bool(config.ENABLE_CUDASIM)  # Numba then runs kernels as plain Python, and needs no GPU
# No checks for division by zero, no reference counts and no wrappers for C: each costs time to compile and to run.
OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def stage(function: F) -> F:
    """A function that compiled code inlines, and that Python can still call on scalars. It may not allocate."""
    register_jitable(forceinline=True, pipeline_class=compiler_for(function), **OPTIONS)(function)
    return function


class JitDisabledError(RuntimeError):
    pass


def require_jit() -> None:
    """As plain Python, an entry point would fill only the first lane of each vector."""
    if config.DISABLE_JIT:
        raise JitDisabledError("NUMBA_DISABLE_JIT is set, and the simulator runs only as compiled code. Unset it.")


def compiled(function: F) -> F:
    """An entry point from Python, cached on disk. It releases the GIL, and may not allocate."""
    if config.DISABLE_JIT:
        return cast(F, lambda *_: require_jit())
    dispatcher = numba.njit(nogil=True, pipeline_class=EntryCompiler, **OPTIONS)(function)
    _announcer.dispatchers.add(dispatcher)
    keep_on_disk(dispatcher, _Cache, config)
    return dispatcher


def keep_on_disk(dispatcher: Any, kind: type, settings: Any) -> None:
    """`kind` is a class of Numba's caches, and `settings` are those that it takes its folder from."""
    dispatcher._cache = _OpenedOnUse(dispatcher.py_func, kind, settings)


def cache_folder(function: Callable[..., Any]) -> Path:
    """Numba misses a change to a helper in another file, so the folder's name follows all that is compiled in."""
    return Path(config.CACHE_DIR or platformdirs.user_cache_path("democho")) / f"compiled-{fingerprint(function)}"


class _OpenedOnUse:
    """Stands for a cache until the first call, as a function's helpers may be defined after it."""

    def __init__(self, function: Callable[..., Any], kind: type, settings: Any) -> None:
        self._function, self._kind, self._settings = function, kind, settings

    def __getattr__(self, name: str) -> Any:
        return getattr(self._opened, name)

    @cached_property
    def _opened(self) -> Any:
        folder = cache_folder(self._function)
        usual, self._settings.CACHE_DIR = self._settings.CACHE_DIR, str(folder)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            return self._kind(self._function)
        except (OSError, RuntimeError):  # with nowhere to keep it, compile in every process
            return NullCache()
        finally:
            self._settings.CACHE_DIR = usual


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
