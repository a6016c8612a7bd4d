"""A hash of everything that goes into a compiled function, in whichever package it is written."""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

PACKAGE = Path(__file__).parent


def fingerprint(function: Callable[..., Any]) -> str:
    """It covers all of democho_sim, the file of every function that this one reaches, and their constants."""
    return hashlib.sha256(b"\0".join([_own_source(), *_parts(function, set())])).hexdigest()[:16]


@cache
def _own_source() -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))).digest()


def _parts(value: Any, visited: set[Any]) -> Iterator[bytes]:
    if isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape}".encode() + value.tobytes()
    elif isinstance(value, int | float | complex | str | np.generic):
        yield repr(value).encode()
    elif isinstance(value, tuple):
        for item in value:
            yield from _parts(item, visited)
    elif isinstance(value, type) and issubclass(value, tuple):  # compiled code knows a field by its place
        yield repr(getattr(value, "_fields", ())).encode()
        yield from _parts(tuple(inspect.get_annotations(value).values()), visited)
    elif inspect.isfunction(function := getattr(value, "py_func", value)) and function not in visited:
        visited.add(function)
        path = Path(function.__code__.co_filename)
        if not path.is_relative_to(PACKAGE):
            yield path.read_bytes() if path.is_file() else function.__code__.co_code  # a notebook's cell has no file
            used = _values(function.__globals__, list(_names(function.__code__)), set())
            yield from _parts((*used, *function.__annotations__.values()), visited)


def _names(code: CodeType) -> Iterator[str]:
    """Of the globals and the attributes that it reads."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _values(namespace: dict[str, Any], names: list[str], entered: set[ModuleType]) -> Iterator[Any]:
    """What the names stand for here, and in the modules that they lead to."""
    for value in (namespace[name] for name in names if name in namespace):
        if not isinstance(value, ModuleType):
            yield value
        elif value not in entered:
            entered.add(value)
            yield from _values(vars(value), names, entered)
