"""Write files so that a crash or a full disk never leaves half of one."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SCRATCH_PATTERN = f".partial-{'[0-9a-f]' * 8}*"


def scratch_beside(path: Path) -> Path:
    """An unused name that matches `SCRATCH_PATTERN`, and ends as `path` does."""
    return path.with_name(f".partial-{uuid.uuid4().hex[:8]}-{path.name}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` if the block succeeds."""
    scratch = scratch_beside(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(as_bytes(content))


def as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def slug(name: str, default: str = "unnamed") -> str:
    """The name, safe as a file's."""
    return re.sub(r"\W+", "-", name.lower()).strip("-")[:50] or default  # 50 letters of any script fit in 255 bytes
