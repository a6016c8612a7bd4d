"""Import what a study file names as module:function."""

import importlib
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from democho.core.errors import InputError
from democho.core.fingerprints import digest, hook_fingerprint
from democho.hooks import Hooks


class OwnCode:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._known = set(sys.modules)
        self._fingerprints: dict[int, str] = {}  # by id, as a hook need not be hashable

    def load(self, reference: str) -> Callable[..., Any]:
        if not re.fullmatch(r"\w[\w.]*:\w[\w.]*", reference) or ".py:" in reference:
            raise InputError(
                f"{reference!r} is not of the form module:function. For `score` in lab.py, write lab:score."
            )
        try:
            found = resolve_name(reference)
        except (Exception, SystemExit) as error:
            raise InputError(
                f"{reference} cannot be loaded ({type(error).__name__}: {error}). "
                "The module has to be beside the study file, or installed."
            ) from None
        if not callable(found):
            raise InputError(f"{reference} is not a function or a class.")
        self._fingerprints[id(found)] = digest(reference, hook_fingerprint(found, reference.partition(":")[0]))
        return found

    def beside_the_study(self) -> list[str]:
        """The modules that have been imported from there."""
        new = {name: getattr(sys.modules[name], "__file__", None) for name in set(sys.modules) - self._known}
        homes = {name: self._folder.joinpath(*name.split(".")) for name in new if name.split(".")[0] not in self._known}
        return [
            name
            for name, home in homes.items()
            if new[name] in (f"{home}.py", str(home / "__init__.py")) or (new[name] is None and home.is_dir())
        ]

    def fingerprint(self, hooks: Hooks) -> str:
        """Of hooks that were loaded here."""
        return digest(*(None if hook is None else self._fingerprints[id(hook)] for hook in hooks))


@contextmanager
def own_code(folder: Path) -> Iterator[OwnCode]:
    """Modules beside the study are forgotten afterwards. cloudpickle then sends their code along, not just its name."""
    code, place, quiet = OwnCode(folder), str(folder.resolve()), sys.dont_write_bytecode
    sys.path.append(place)
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield code
    finally:
        sys.path.remove(place)
        sys.dont_write_bytecode = quiet
        for name in code.beside_the_study():
            del sys.modules[name]
