"""The secret in the studio's address, which keeps out the computer's other users."""

import hmac
import html
import os
import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_state_path

OPENER = ".open.html"


def secret_for(workspace: Path) -> str:
    """The same after a restart, and another for each workspace, so that a tab cannot save into the wrong one.

    It is not kept in the workspace, which may be copied, or come from a stranger.
    """
    path, key = user_state_path("democho", appauthor=False) / "studio-key", secrets.token_hex()
    try:
        if not path.exists():
            _write_private(path, key)
        key = path.read_text("ascii") or key
    except OSError:  # without a home to write in, the address lasts until the studio stops
        pass
    return hmac.new(key.encode(), bytes(workspace.resolve()), "sha256").hexdigest()[:32]


@contextmanager
def opener(workspace: Path, address: str) -> Iterator[str]:
    """The address of a private file that leads to `address`, as every user can read a browser's command line.

    It is in the workspace, because a sandboxed browser cannot read temporary folders or the home's hidden ones.
    """
    path = workspace.resolve() / OPENER
    _write_private(path, f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(address)}">')
    try:
        yield path.as_uri()
    finally:
        path.unlink(missing_ok=True)


def _write_private(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    handle, scratch = tempfile.mkstemp(prefix=".", dir=path.parent)  # which only its owner can read
    with os.fdopen(handle, "w", encoding="utf-8") as file:
        file.write(text)
    Path(scratch).replace(path)
