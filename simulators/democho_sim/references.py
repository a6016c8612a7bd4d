"""Pass a large named tuple from stage to stage by its address.

Numba passes a tuple as all the numbers in it, which for a world are about eighty. Writing that out for every call is a
large part of compiling. Once the stages are inlined, the machine code is the same either way.
"""

from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_builtin, lower_getattr_generic, models, register_model, type_callable

T = TypeVar("T")


def by_reference(fields: T) -> T:
    """Its fields can be read by name, for as long as the calling function runs."""
    return fields


class Reference(types.Type):
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target.instance_class.__name__})")

    @property
    def key(self) -> Any:
        return self.target


register_model(Reference)(models.OpaqueModel)


@type_callable(by_reference)
def _type(context: Any) -> Any:
    return lambda fields: Reference(fields)


@lower_builtin(by_reference, types.BaseNamedTuple)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.bitcast(cgutils.alloca_once_value(builder, values[0]), cgutils.voidptr_t)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:  # type: ignore[override]
        kind = dict(zip(reference.target.fields, reference.target, strict=True)).get(name)
        return Reference(kind) if isinstance(kind, types.BaseNamedTuple) else kind


@lower_getattr_generic(Reference)
def _field(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    target, place = reference.target, reference.target.fields.index(name)
    field = cgutils.gep_inbounds(
        builder, builder.bitcast(address, context.get_value_type(target).as_pointer()), 0, place
    )
    return (
        builder.bitcast(field, cgutils.voidptr_t)
        if isinstance(target[place], types.BaseNamedTuple)
        else builder.load(field)
    )
