"""Lock a folder for one process, and create one together with its first file."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from democho.core.errors import InputError
from democho.core.files import SCRATCH_PATTERN, scratch_beside, slug, write_file

LOCK = ".lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The operating system holds the lock, so it goes when its process does."""
    lock = FileLock(folder / LOCK, blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another democho is writing to {folder}. Wait for it, or choose another folder.") from None
    try:
        for leftover in folder.rglob(SCRATCH_PATTERN):
            if leftover.is_file():
                leftover.unlink()
        yield
    finally:
        lock.release()


def is_vacant(folder: Path) -> bool:
    return not folder.exists() or all(p.name == LOCK or p.match(SCRATCH_PATTERN) for p in folder.iterdir())


def create_folder(folder: Path, name: str, content: str) -> bool:
    """Make `folder` with its first file, unless it is in use. It never exists without that file."""
    if folder.exists():
        if not is_vacant(folder):
            return False
        with locked(folder):
            if vacant := is_vacant(folder):
                write_file(folder / name, content)
        return vacant
    scratch = scratch_beside(folder)
    try:
        write_file(scratch / name, content)
        scratch.rename(folder)
    except OSError as error:
        if folder.exists():  # another process was quicker
            return False
        raise OSError(error.errno, error.strerror, str(folder)) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    return True


def numbered(parent: Path, name: str) -> Iterator[Path]:
    """parent/name-1, parent/name-2, …, with the name made safe for a file."""
    stem = slug(name, "mission")
    return (parent / f"{stem}-{number}" for number in count(1))
