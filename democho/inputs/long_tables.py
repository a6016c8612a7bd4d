"""Tables of any length, plain or gzipped, as blocks of rows, so that the memory taken does not grow with the file."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast

from democho.core import limits
from democho.core.errors import InputError, located
from democho.inputs.cells import Row, is_text, read_sheets, text_rows
from democho.inputs.input_file import InputFile, reading
from democho.inputs.tables import tables_among

BLOCK_CELLS = 100_000  # larger blocks are no quicker
LEAST_ROWS = 250  # in a block, so that the first has the header and what tells the columns apart


def read_blocks(path: Path) -> dict[str | None, Iterator[list[Row]]]:
    """By sheet, as `read_sheets`. A text file too large to decode at once is taken as UTF-8."""
    name = str(path).removesuffix(".gz")
    with reading(path), located(path), _open(path) as stream:
        opening = stream.read(limits.FILE_BYTES + 1)
        if len(opening) > limits.FILE_BYTES and is_text(InputFile(name, b"")):
            _check_size(opening, stream)
            return {None: _blocks(_lines(path))}
    file = InputFile(name, opening)
    with located(path):
        if is_text(file):
            return {None: _blocks(_bounded_lines(io.StringIO(file.text(), newline=None)))}
        return {sheet: iter([rows]) for sheet, rows in tables_among(read_sheets(file)).items()}


@contextmanager
def _open(path: Path) -> Iterator[IO[bytes]]:
    try:
        with cast(IO[bytes], gzip.open(path)) if path.suffix == ".gz" else path.open("rb") as stream:
            yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError("this is not a whole gzip file. Copy it again, or give it unpacked.") from None


def _check_size(block: bytes, stream: IO[bytes]) -> None:
    """Counting is far quicker than reading, so a file past the limits is refused at once."""
    size = lines = 0
    while block:
        size, lines = size + len(block), lines + block.count(b"\n")
        if size > limits.TRACK_BYTES or lines > limits.TRACK_READINGS + 1:
            raise InputError(
                f"the table is over the limit of {limits.TRACK_READINGS:,} rows and {limits.TRACK_BYTES // 10**6} MB. "
                "Give fewer runs at a time, or keep ten frames a second."
            )
        block = stream.read(2**20)


def _lines(path: Path) -> Iterator[str]:
    with _open(path) as stream:
        yield from _bounded_lines(io.TextIOWrapper(stream, encoding="utf-8-sig", errors="replace"))


def _bounded_lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(limits.TRACK_LINE + 1):
        if len(line) > limits.TRACK_LINE:
            raise InputError(
                f"a line is over the limit of {limits.TRACK_LINE:,} characters. Put one frame on each line."
            )
        yield line


def _blocks(lines: Iterator[str]) -> Iterator[list[Row]]:
    block, cells = [], 0
    for row in text_rows(lines):
        block.append(row)
        cells += len(row.cells)
        if cells >= BLOCK_CELLS and len(block) >= LEAST_ROWS:
            yield block
            block, cells = [], 0
    if block:
        yield block
