"""Digests of code, so that a study or a resumed design never takes the results of other code for those of this."""

import ast
import hashlib
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

OWN_PACKAGES = ("democho", "democho_sim")
SOURCE_SUFFIXES = (".py", ".R", ".fsm")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@cache
def democho_fingerprint() -> str:
    """The version's number would miss changes to a clone."""
    return digest(*map(_package_digest, OWN_PACKAGES))


def hook_fingerprint(hook: object, module: str) -> str:
    """Of the hook's code, the values that it holds or refers to, and the source of its module and of their imports."""
    values = _Values()
    held = values.digest(hook)
    return digest(held, *map(_package_digest, sorted(_with_imports(values.packages | {_top(module)}))))


def own_code_fingerprint(hooks: object) -> str:
    """As `hook_fingerprint`, without the source of installed packages, or that of the script that is being run.

    A script is edited in order to resume its design. The functions in it count by their code and values all the same.
    """
    values = _Values()
    held = values.digest(hooks)
    own = [name for name in _with_imports(values.packages - {"__main__"}) if not _is_library(name)]
    return digest(held, *map(_package_digest, sorted(own)))


class _Values:
    """Digests objects by content. A pickle will not do: it names most functions, and differs between processes."""

    def __init__(self) -> None:
        self.packages: set[str] = set()  # the top-level ones that the objects came from
        self._seen: dict[int, tuple[object, str]] = {}  # holding an object keeps its id from being reused

    def digest(self, value: object) -> str:
        if value is None or type(value) in (bool, int, float, complex, str, bytes):
            return digest(value)
        if id(value) not in self._seen:
            self._seen[id(value)] = value, "a cycle"
            self._seen[id(value)] = value, digest(type(value).__name__, *map(self.digest, self._parts(value)))
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterable[object]:
        if type(value) in (list, tuple):
            return value
        if type(value) is dict:
            return value.items()
        if type(value) in (set, frozenset):
            return sorted(map(self.digest, value))
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names
        if isinstance(value, ModuleType):
            self.packages.add(_top(value.__name__))
            return [value.__name__]
        if isinstance(value, FunctionType | type):
            return self._definition(value)
        return _state(value)

    def _definition(self, value: FunctionType | type) -> Iterator[object]:
        yield value.__module__, value.__qualname__
        # A decorator's wrapper takes the `__module__` of what it wraps.
        module = value.__globals__.get("__name__") if isinstance(value, FunctionType) else value.__module__
        self.packages.add(package := _top(module or ""))
        if isinstance(value, FunctionType):
            yield value.__code__, value.__defaults__, value.__kwdefaults__
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # a variable that was never assigned
                    yield cell.cell_contents
            if not _is_library(package):
                yield {name: value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__}
        elif not _is_library(package):
            yield value.__bases__
            yield {name: member for name, member in vars(value).items() if callable(member) or name[:2] != "__"}


def _state(value: Any) -> Iterable[object]:
    """What pickle would store of an instance, a partial or a bound method."""
    if isinstance(value, property):
        return [value.fget]
    with suppress(Exception):  # open files and locks have no state to compare
        if hasattr(value, "__wrapped__"):  # a cache or a compiler around a function, whose own state varies
            return type(value), value.__wrapped__
        return [list(part) if isinstance(part, Iterator) else part for part in value.__reduce_ex__(4)]
    return [type(value)]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _top(module: str) -> str:
    return module.partition(".")[0]


def _with_imports(packages: set[str]) -> set[str]:
    """Follows the user's import statements, also those inside functions, as far as the installed packages."""
    found, waiting = set(), set(packages)
    while waiting:
        found.add(package := waiting.pop())
        if not _is_library(package):
            waiting |= {name for path in _sources(package) for name in _imports(path)} - found
    return found - sys.stdlib_module_names - set(OWN_PACKAGES)


def _imports(path: Path) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):  # such a file cannot be imported either
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (_top(alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield _top(node.module)


def _is_library(package: str) -> bool:
    """Python's, democho's or an installed one, as against the user's own scripts and clones."""
    if package in sys.stdlib_module_names or package in OWN_PACKAGES:
        return True
    installed = {Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())}
    return any(installed.intersection(place.parents) for place in _places(package))


def _places(package: str) -> list[Path]:
    """Its folders, or its one file. Nothing is imported, and code typed in a notebook has neither."""
    if module := sys.modules.get(package):
        places = getattr(module, "__path__", None) or [getattr(module, "__file__", None)]
    else:
        spec = find_spec(package) if package.isidentifier() else None
        places = (spec.submodule_search_locations or [spec.origin]) if spec else []
    return [Path(place) for place in places if place]


def _sources(package: str) -> list[Path]:
    found = []
    for place in _places(package):
        found += [path for path in place.rglob("*") if path.suffix in SOURCE_SUFFIXES] if place.is_dir() else [place]
    return [path for path in found if path.is_file()]


def _package_digest(package: str) -> str:
    """The same wherever the package lies, and with either kind of line ending."""
    contents = (path.read_bytes().replace(b"\r\n", b"\n") for path in _sources(package))
    return digest(package, *sorted(hashlib.sha256(content).hexdigest() for content in contents))
