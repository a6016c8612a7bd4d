"""Numba's types for the values of a stage, with Python's operators and the primitives on them.

On the CPU a value is an LLVM vector, so logic reads as scalar code and speed does not hang on an auto-vectoriser. On a
GPU it is one thread's float32 or uint32, which Numba's own numbers would widen to 64 bits.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from democho_sim.vectors import primitives
from democho_sim.vectors.cpus import WIDTH
from democho_sim.vectors.emitters import MASK, REAL, WORD, Emitter, Lanes, Rows
from democho_sim.vectors.thread_emitter import ThreadEmitter
from democho_sim.vectors.vector_emitter import VectorEmitter

Typer = Callable[..., types.Type | None]
Shape = Callable[[ir.Type], ir.Type]
RECORD = types.UniTuple(REAL, 4)
RESULTS: dict[str, types.Type | Typer] = {
    **dict.fromkeys(["least", "most", "clamp", "sqrt", "inverse", "inverse_sqrt", "with_sign", "floor"], REAL),
    **dict.fromkeys(["real", "from_bits"], REAL),
    **dict.fromkeys(["word", "bits", "count_bits", "slot", "look_up"], WORD),
    **dict.fromkeys(["scatter", "put", "write_back"], types.none),
    **dict.fromkeys(["rows", "in_memory", "in_registers"], Rows(REAL)),
    "words": Rows(WORD),
    "held": Rows(WORD),
    **dict.fromkeys(["gather", "gather_listed"], RECORD),
    "where": lambda mask, yes, no: WORD if WORD in (yes, no) else REAL,
    "anywhere": types.boolean,
    "lanes_of": types.int64,
    "lowest": types.float32,
}
B, FUSED = ir.IRBuilder, {"flags": ("contract",)}
ARITHMETIC: dict[str, dict[Lanes, Callable[..., ir.Value]]] = {
    "add iadd": {REAL: partial(B.fadd, **FUSED), WORD: B.add},
    "sub isub": {REAL: partial(B.fsub, **FUSED), WORD: B.sub},
    "mul imul": {REAL: partial(B.fmul, **FUSED), WORD: B.mul},
    "truediv": {REAL: B.fdiv},
    "and_ iand": {WORD: B.and_, MASK: B.and_},
    "or_ ior": {WORD: B.or_, MASK: B.or_},
    "xor ixor": {WORD: B.xor, MASK: B.xor},
    "lshift": {WORD: B.shl},
    "rshift": {WORD: B.lshr},
}
COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}


def register_types(register: Callable[..., Any], model: type, lanes: Shape, rows: Shape) -> None:
    """Tell a target how it holds the lanes of an element, and rows of them."""
    register(Lanes)(lambda manager, kind: model(manager, kind, lanes(kind.element)))
    register(Rows)(lambda manager, kind: model(manager, kind, rows(lanes(kind.lanes.element))))


def _define(function: Any, result: Typer, emit: Callable[[Emitter], Any], *patterns: tuple) -> None:
    """`result` maps the types of the arguments to that of the result, or to None if they do not suit."""

    class Template(AbstractTemplate):
        key = function

        def generic(self, args: tuple, kws: dict) -> Any:
            kind = result(*args)
            return None if kind is None else kind(*args)

    def lower(context: Any, *call: Any) -> Any:
        is_vector = isinstance(context.get_value_type(REAL), ir.VectorType)
        return emit((VectorEmitter if is_vector else ThreadEmitter)(context, *call))

    infer_global(function)(Template)
    for pattern in patterns:
        lower_builtin(function, *pattern)(lower)


def _define_primitive(name: str, result: types.Type | Typer) -> None:
    typer = (lambda *_: result) if isinstance(result, types.Type) else result
    _define(getattr(primitives, name), typer, operator.methodcaller(name), (types.VarArg(types.Any),))


def _define_binary(name: str, instructions: dict[Lanes, Callable[..., ir.Value]], result: Lanes | None = None) -> None:
    def common(*kinds: types.Type) -> Lanes | None:
        found: set[Any] = {kind for kind in kinds if not isinstance(kind, types.Number)}
        return found.pop() if len(found) == 1 and found <= instructions.keys() else None

    def emit(emitter: Emitter) -> ir.Value:
        kind = common(*emitter.kinds)
        assert kind is not None
        return instructions[kind](emitter.builder, emitter.lanes(0, kind), emitter.lanes(1, kind))

    patterns = (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)
    _define(getattr(operator, name), lambda *kinds: common(*kinds) and (result or common(*kinds)), emit, *patterns)


def _define_comparison(name: str, sign: str) -> None:
    tests: dict[Lanes, Callable[..., ir.Value]] = {
        REAL: lambda builder, a, b: builder.fcmp_ordered(sign, a, b),
        WORD: lambda builder, a, b: builder.icmp_unsigned(sign, a, b),
    }
    _define_binary(name, tests, MASK)


def _loaded(rows: types.Type, index: types.Type) -> types.Type | None:
    return rows.lanes if isinstance(rows, Rows) else None


def _stored(rows: types.Type, index: types.Type, value: types.Type) -> types.Type | None:
    return types.none if isinstance(rows, Rows) and (value == rows.lanes or isinstance(value, types.Number)) else None


def _define_all() -> None:
    register_types(register_model, models.PrimitiveModel, lambda element: ir.VectorType(element, WIDTH), ir.PointerType)
    for name, result in RESULTS.items():
        _define_primitive(name, result)
    for names, instructions in ARITHMETIC.items():
        for name in names.split():
            _define_binary(name, instructions)
    for name, sign in COMPARISONS.items():
        _define_comparison(name, sign)
    _define(operator.neg, {REAL: REAL}.get, Emitter.negative, (Lanes,))
    _define(operator.invert, {MASK: MASK, WORD: WORD}.get, lambda e: e.builder.not_(e.values[0]), (Lanes,))
    _define(abs, {REAL: REAL}.get, lambda e: e.maths("fabs", *e.values), (Lanes,))
    _define(operator.getitem, _loaded, Emitter.load, (Rows, types.Integer))
    _define(operator.setitem, _stored, operator.methodcaller("store"), (Rows, types.Integer, types.Any))


_define_all()
