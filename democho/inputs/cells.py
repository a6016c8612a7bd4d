"""Text files and workbooks as rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from democho.core import limits
from democho.core.errors import InputError
from democho.inputs.input_file import InputFile

DELIMITERS = ("\t", ";", "|", " ", ",")
NUMBER = re.compile(r"[-+−–]?(\d+([.,'’ \u00a0\u202f]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
SPACED_CELL = re.compile(r'"[^"]*"|[^\s"]+(?: ?[(\[][^\s)\]]*[)\]])?')  # "x (cm)" is one cell
SAMPLE_LINES = 50
# CleverCSV takes a second over long lines, and a run may have a file for each robot.
SAMPLE_WIDTH, SAMPLE_CHARACTERS = 300, 3000
WORKBOOKS = (".xlsx", ".xlsm")
# What CleverCSV would take for structure: spaces that line up columns, decimal commas, and spaces in notes.
NOT_DELIMITERS = (
    (r"^ +| +$| *([,;|\t]) *|( ) *", r"\1\2"),
    (r"(?<![^\s;|])([-+−–]?\d+),(?=\d+(?![\d,.]))", r"\1."),
    (r" *([^\W\d]|'| (?=\d+:))+ *", "a"),
)
REMARK = re.compile(
    r"(?!#N/A$|#[A-Z/0]+[!?]$|###+$)(#|//|%|```)"
)  # a comment or a code fence, not a spreadsheet's error


class Row(NamedTuple):
    number: int
    cells: list[str]

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    @property
    def is_numeric(self) -> bool:
        """Could it hold a position?"""
        return sum(map(is_number, self.cells)) >= 2


def is_number(cell: str) -> bool:
    return len(cell) < 100 and NUMBER.fullmatch(cell) is not None


def read_sheets(file: InputFile) -> dict[str | None, list[Row]]:
    """The rows that are neither empty nor hidden, by sheet. A text file is one sheet with no name."""
    return {None: _text(file.text())} if is_text(file) else dict(_workbook(file.data))


def is_text(file: InputFile) -> bool:
    """A table is text or a workbook."""
    if file.suffix in (".xls", ".ods", ".numbers", ".npy", ".npz", ".json", ".pdf", ".svg", ".heic"):
        raise InputError(f"{file.suffix} files are not read. Save a table as .csv or .xlsx, and a picture as .png.")
    return file.suffix not in WORKBOOKS


def _text(text: str) -> list[Row]:
    if max(text.count("\n"), text.count("\r")) > limits.TABLE_ROWS:
        raise _too_large()
    lines = io.StringIO(text, newline=None).readlines()
    if any(len(line) > limits.TABLE_LINE for line in lines):
        raise InputError(f"a line is over the limit of {limits.TABLE_LINE:,} characters. Put one mark on each line.")
    return list(_rows(_within_limits(_split(lines, _delimiter(lines[: 10 * SAMPLE_LINES])))))


def text_rows(lines: Iterator[str]) -> Iterator[Row]:
    """With no limit on their number."""
    opening = list(islice(lines, 10 * SAMPLE_LINES))
    return _rows(_split(chain(opening, lines), _delimiter(opening)))


def _delimiter(lines: list[str]) -> str:
    from clevercsv import Detector

    marks = [_cut(line) for line in lines if re.search(r"\d", line) and not REMARK.match(line)]
    # A title may hold a date, but seldom a fraction.
    marks = ([line for line in marks if re.search(r"\d[.,]\d", line)] or marks)[:SAMPLE_LINES]
    sample = "".join(marks[: max(3, SAMPLE_CHARACTERS // max(map(len, marks), default=1))])
    for pattern, replacement in NOT_DELIMITERS:
        sample = re.sub(pattern, replacement, sample, flags=re.MULTILINE)
    dialect = Detector().detect(sample, DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _cut(line: str) -> str:
    return line if len(line) <= SAMPLE_WIDTH or '"' in line else f"{line[:SAMPLE_WIDTH]}\n"


def _split(lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        yield from enumerate(([cell.strip('"') for cell in SPACED_CELL.findall(line)] for line in lines), 1)
        return
    reader, last = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 0
    try:
        for cells in reader:
            if reader.line_num > last + 1 and _has_swallowed_rows(cells, delimiter):
                raise csv.Error
            yield (last := reader.line_num), cells
    except csv.Error:
        raise InputError(f"a cell runs on to line {reader.line_num}. Look for a quote that is not closed.") from None


def _has_swallowed_rows(cells: list[str], delimiter: str) -> bool:
    """A quote that is never closed swallows the rows below it, which must not vanish into a note."""
    inner = (line.split(delimiter) for cell in cells for line in cell.splitlines()[1:])
    return any(len(parts) >= len(cells) - 1 and Row(0, [*map(str.strip, parts)]).is_numeric for parts in inner)


def _rows(numbered: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    for number, values in numbered:
        cells = [value.strip().strip("\ufeff\u200b\x1a") for value in values]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(number, cells)


def _within_limits(numbered: Iterable[tuple[int, list[str]]]) -> Iterator[tuple[int, list[str]]]:
    total = 0
    for number, cells in numbered:
        total += len(cells)
        if number > limits.TABLE_ROWS or total > limits.TABLE_CELLS:
            raise _too_large()
        yield number, cells


def _workbook(data: bytes) -> list[tuple[str, list[Row]]]:
    import openpyxl

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limits.FILE_BYTES:
            raise InputError(f"unpacked, the workbook is over the limit of {limits.FILE_BYTES // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            sheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets
            return [(sheet.title, _shown_rows(sheet)) for sheet in sheets if sheet.sheet_state == "visible"]
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError("this is not a workbook that can be read. Save it again as .xlsx or .csv.") from None


def _shown_rows(sheet: Any) -> list[Row]:
    from defusedxml.ElementTree import iterparse

    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    texts = (["" if value is None else str(value) for value in row] for row in sheet.iter_rows(values_only=True))
    rows = list(_rows(_within_limits(enumerate(texts, 1))))
    # openpyxl tells of hidden rows only when it loads a sheet whole, which one large merged cell makes endless.
    with sheet._get_source() as source:
        tags = (tag for _, tag in iterparse(source) if tag.tag.endswith("}row"))
        hidden = {int(tag.get("r", n)) for n, tag in enumerate(tags, 1) if tag.get("hidden") in ("1", "true")}
    return [row for row in rows if row.number not in hidden]


def _too_large() -> InputError:
    return InputError(
        f"the table is over the limit of {limits.TABLE_ROWS:,} rows and {limits.TABLE_CELLS:,} cells. "
        "Keep only the positions that matter."
    )
