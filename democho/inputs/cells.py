"""Text files and workbooks as rows of cells."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from democho.core import limits
from democho.core.errors import InputError
from democho.inputs.input_file import InputFile

# Spaces come before commas, so that "0,5 0,3" is two numbers.
DELIMITERS = ("\t", ";", "|", " ", ",")
NUMBER = re.compile(r"[-+−–]?(\d+([.,'’ \u00a0\u202f]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?", re.ASCII)
SPACED_CELL = re.compile(r'"[^"]*"|[^\s"]+(?: ?[(\[][^\s)\]]*[)\]])?')  # "x (cm)" is one cell
SAMPLE_LINES = 200


class Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def is_numeric(self) -> bool:
        """Could it hold a position?"""
        return sum(map(is_number, self.cells)) >= 2

    @property
    def is_remark(self) -> bool:
        """A comment or a code fence, unlike a spreadsheet's #N/A."""
        return self.cells[0].startswith(("#", "```")) and not re.fullmatch(r"#N/A|#[A-Z/0]+[!?]|###+", self.cells[0])


def is_number(cell: str) -> bool:
    return len(cell) < 100 and NUMBER.fullmatch(cell) is not None


def read_sheets(file: InputFile) -> dict[str | None, list[Row]]:
    """The rows that are not empty, by sheet. A text file is one sheet with no name."""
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
    sample = list(islice((line for line in lines if line.strip()), SAMPLE_LINES))
    try:
        return _rows(_split(lines, max(DELIMITERS, key=lambda delimiter: _fit(sample, delimiter))))
    except csv.Error as error:
        raise InputError(f"this cannot be read as a table ({error}). Look for a quote that is not closed.") from None


def _split(lines: list[str], delimiter: str, *, strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        for number, line in enumerate(lines, 1):
            yield number, [cell.strip('"') for cell in SPACED_CELL.findall(line)]
        return
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        # A quote that is never closed swallows the rows below it, which must not vanish into a note.
        if strict and any(_swallowed_rows(cell, delimiter, len(cells)) for cell in cells if "\n" in cell):
            raise csv.Error(f"a cell that ends on line {reader.line_num} runs over other rows")
        yield reader.line_num, cells


def _swallowed_rows(cell: str, delimiter: str, width: int) -> bool:
    rows = (Row(0, [part.strip() for part in line.split(delimiter)]) for line in cell.splitlines()[1:])
    return any(row.is_numeric and len(row.cells) >= width - 1 for row in rows)


def _fit(lines: list[str], delimiter: str) -> tuple[int, float]:
    """How many lines yield two numbers, and what share of their cells are numbers."""
    try:
        rows = [row for row in _rows(_split(lines, delimiter, strict=False)) if row.is_numeric]
    except csv.Error:
        return 0, 0
    cells = [cell for row in rows for cell in row.cells if cell]
    # "0.055," could be 55 with a decimal comma, but that comma is a delimiter.
    return len(rows), sum(is_number(cell) and not cell.endswith(",") for cell in cells) / max(len(cells), 1)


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
            sheets = []
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
                sheets.append((sheet.title, _rows(enumerate(sheet.iter_rows(values_only=True), 1))))
            return sheets
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError("this is not a workbook that can be read. Save it again as .xlsx or .csv.") from None


def _too_large() -> InputError:
    return InputError(
        f"the table is over the limit of {limits.TABLE_ROWS:,} rows and {limits.TABLE_CELLS:,} cells. "
        "Keep only the positions that matter."
    )
