"""Choose the driver for a device and a swarm."""

from importlib.util import find_spec

from democho.core.errors import InputError, did_you_mean
from democho_sim import MOST_ROBOTS, WIDTH, Batch, LargeSwarm, SmallSwarms
from democho_sim.compilation import CUDA_SIMULATED, JitDisabledError, require_jit
from democho_sim.layout import MOST_GPU_EDGES, MOST_GPU_ROBOTS, World

DEVICES = ("cpu", "cuda")


def choose_driver(device: str, robots: int, world: World) -> tuple[type[Batch], int]:
    """The kind of batch, and the most episodes in one."""
    try:
        require_jit()
    except JitDisabledError as error:
        raise InputError(str(error)) from None
    if device not in DEVICES:
        meant = "cuda" if device.lower() == "gpu" else device
        raise InputError(f"there is no device {device!r}. {did_you_mean(meant, DEVICES)}")
    if device == "cuda":
        return _cuda_driver(robots, world)
    return (SmallSwarms, WIDTH) if robots <= MOST_ROBOTS else (LargeSwarm, 1)


def _cuda_driver(robots: int, world: World) -> tuple[type[Batch], int]:
    if not CUDA_SIMULATED and not find_spec("numba_cuda"):
        raise InputError(
            "--device cuda needs numba-cuda. Run `pip install '.[cuda]'` in a clone of democho, or use --device cpu."
        )
    from numba import cuda

    if not cuda.is_available():
        raise InputError("there is no NVIDIA GPU here, or no driver for it. Check `nvidia-smi`, or use --device cpu.")
    from democho_sim import CudaSwarms

    if robots > MOST_GPU_ROBOTS:
        raise InputError(
            f"a GPU simulates swarms of up to {MOST_GPU_ROBOTS} robots, and this one has {robots}. Use --device cpu."
        )
    if world.walls.longest > MOST_GPU_EDGES:
        raise InputError(
            f"a GPU allows {MOST_GPU_EDGES} wall faces near one robot, and this arena has more. Use --device cpu."
        )
    return CudaSwarms, CudaSwarms.capacity(robots)
