"""democho replaces or deletes only what it wrote and nobody has changed, unless it is told to.

In a folder of results, any other file that is in the way is renamed. A single file that is in the way is refused.
"""

import hashlib
import itertools
import logging
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path

import platformdirs

from democho.core.errors import InputError, either
from democho.core.files import as_bytes, write_file

CHECKSUMS = ".exported.sha256"  # in sha256sum's format
Entry = tuple[str, str]  # a file's name within the folder, with forward slashes, and the checksum of its content


class OutputFolder:
    """A folder that keeps the checksums of what democho wrote in it. They are read afresh on each call."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file, but this needs a folder. Choose another name.")
        self.path = path

    def write(self, name: str, content: str | bytes) -> Path:
        return self.write_all({name: content})[0]

    def write_all(self, files: Mapping[str, str | bytes]) -> list[Path]:
        """Return the files' paths. One that already has the right content is left as it is."""
        contents = {name: as_bytes(content) for name, content in files.items()}
        old, new = self._recorded(), {(name, _checksum(content)) for name, content in contents.items()}
        self._record(old | new)  # first, so that after a crash either version of a file is known
        for name, content in contents.items():
            found = self._entry(name)
            if found in new:
                continue
            if found and found not in old:
                _move_aside(self.path / name)
            write_file(self.path / name, content)
        self._record(_without(old, contents) | new)
        return [self.path / name for name in contents]

    def remove(self, name: str) -> None:
        """Afterwards there is no file of that name. One that democho did not write as it stands is renamed."""
        recorded = self._recorded()
        if (found := self._entry(name)) in recorded:
            (self.path / name).unlink()
        elif found:
            _move_aside(self.path / name)
        self._record(_without(recorded, [name]))

    def replace_all(self, files: Mapping[str, str | bytes], patterns: Collection[str] = ("*",)) -> list[Path]:
        """Write these files, and remove the others that democho wrote here, if their names match a pattern."""
        paths = self.write_all(files)
        for name in sorted({name for name, _ in _without(self._recorded(), files)}):
            if any(fnmatchcase(name, pattern) for pattern in patterns):
                self.remove(name)
        return paths

    def adopt(self, files: Mapping[str, str | bytes]) -> None:
        """Count each file as democho's own if it has this content. For folders from before checksums were kept."""
        known = {(name, _checksum(as_bytes(content))) for name, content in files.items()}
        self._record(self._recorded() | {entry for entry in known if entry == self._entry(entry[0])})

    def _entry(self, name: str) -> Entry | None:
        return (name, _file_checksum(self.path / name)) if (self.path / name).is_file() else None

    def _recorded(self) -> set[Entry]:
        """A folder may come from a stranger, so names that lead out of it are ignored."""
        record, root = self.path / CHECKSUMS, self.path.resolve()
        lines = record.read_text("utf-8", "replace").splitlines() if record.is_file() else []
        entries = {(name, checksum) for checksum, _, name in (line.partition("  ") for line in lines)}
        return {(name, c) for name, c in entries if name.isprintable() and root in (root / name).resolve().parents}

    def _record(self, entries: set[Entry]) -> None:
        if entries != self._recorded():
            write_file(self.path / CHECKSUMS, "".join(f"{checksum}  {name}\n" for name, checksum in sorted(entries)))


def check_out(path: Path, suffixes: Sequence[str], force: bool = False) -> None:
    """As `check_new_file`, for a file whose suffix says what to write."""
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise InputError(f"{path}: --out takes the name of a {either(suffixes)} file.")
    check_new_file(path, force)


def check_new_file(path: Path, force: bool = False) -> None:
    """Refuse a path that holds something, unless the file is as `remember_file` last saw it."""
    if force or not path.is_file() or not path.stat().st_size:
        return
    with suppress(OSError):
        if _receipt(path).read_bytes() == _file_checksum(path).encode():
            return
    raise InputError(f"{path} exists. Choose another name, or replace it with --force.")


def remember_file(path: Path) -> None:
    """Note that democho has just written this file, so that it may replace it while nobody changes it."""
    with suppress(OSError):  # without the note, replacing the file merely takes --force
        write_file(_receipt(path), _file_checksum(path))


def _receipt(path: Path) -> Path:
    """It is in the user's cache, so that nothing is left beside the file."""
    return platformdirs.user_cache_path("democho") / "written" / _checksum(os.fsencode(path.resolve()))


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _without(entries: set[Entry], names: Iterable[str]) -> set[Entry]:
    dropped = set(names)
    return {entry for entry in entries if entry[0] not in dropped}


def _move_aside(path: Path) -> None:
    names = (path.with_stem(f"{path.stem}-edited-{count}") for count in itertools.count(1))
    kept = path.rename(next(name for name in names if not os.path.lexists(name)))
    logging.getLogger(__name__).warning("Your own version of %s is kept as %s.", path.name, kept)
