"""All that differs from one kind of CPU to another."""

import platform
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
from llvmlite import ir
from numba.core.codegen import get_host_cpu_features

config: Any = numba.config  # its settings are made at run time
Instruction = Callable[..., ir.Value]  # from an emitter and whole vectors


class Cpu(NamedTuple):
    """`min` and `max` give the second value if the first is NaN. `rcp` and `rsqrt` are good to eleven bits."""

    width: int
    instructions: dict[str, Instruction]


def _intrinsic(name: str) -> Instruction:
    return lambda emitter, *values: emitter.call(f"llvm.{name}", *values)


def _avx512_extreme(name: str) -> Instruction:
    usual_rounding = ir.IntType(32)(4)
    return lambda emitter, a, b: emitter.call(f"llvm.x86.avx512.{name}.ps.512", a, b, usual_rounding)


def _avx512_estimate(name: str) -> Instruction:
    every_lane = ir.IntType(16)(-1)
    return lambda emitter, x: emitter.call(f"llvm.x86.avx512.{name}14.ps.512", x, x, every_lane)


def _neon_rcp(emitter: Any, x: ir.Value) -> ir.Value:
    """NEON's estimates have eight bits, and a step of Newton's method doubles them."""
    guess = emitter.call("llvm.aarch64.neon.frecpe.v4f32", x)
    return emitter.builder.fmul(guess, emitter.call("llvm.aarch64.neon.frecps.v4f32", x, guess))


def _neon_rsqrt(emitter: Any, x: ir.Value) -> ir.Value:
    guess, times = emitter.call("llvm.aarch64.neon.frsqrte.v4f32", x), emitter.builder.fmul
    return times(guess, emitter.call("llvm.aarch64.neon.frsqrts.v4f32", x, times(guess, guess)))


def _choice(sign: str) -> Instruction:
    return lambda emitter, a, b: emitter.builder.select(emitter.builder.fcmp_ordered(sign, a, b), a, b)


def _quotient(emitter: Any, x: ir.Value) -> ir.Value:
    return emitter.builder.fdiv(emitter.spread(ir.FloatType()(1)), x)


AVX512 = Cpu(
    16,
    {name: _avx512_extreme(name) for name in ("min", "max")}
    | {name: _avx512_estimate(name) for name in ("rcp", "rsqrt")},
)
AVX = Cpu(8, {name: _intrinsic(f"x86.avx.{name}.ps.256") for name in ("min", "max", "rcp", "rsqrt")})
NEON = Cpu(
    4,
    {name: _intrinsic(f"aarch64.neon.f{name}nm.v4f32") for name in ("min", "max")}
    | {"rcp": _neon_rcp, "rsqrt": _neon_rsqrt},
)
ANY_OTHER = Cpu(
    4,
    {"min": _choice("<"), "max": _choice(">")}
    | {"rcp": _quotient, "rsqrt": lambda emitter, x: _quotient(emitter, emitter.maths("sqrt", x))},
)


def _host() -> Cpu:
    if platform.machine().lower() in ("aarch64", "arm64"):  # all have NEON, though LLVM may not list it on a Mac
        return NEON
    features = (get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES).split(",")
    return AVX512 if "+avx512f" in features else AVX if "+avx" in features else ANY_OTHER


CPU = _host()
WIDTH = CPU.width
