"""The LLVM instructions for each primitive. A method has the name of the primitive that it writes."""

from abc import ABC, abstractmethod
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

F32, I32, I64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)


class Lanes(types.Type):
    def __init__(self, scalar: types.Type, element: ir.Type) -> None:
        self.scalar, self.element = scalar, element
        super().__init__(f"Lanes({scalar})")


class Rows(types.Type):
    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes
        super().__init__(f"Rows({lanes.scalar})")


REAL, WORD, MASK = Lanes(types.float32, F32), Lanes(types.uint32, I32), Lanes(types.boolean, ir.IntType(1))


class Emitter(ABC):
    """Writes one call. What is here serves both the CPU and the GPU."""

    def __init__(self, context: Any, builder: ir.IRBuilder, signature: Any, values: tuple[ir.Value, ...]) -> None:
        self.context, self.builder, self.kinds, self.values = context, builder, signature.args, values
        self.result = signature.return_type
        self.reals, self.integers = context.get_value_type(REAL), context.get_value_type(WORD)

    @abstractmethod
    def spread(self, scalar: ir.Value) -> ir.Value: ...

    @abstractmethod
    def maths(self, name: str, *values: ir.Value) -> ir.Value:
        """The function that C has by this name, or ctpop, min, max, rcp or rsqrt."""

    def scalar(self, argument: int, kind: types.Type = types.intp) -> ir.Value:
        return self.context.cast(self.builder, self.values[argument], self.kinds[argument], kind)

    def lanes(self, argument: int, kind: Lanes = REAL) -> ir.Value:
        """An argument in every lane, if it is one number."""
        is_lanes = isinstance(self.kinds[argument], Lanes)
        return self.values[argument] if is_lanes else self.spread(self.scalar(argument, kind.scalar))

    def array(self, argument: int = 0) -> Any:
        return self.context.make_array(self.kinds[argument])(self.context, self.builder, self.values[argument])

    def call(self, name: str, *values: ir.Value) -> ir.Value:
        kind = ir.FunctionType(values[0].type, [value.type for value in values])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), values)

    @abstractmethod
    def row(self) -> ir.Value:
        """The address of `rows[k]`."""

    def load(self) -> ir.Value:
        return self.builder.load(self.row(), align=4)

    def store(self) -> None:
        self.builder.store(self.lanes(2, self.kinds[0].lanes), self.row(), align=4)

    def first_row(self) -> ir.Value:
        array, builder = self.array(), self.builder
        first = builder.mul(self.scalar(1), builder.extract_value(array.shape, 1))
        return builder.gep(builder.bitcast(array.data, self.reals.as_pointer()), [first])

    def where(self) -> ir.Value:
        return self.builder.select(self.values[0], self.lanes(1, self.result), self.lanes(2, self.result))

    def negative(self) -> ir.Value:
        return self.builder.fsub(self.spread(F32(-0.0)), self.values[0])

    def least(self) -> ir.Value:
        return self.maths("min", self.lanes(0), self.lanes(1))

    def most(self) -> ir.Value:
        return self.maths("max", self.lanes(0), self.lanes(1))

    def clamp(self) -> ir.Value:
        return self.maths("min", self.most(), self.lanes(2))

    def sqrt(self) -> ir.Value:
        return self.maths("sqrt", *self.values)

    def inverse(self) -> ir.Value:
        return self.maths("rcp", *self.values)

    def inverse_sqrt(self) -> ir.Value:
        return self.maths("rsqrt", *self.values)

    def with_sign(self) -> ir.Value:
        return self.maths("copysign", *self.values)

    def floor(self) -> ir.Value:
        return self.maths("floor", *self.values)

    def count_bits(self) -> ir.Value:
        return self.maths("ctpop", *self.values)

    def real(self) -> ir.Value:
        return self.builder.sitofp(self.values[0], self.reals) if self.kinds[0] == WORD else self.lanes(0)

    def word(self) -> ir.Value:
        return self.builder.fptosi(self.values[0], self.integers) if self.kinds[0] == REAL else self.lanes(0, WORD)

    def bits(self) -> ir.Value:
        return self.builder.bitcast(self.values[0], self.integers)

    def from_bits(self) -> ir.Value:
        return self.builder.bitcast(self.values[0], self.reals)
