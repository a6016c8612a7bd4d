"""Compile a stage that has no branches by running it.

Python runs such a stage on stand-ins for its values, and each operation on them writes the instructions that Numba
would have written. That skips Numba's analysis of the function, which is most of the time that it takes.
"""

import inspect
import operator
from collections.abc import Callable
from functools import cache, partial
from types import FunctionType, ModuleType
from typing import Any, NoReturn, TypeVar

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

F = TypeVar("F", bound=Callable[..., Any])
_traced: set[Any] = set()


def traced(function: F) -> F:
    """A `@stage` that has no `if` or `while`, and loops only over constants. It compiles much faster."""

    class Template(AbstractTemplate):
        key = function

        def generic(self, args: tuple, kws: dict) -> Any:
            parameters = inspect.signature(function)
            kinds = parameters.bind(*args, **kws).args
            result = _Trace(self.context).result(function, kinds, [None] * len(kinds))
            return result.kind(*kinds).replace(pysig=parameters)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _Trace(context.typing_context, context, builder).result(function, signature.args, values).value

    infer_global(function, types.Function(Template))
    lower_builtin(function, types.VarArg(types.Any))(lower)
    _traced.add(function)
    return function


class _Value:
    """A value of the compiled code. While only types are being worked out, its `value` is None."""

    __array_ufunc__ = None  # so that NumPy's constants leave the arithmetic to it

    def __init__(self, trace: "_Trace", kind: Any, value: Any) -> None:
        self.trace, self.kind, self.value = trace, kind, value

    def __getattr__(self, name: str) -> Any:
        return self.trace.field(self, name)

    def __bool__(self) -> NoReturn:
        raise TypeError("a function that branches or loops on its values has to be a @stage, and not @traced")

    __iter__ = __index__ = __bool__


def _define_operator(name: str, reflected: bool = False) -> None:
    function = abs if name == "abs" else getattr(operator, f"__{name}__")

    def method(*operands: Any) -> Any:
        return operands[0].trace.call(function, *(reversed(operands) if reflected else operands))

    setattr(_Value, f"__{'r' * reflected}{name}__", method)


for _name in ["lt", "le", "gt", "ge", "eq", "ne", "neg", "invert", "abs", "getitem", "setitem"]:
    _define_operator(_name)
for _name in ["add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor", "lshift", "rshift"]:
    _define_operator(_name)
    _define_operator(_name, reflected=True)


class _Global:
    """A module or an array, as a traced function sees it."""

    def __init__(self, trace: "_Trace", target: Any) -> None:
        self._trace, self._target = trace, target

    def __getattr__(self, name: str) -> Any:
        return self._trace.stand_in(getattr(self._target, name))

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, _Value):
            return self._trace.call(operator.getitem, self._target, index)
        return self._target[index]


class _Trace:
    """One run of a function. Without a `builder`, it only works out types."""

    def __init__(self, typing: Any, context: Any = None, builder: Any = None) -> None:
        self._typing, self._context, self._builder = typing, context, builder

    def result(self, function: Any, kinds: Any, values: Any) -> _Value:
        return self.lift(self._run(function, *map(self._opened, kinds, values)))

    def _run(self, function: Any, *arguments: Any) -> Any:
        code, names = function.__code__, function.__globals__
        seen = {name: self.stand_in(names[name]) for name in code.co_names if name in names}
        return FunctionType(code, seen)(*arguments)

    def stand_in(self, value: Any) -> Any:
        if inspect.isfunction(value):
            return partial(self._run if value in _traced else self.call, value)
        return _Global(self, value) if isinstance(value, ModuleType | np.ndarray) else value

    def call(self, function: Any, *arguments: Any) -> Any:
        lifted, context, builder = list(map(self.lift, arguments)), self._context, self._builder
        kind, signature = _resolve(self._typing, function, *(each.kind for each in lifted))
        if builder is None:
            return self._opened(signature.return_type, None)
        values = [context.cast(builder, x.value, x.kind, to) for x, to in zip(lifted, signature.args, strict=True)]
        return self._opened(signature.return_type, context.get_function(kind, signature)(builder, values))

    def field(self, owner: _Value, name: str) -> Any:
        kind, context = self._typing.resolve_getattr(owner.kind, name), self._context
        read = context and context.get_getattr(owner.kind, name)
        return self._opened(kind, read and read(context, self._builder, owner.kind, owner.value, name))

    def lift(self, x: Any) -> _Value:
        """A constant, or a tuple of values, as one value."""
        context, builder = self._context, self._builder
        if isinstance(x, _Value):
            return x
        if isinstance(x, tuple):
            parts = list(map(self.lift, x))
            kind = types.Tuple([part.kind for part in parts])
            return _Value(self, kind, builder and context.make_tuple(builder, kind, [part.value for part in parts]))
        kind = types.unliteral(self._typing.resolve_value_type(x))
        return _Value(self, kind, builder and context.get_constant_generic(builder, kind, x))

    def _opened(self, kind: Any, value: Any) -> Any:
        """A plain tuple as a Python one, so that it can be unpacked."""
        if isinstance(kind, types.Tuple | types.UniTuple):
            parts = cgutils.unpack_tuple(self._builder, value) if self._builder else [None] * len(kind)
            return tuple(map(self._opened, kind.types, parts))
        return _Value(self, kind, value)


@cache
def _resolve(typing: Any, function: Any, *kinds: Any) -> tuple[Any, Any]:
    kind = typing.resolve_value_type(function)
    return kind, kind.get_call_type(typing, kinds, {})
