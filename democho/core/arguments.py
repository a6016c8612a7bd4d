"""Checks the arguments of what Python users call, against the annotations that are already there."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial, wraps
from numbers import Real
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel
from pydantic_core import SchemaValidator, ValidationError
from pydantic_core import core_schema as schemas

from democho.core.errors import InputError, either

T = TypeVar("T", bound=Callable[..., Any])


class Kind(NamedTuple):
    """What an annotation takes, and its name in a message."""

    schema: schemas.CoreSchema
    one: str
    many: str


def checked(target: T) -> T:
    """A wrong type raises InputError. On a class, this covers its constructor and its public methods.

    NumPy's numbers arrive as Python's, any path as a Path, and any list, range or array as a tuple.
    An annotation is read when its argument is first given, so that importing costs nothing.
    """
    if not isinstance(target, type):
        return cast(T, _checking(target))
    for name, member in list(vars(target).items()):
        if name.startswith("_") and name not in ("__init__", "__new__"):
            continue
        if isinstance(member, classmethod | staticmethod):
            setattr(target, name, type(member)(_checking(member.__func__)))
        elif inspect.isfunction(member):
            setattr(target, name, _checking(member))
    return cast(T, target)


def _checking(function: Callable[..., Any]) -> Callable[..., Any]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]

    @wraps(function)
    def call(*given: Any, **named: Any) -> Any:
        __tracebackhide__ = True  # IPython and pytest then leave this frame out
        accept = partial(_accept, function)
        by_name = dict(zip(named, map(accept, named, named.values()), strict=True))
        return function(*map(accept, names, given), *given[len(names) :], **by_name)

    return call


def _accept(function: Callable[..., Any], name: str, value: object) -> object:
    validator, takes = _rule(function, name)
    try:
        return validator.validate_python(value)
    except ValidationError:
        caller = function.__qualname__.removesuffix(".__init__").removesuffix(".__new__")
        advice = next((f" Pass its `.{part}`." for part in _fitting_parts(value, validator)), "")
        raise InputError(f"{caller}: `{name}` takes {takes}, not {described(value)}.{advice}") from None


def _fitting_parts(value: object, validator: SchemaValidator) -> Iterator[str]:
    """Such as `controller`, where a design is given for one. A string or a number would fit only by chance."""
    for name, part in getattr(value, "__dict__", {}).items():
        if name[0] != "_" and not isinstance(part, str | Real | tuple | None) and validator.isinstance_python(part):
            yield name


def described(value: object) -> str:
    """Such as "the float 1.5"."""
    if value is None:
        return "None"
    plain = isinstance(value, Real | str | bytes | list | tuple | dict | set)
    return f"the {type(value).__name__} {reprlib.repr(value)}" if plain else _with_article(type(value).__name__)


@cache
def _rule(function: Callable[..., Any], name: str) -> tuple[SchemaValidator, str]:
    kind = _kind(_annotations(function).get(name, Any))
    return SchemaValidator(kind.schema), kind.one


_annotations = cache(get_type_hints)


def _number(value: object) -> object:
    """Pydantic alone would take "3" and True for numbers."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise ValueError
    return value.item() if isinstance(value, np.generic) else value


def _items(value: object) -> object:
    """A record and a data frame can be iterated too, but over the names of their fields and columns."""
    if isinstance(value, BaseModel) or hasattr(value, "columns"):
        raise ValueError
    return value


def _instance(cls: Any, convert: Callable[[Any], Any]) -> schemas.CoreSchema:
    return schemas.no_info_after_validator_function(convert, schemas.is_instance_schema(cls))


_first = schemas.no_info_before_validator_function
ANYTHING = Kind(schemas.any_schema(), "anything", "values")
PLAIN: dict[Any, Kind] = {
    Any: ANYTHING,
    NoneType: Kind(schemas.none_schema(), "None", "None"),
    bool: Kind(_instance((int, np.bool_), bool), "True or False", "truth values"),
    int: Kind(_first(_number, schemas.int_schema()), "a whole number", "whole numbers"),
    float: Kind(_first(_number, schemas.float_schema()), "a number", "numbers"),
    str: Kind(schemas.is_instance_schema(str), "a string", "strings"),
    bytes: Kind(schemas.bytes_schema(strict=True), "bytes", "bytes"),
    Path: Kind(_instance((str, PathLike), Path), "a path", "paths"),
    Callable: Kind(schemas.callable_schema(), "a function", "functions"),
    np.ndarray: Kind(schemas.is_instance_schema(np.ndarray), "an array", "arrays"),
}
LISTS = (Sequence, Iterable, tuple)


def _kind(hint: Any) -> Kind:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if hint is ArrayLike:  # what makes an array is NumPy's to say, and the function knows the shape
        return ANYTHING
    if hasattr(origin, "__value__"):  # an alias made by a `type` statement, as NumPy's are
        return _kind(origin.__value__)
    if origin in PLAIN:
        return PLAIN[origin]
    if origin in (Union, UnionType):
        return _any_of(parts)
    if origin is Literal:
        choices = either(map(repr, parts))
        return Kind(schemas.literal_schema(list(parts)), choices, choices)
    if origin is tuple and ... not in parts:
        items = [_kind(part) for part in parts]
        names = ", ".join(item.one for item in items)
        return Kind(schemas.tuple_schema([item.schema for item in items]), f"({names})", f"({names})")
    if origin in LISTS:
        item = _kind(parts[0])
        schema = _first(_items, schemas.tuple_schema([item.schema], variadic_item_index=0))
        return Kind(schema, f"a list of {item.many}", f"lists of {item.many}")
    if origin is Mapping:
        key, item = map(_kind, parts)
        return Kind(schemas.dict_schema(key.schema, item.schema), f"a dict from {key.many} to {item.many}", "dicts")
    return Kind(schemas.is_instance_schema(origin), _with_article(origin.__name__), f"{origin.__name__}s")


def _any_of(hints: Sequence[Any]) -> Kind:
    """Those that convert come last, so that a string stays a string where one is taken, and an array an array."""
    kinds = [_kind(hint) for hint in sorted(hints, key=lambda hint: (get_origin(hint) in LISTS, hint is Path))]
    named = [kind for kind in kinds if kind is not PLAIN[NoneType]]
    schema = schemas.union_schema([kind.schema for kind in kinds], mode="left_to_right")
    return Kind(schema, either(kind.one for kind in named), either(kind.many for kind in named))


def _with_article(name: str) -> str:
    return f"{'an' if name[0] in 'AEIOUaeiou' else 'a'} {name}"
