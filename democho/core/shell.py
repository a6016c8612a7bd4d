"""Commands that are printed for the user to paste into a shell."""

import re
import shlex
import sys
from os import PathLike

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:-]+")


def command_line(*words: str | PathLike[str]) -> str:
    """The words as one command, quoted for this platform's shell."""
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """cmd.exe knows only double quotes. `subprocess.list2cmdline` would leave its operators, such as &, bare."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Backslashes are special only before a quote, which includes the closing one.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'
