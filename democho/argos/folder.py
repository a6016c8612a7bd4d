"""Write an export into a folder without losing anyone's edits."""

import hashlib
import itertools
import logging
from collections.abc import Mapping
from pathlib import Path

from democho.core.errors import InputError
from democho.core.files import write_file

CHECKSUMS = ".exported.sha256"  # in sha256sum's format


def write_export(out: Path, files: Mapping[str, str | bytes]) -> list[Path]:
    """A file is replaced only if it is as the last export left it. Any other is first moved aside."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, but an export needs a folder. Choose another name.")
    contents = {name: content.encode() if isinstance(content, str) else content for name, content in files.items()}
    lines = [_checksum(name, content) for name, content in contents.items()]
    record = out / CHECKSUMS
    ours = {*lines, *(record.read_bytes().splitlines(keepends=True) if record.is_file() else ())}
    for name, content in contents.items():
        if (out / name).is_file() and _checksum(name, (out / name).read_bytes()) not in ours:
            _move_aside(out / name)
        write_file(out / name, content)
    write_file(record, b"".join(lines))
    return [out / name for name in contents]


def _checksum(name: str, content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}  {name}\n".encode()


def _move_aside(path: Path) -> None:
    names = (path.with_stem(f"{path.stem}-edited-{count}") for count in itertools.count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    logging.getLogger(__name__).warning("Your own version of %s is kept as %s.", path.name, kept)
