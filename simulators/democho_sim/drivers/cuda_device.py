"""Compile for a GPU, and move arrays to it. It needs numba-cuda, or Numba's CUDA simulator."""

import warnings
import weakref
from collections.abc import Callable
from importlib import import_module
from importlib.metadata import version
from typing import Any

import numba.cuda
import numpy as np

from democho_sim.compilation import CUDA_SIMULATED, Forgiving, announce, keep_on_disk
from democho_sim.vectors import lanes
from democho_sim.vectors.primitives import Array
from democho_sim.vectors.thread_emitter import two_places

cuda: Any = numba.cuda  # mypy misreads its intrinsics
WARP = 32  # threads that run in step
_resident: dict[int, Any] = {}

if not CUDA_SIMULATED:
    _extending = import_module("numba.cuda.extending")
    lanes.register_types(_extending.register_model, _extending.models.PrimitiveModel, lambda lane: lane, two_places)
    warnings.filterwarnings("ignore", "(?s).*Grid size .* will likely result in GPU under-utilization")


def kernel(function: Callable[..., None]) -> Any:
    """An entry point on the GPU, cached on disk."""
    dispatcher = cuda.jit(fastmath=True)(function)
    if not CUDA_SIMULATED:
        from numba.cuda.dispatcher import CUDACache

        class Cache(Forgiving, CUDACache):
            def load_overload(self, sig: Any, target_context: Any) -> Any:
                if (found := super().load_overload(sig, target_context)) is None:
                    announce("Compiling for this GPU, which takes some seconds. It is kept for later runs.")
                return found

        keep_on_disk(dispatcher, Cache, cuda.config)
    return dispatcher


def identity() -> dict[str, str]:
    """What a GPU's results depend on, to the bit."""
    return {} if CUDA_SIMULATED else {"numba-cuda": version("numba-cuda"), "gpu": cuda.get_current_device().name}


def to_device(value: Any, copy: Callable[[Array], Any]) -> Any:
    """Copy the arrays in nested named tuples."""
    if isinstance(value, tuple):
        return type(value)(*(to_device(field, copy) for field in value))
    return copy(value) if isinstance(value, np.ndarray) else value


def resident(value: Any) -> Any:
    """`to_device` for arrays that never change. Each is copied once, and its copy lasts as long as it does."""
    return to_device(value, _copy_once)


def _copy_once(array: Array) -> Any:
    if id(array) not in _resident:
        _resident[id(array)] = cuda.to_device(array)
        weakref.finalize(array, _resident.pop, id(array), None).atexit = False
    return _resident[id(array)]
