"""A file to be read, from disk or from an upload."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Self

from democho.core import limits
from democho.core.arguments import checked
from democho.core.errors import InputError, nearest_choice

ENCODINGS = ("utf-8", "windows-1252", "latin-1")  # in order, for a file with no byte-order mark


@checked
@dataclass(frozen=True)
class InputFile:
    """`folder` is where the paths inside the file start from. Without one, as for an upload, none is followed."""

    name: str
    data: bytes = field(repr=False)
    folder: Path | None = None

    def __post_init__(self) -> None:
        if len(self.data) > limits.FILE_BYTES:
            raise InputError(f"{self.name}: the file is over the limit of {limits.FILE_BYTES // 10**6} MB.")

    @classmethod
    def open(cls, path: Path) -> Self:
        with reading(path), path.open("rb") as stream:
            return cls(str(path), stream.read(limits.FILE_BYTES + 1), path.parent)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def text(self) -> str:
        from bs4.dammit import UnicodeDammit

        if not self.data:  # UnicodeDammit would log a warning
            return ""
        text = UnicodeDammit(self.data, user_encodings=ENCODINGS).unicode_markup or ""
        if "\0" in text:
            raise InputError("this is not a text file that can be read. Save it as UTF-8 text.")
        return text


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the system's errors about a file that is read into the user's."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        yield
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. {_near_miss(path)}") from None
    except OSError as error:
        raise InputError(f"{path}: the file cannot be read: {error.strerror}.") from None


def _near_miss(path: Path) -> str:
    near = nearest_choice(path.name, (sibling.name for sibling in path.parent.glob("*")))
    return f"Did you mean {near!r}?" if near else "Check the path."


def follow(reference: object, folder: Path | None) -> Path:
    """The path that a file in `folder` refers to."""
    if not isinstance(reference, str) or not reference.isprintable() or not reference:
        raise InputError('give the path in quotes, such as "marks.csv".')
    if folder is None:
        raise InputError(
            f"it refers to another file, {reference!r}, which is not followed from here. "
            "Use a mission that holds everything itself, such as the mission.toml of a design."
        )
    return folder / reference.replace("\\", "/")
