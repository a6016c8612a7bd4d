"""The one error that users see."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import SequenceMatcher, get_close_matches


class InputError(ValueError):
    """Something the user can put right. The message names the file, the place and the remedy."""


def explain(error: InputError | OSError) -> str:
    """Files that are read give InputError, so the system's own errors are about those that are written."""
    if not isinstance(error, OSError) or not error.filename:
        return str(error)
    if isinstance(error, FileExistsError | NotADirectoryError):
        return f"{error.filename}: a part of this path is a file, not a folder. Choose another place."
    return f"{error.filename}: {error.strerror}. Put that right, or choose another place."


def nearest_choice(word: str, choices: Iterable[str]) -> str | None:
    """The choice that the word may be a misspelling of."""
    near = get_close_matches(word.lower(), list(choices))
    # Between equals, a slip is seldom in the first letter.
    near.sort(key=lambda choice: (-SequenceMatcher(None, choice, word.lower()).ratio(), choice[:1] != word[:1].lower()))
    return near[0] if near else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists them all."""
    known = list(choices)
    near = nearest_choice(word, known)
    return f"Did you mean {near!r}?" if near else f"Choose from: {', '.join(known)}."


def either(names: Iterable[str]) -> str:
    """Such as "a, b or c"."""
    *most, last = names
    return f"{', '.join(most)} or {last}" if most else last


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put a file's name, or a place in it, before the message of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
