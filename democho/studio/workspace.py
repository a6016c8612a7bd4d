"""The one folder in which the studio reads and writes."""

import hashlib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock

from democho.core.errors import InputError
from democho.core.files import slug

TRASH = "trash"


class Missing(InputError):
    """There is no such drawing, design or file."""


class Workspace:
    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is a file, but a workspace is a folder. Choose another with --workspace.")
        folder.mkdir(parents=True, exist_ok=True)
        self.root = folder.resolve()
        self.key = hashlib.sha256(bytes(self.root)).hexdigest()[:16]
        self.lock = FileLock(self.path(".lock"))  # two studios may share a workspace

    def holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root)

    def path(self, *names: str) -> Path:
        """Each name is one step down, and no link may lead outside."""
        path = self.root.joinpath(*names)
        if not all(re.fullmatch(r"(?!\.+$)[^/\\\0]{1,200}", name) for name in names) or not self.holds(path):
            raise Missing(f"{'/'.join(names)} is not in the workspace.")
        return path

    def find(self, *names: str) -> Path:
        if not (path := self.path(*names)).exists():
            raise Missing(f"there is no {'/'.join(names)} in the workspace.")
        return path

    def newest_first(self, folder: str, pattern: str) -> list[Path]:
        found = (path for path in self.path(folder).glob(pattern) if self.holds(path) and path.is_file())
        shown = (path for path in found if not any(part.startswith(".") for part in path.relative_to(self.root).parts))
        return sorted(shown, key=lambda path: -path.stat().st_mtime)

    def free_name(self, folder: str, title: str, suffix: str = "", own: str | None = None) -> str:
        """Nor is it in the trash, since drawings and designs refer to each other by name. `own` counts as free."""
        folders = self.path(folder), self.path(TRASH)
        return next(n for n in _names(title) if n == own or not any((f / (n + suffix)).exists() for f in folders))

    def move(self, path: Path, folder: str) -> Path:
        """To the trash, since nothing is deleted, or back from it. It keeps its name, unless that is taken."""
        with self.lock:
            self.path(folder).mkdir(exist_ok=True)
            if (target := self.path(folder, path.name)).exists():
                target = self.path(folder, self.free_name(folder, path.stem, path.suffix) + path.suffix)
            return path.rename(target)


def _names(title: str) -> Iterator[str]:
    stem = slug(title, "drawing")
    return (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
