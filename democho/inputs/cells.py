"""Text files and workbooks as rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from democho.core import limits
from democho.core.errors import InputError
from democho.inputs.input_file import InputFile

DELIMITERS = ("\t", ";", "|", " ", ",")
NUMBER = re.compile(r"[-+−–]?(\d+([.,'’ \u00a0\u202f]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
SPACED_CELL = re.compile(r'"[^"]*"|[^\s"]+(?: ?[(\[][^\s)\]]*[)\]])?')  # "x (cm)" is one cell
SAMPLE_LINES = 50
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
    if file.suffix in (".xlsx", ".xlsm"):
        return dict(_workbook(file.data))
    if file.suffix in (".xls", ".ods", ".numbers", ".npy", ".npz", ".json", ".pdf", ".svg", ".heic"):
        raise InputError(f"{file.suffix} files are not read. Save a table as .csv or .xlsx, and a picture as .png.")
    return {None: _text(file.text())}


def _text(text: str) -> list[Row]:
    if max(text.count("\n"), text.count("\r")) > limits.TABLE_ROWS:
        raise _too_large()
    lines = io.StringIO(text, newline=None).readlines()
    if any(len(line) > limits.TABLE_LINE for line in lines):
        raise InputError(f"a line is over the limit of {limits.TABLE_LINE:,} characters. Put one mark on each line.")
    return _rows(_split(lines, _delimiter(lines)))


def _delimiter(lines: list[str]) -> str:
    from clevercsv import Detector

    marks = [line for line in lines[: 10 * SAMPLE_LINES] if re.search(r"\d", line) and not REMARK.match(line)]
    # A title may hold a date, but seldom a fraction.
    sample = "".join(([line for line in marks if re.search(r"\d[.,]\d", line)] or marks)[:SAMPLE_LINES])
    for pattern, replacement in NOT_DELIMITERS:
        sample = re.sub(pattern, replacement, sample, flags=re.MULTILINE)
    dialect = Detector().detect(sample, DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _split(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        yield from enumerate(([cell.strip('"') for cell in SPACED_CELL.findall(line)] for line in lines), 1)
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            # A quote that is never closed swallows the rows below it, which must not vanish into a note.
            inner = (line.split(delimiter) for cell in cells for line in cell.splitlines()[1:])
            if any(len(parts) >= len(cells) - 1 and Row(0, [*map(str.strip, parts)]).is_numeric for parts in inner):
                raise csv.Error
            yield reader.line_num, cells
    except csv.Error:
        raise InputError(f"a cell runs on to line {reader.line_num}. Look for a quote that is not closed.") from None


def _rows(numbered: Iterable[tuple[int, Iterable[object]]]) -> list[Row]:
    rows, total = [], 0
    for number, values in numbered:
        cells = ["" if value is None else str(value).strip().strip("\ufeff\u200b\x1a") for value in values]
        total += len(cells)
        if number > limits.TABLE_ROWS or total > limits.TABLE_CELLS:
            raise _too_large()
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            rows.append(Row(number, cells))
    return rows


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
    rows = _rows(enumerate(sheet.iter_rows(values_only=True), 1))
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
