"""Demonstrations from a table, as people, spreadsheets and trackers write it."""

import math
import re
import reprlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import nullcontext

import numpy as np
from numpy.typing import NDArray

from democho.core import limits
from democho.core.errors import InputError, located
from democho.core.validation import build
from democho.inputs.cells import Row, is_number, read_sheets
from democho.inputs.columns import Columns, find_columns, find_header
from democho.inputs.input_file import InputFile
from democho.inputs.ratings import by_rating
from democho.mission import Demonstration, Mission
from democho.mission.checks import Marks

SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average|median)\b.*", re.I)
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,200 and 1.200 are each a thousand to somebody
NOTES = re.compile(r"(notes?|read ?me|info|about|legend|meta(data)?|comments?|settings|landmarks|summary)\W*\d*", re.I)
NO_ID = ("", "e-puck", "epuck", "robot")
DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")
PLAIN = str.maketrans("−–", "--", "'’ \u00a0\u202f")
Times = dict[int, float | None]


def read_table(file: InputFile, mission: Mission | None = None) -> tuple[Demonstration, ...]:
    """One demonstration for each sheet, `demo` and `time`, in order of appearance."""
    found: list[Demonstration] = []
    for name, rows in tables_among(read_sheets(file)).items():
        with nullcontext() if name is None else located(f"sheet {name!r}"):
            found += _every_row(*_marks(rows, mission), mission)
    return tuple(found)


def tables_among(sheets: dict[str | None, list[Row]]) -> dict[str | None, list[Row]]:
    """The sheets that hold positions. If none does, the first, so that its reader says what it lacks."""
    tables = {name: rows for name, rows in sheets.items() if any(row.is_numeric for row in rows)}
    tables = {name: rows for name, rows in tables.items() if not _is_notes(name or "", rows)} or tables
    return tables or dict(list(sheets.items())[:1])


def _is_notes(name: str, rows: list[Row]) -> bool:
    """A sheet that is called so, or that has no header and describes each pair of numbers in words of its own."""
    worded = [[cell for cell in row.cells if re.search(r"[^\W\d]{3}\D*$", cell)] for row in rows if row.is_numeric]
    is_described = 2 * len({words[0] for words in worded if words}) > len(worded)
    return bool(NOTES.fullmatch(name.strip())) or (is_described and not find_header(rows))


def _marks(rows: list[Row], mission: Mission | None) -> tuple[list[Row], Columns]:
    columns, rows = find_columns(rows, mission.robots if mission else None)
    rows = marks_among(rows, columns)
    if not rows:
        raise InputError("there are no positions under the header. Give one mark on each line.")
    return rows, columns


def _every_row(rows: list[Row], columns: Columns, mission: Mission | None) -> list[Demonstration]:
    if all(DATE.match(columns.cell(row, "time")) for row in rows):  # when it was recorded, not how far into the run
        columns.places["frame"] = columns.places.pop("time")
    check_points(placed := positions(rows, columns), rows, columns, mission)
    points = dict(zip((row.number for row in rows), placed.tolist(), strict=True))
    times = _times(rows, columns, mission)
    found = []
    for marks, avoid in by_rating(_groups(rows, columns, times, mission), columns):
        _check_one_moment(marks, columns, mission.robots if mission else None)
        fields = {"points": [points[row.number] for row in marks], "time": times.get(marks[0].number), "avoid": avoid}
        found.append(build(Demonstration, fields))
    return found


def marks_among(rows: list[Row], columns: Columns) -> list[Row]:
    """A row of the right width that starts with a digit is neither a header nor a summary."""
    width = columns.width
    return [r for r in rows if (r.cells[0][:1].isdigit() and len(r.cells) <= width) or _holds_a_mark(r, columns)]


def _holds_a_mark(row: Row, columns: Columns) -> bool:
    if row.cells == columns.names:
        if "demo" in columns.places:
            return False
        raise InputError(f"line {row.number} repeats the header. Add a `demo` column, or use a file for each table.")
    if len(row.cells) > columns.width:
        raise InputError(
            f"line {row.number} has {len(row.cells)} cells where {columns.width} are expected. Name every column in "
            "the header, and if the numbers have decimal commas, separate the columns with semicolons."
        )
    if SUMMARY.fullmatch(next(filter(None, row.cells), "")):
        raise InputError(f"line {row.number} is a summary, not a mark. Delete it.")
    return True


def positions(rows: list[Row], columns: Columns) -> NDArray[np.float64]:
    """In metres, with shape (rows, 2)."""
    return np.column_stack([numbers(rows, columns, axis, limits.METRES) for axis in "xy"])


def numbers(rows: list[Row], columns: Columns, role: str, largest: float) -> NDArray[np.float64]:
    """A column in metres or seconds. `largest` is the most that a real value could be."""
    unit = columns.units.get(role, 1)
    values = _plain(columns.cells(rows, role), unit)
    if values is None:
        values = _as_people_write(rows, columns, role, largest * unit)
    return values if unit == 1 else np.array([float(f"{value:.15g}") for value in (values / unit).tolist()])


def _plain(cells: list[str], unit: int) -> NDArray[np.float64] | None:
    """Numbers as programs write them, which are read ten times as quickly."""
    text = "\n".join(cells)
    if re.search(r"[^-+.eE0-9\n]", text) or (unit > 1 and re.search(r"\.\d{3}$", text, re.MULTILINE)):
        return None
    try:
        return np.array(cells, float)
    except ValueError:
        return None


def _as_people_write(rows: list[Row], columns: Columns, role: str, largest: float) -> NDArray[np.float64]:
    cells = [_number_cell(row, columns, role) for row in rows]
    doubtful = {c for c in cells if GROUPED.fullmatch(c) and abs(int(re.sub("[.,]", "", c))) <= largest}
    thousands = ""
    if doubtful and columns.units.get(role, 1) > 1:
        decimal_marks = {mark for cell in set(cells) - doubtful for mark in re.findall("[.,]", cell)[-1:]}
        if len(decimal_marks) != 1:
            row, cell = next((row, cell) for row, cell in zip(rows, cells, strict=True) if cell in doubtful)
            raise InputError(
                f"line {row.number}: {cell!r} could have a decimal mark or a thousands separator. "
                "Write it without the separator, or with a fourth decimal."
            )
        thousands = "," if "." in decimal_marks else "."
    return np.array([_to_float(cell, thousands) for cell in cells])


def _number_cell(row: Row, columns: Columns, role: str) -> str:
    cell = columns.cell(row, role)
    if not is_number(cell):
        problem = f"is {reprlib.repr(cell)}, which is not a finite number" if cell else "is missing"
        raise InputError(f"line {row.number}: {role} {problem}. Give a plain number there, or delete the line.")
    return cell.translate(PLAIN)


def _to_float(cell: str, thousands: str) -> float:
    if (cell.count(",") > 1 and "." not in cell) or (cell.count(".") > 1 and "," not in cell):  # no decimals
        return float(re.sub("[.,]", "", cell))
    digits = cell.replace(thousands, "").replace(",", ".")
    return float(digits.replace(".", "", max(digits.count(".") - 1, 0)))


def check_points(points: NDArray[np.float64], rows: list[Row], columns: Columns, mission: Mission | None) -> None:
    far = np.flatnonzero(np.abs(points).max(axis=1) > limits.METRES)
    marks = Marks(mission) if mission else None
    if far.size:
        faults = dict.fromkeys(far.tolist(), "is outside the arena" if marks else f"is over {limits.METRES} m away")
    else:
        faults = marks.faults(points) if marks else {}
    if not faults:
        return
    index, reason = next(iter(faults.items()))
    remedy = "Move it, or delete the line."
    if "x" not in columns.units and _look_too_large(points, mission):
        remedy = "The numbers were read as metres. If they are centimetres or millimetres, say so: x (cm), y (cm)."
    elif len(faults) > 1:
        remedy = f"{len(faults)} marks are misplaced. Check the unit, and that the origin is the mission's, with y up."
    x, y = points[index]
    raise InputError(f"line {rows[index].number}: the mark at ({x:g}, {y:g}) {reason}. {remedy}")


def _look_too_large(points: NDArray[np.float64], mission: Mission | None) -> bool:
    reach = np.abs(mission.arena.corners).max() if mission else limits.METRES / 2
    return bool(np.mean(np.abs(points).max(axis=1) > 2 * reach) >= 0.5)


def labels(rows: list[Row], columns: Columns) -> Iterator[str]:
    """The `demo` of each row."""
    label, seen = "", set()
    for row in rows:
        # A blank continues the label above it, as under merged cells.
        label, before = columns.cell(row, "demo").casefold() or label, label
        if "demo" in columns.places and not label:
            raise InputError(f"line {row.number}: demo is missing. Say which demonstration the mark belongs to.")
        if label in seen and re.fullmatch(r"\d+[.,]1", label) and before == f"{label[:-1]}9":
            raise InputError(
                f"line {row.number}: demo {label} comes again after {before}, so a spreadsheet may have shortened "
                f"{label}0. Name the demonstrations with whole numbers or words."
            )
        seen.add(label)
        # 1, 01 and 1.0 are one demonstration, but 1.1 and 1.10 are two.
        number = _to_float(label.translate(PLAIN), "") if is_number(label) else math.nan
        yield f"{number:.0f}" if number.is_integer() and abs(number) < 1e15 else label


def _groups(rows: list[Row], columns: Columns, times: Times, mission: Mission | None) -> list[list[Row]]:
    groups = defaultdict(list)
    for label, row in zip(labels(rows, columns), rows, strict=True):
        groups[label, times.get(row.number)].append(row)
    if len(groups) > limits.DEMONSTRATIONS:
        raise InputError(
            f"the rows fall into {len(groups):,} demonstrations or moments, and the limit is "
            f"{limits.DEMONSTRATIONS:,}. Keep only the moments that matter, such as the last."
        )
    if times and len(groups) > max(3, len(rows) / 2) and (not mission or mission.robots > 1):
        raise InputError("nearly every row has a time of its own. Give the marks of one moment the same time.")
    return list(groups.values())


def _times(rows: list[Row], columns: Columns, mission: Mission | None) -> Times:
    """By line. None stands for the end of the mission, as does an empty cell."""
    timed = [row for row in rows if columns.cell(row, "time")]
    end = mission.seconds if mission else limits.SECONDS
    times = {}
    for row, time in zip(timed, numbers(timed, columns, "time", limits.SECONDS).tolist(), strict=True):
        if not 0 < time <= end:
            raise InputError(
                f"line {row.number}: the time {time:g} s is not after the start and within {end:g} s. Count seconds "
                "from the start of the run, and keep only the moments that matter, such as the last."
            )
        times[row.number] = None if mission and time == end else time
    return times


def _check_one_moment(rows: Sequence[Row], columns: Columns, robots: int | None) -> None:
    """Refuse rows that would be read as one demonstration but show signs of being several."""
    if len(rows) > limits.MARKS:
        raise InputError(f"a demonstration has {len(rows):,} marks, and the limit is {limits.MARKS:,}.")
    if len(frames := {columns.cell(row, "frame") for row in rows}) > 1:
        raise InputError(
            f"the column {columns.names[columns.places['frame']]!r} has {len(frames)} values, and their times are "
            "not known. Keep only the last, or add a `time` column in seconds."
        )
    seen = set()
    for row in rows:
        robot = columns.cell(row, "id")
        if robot in seen and robot.lower() not in NO_ID:
            raise InputError(
                f"line {row.number}: robot {reprlib.repr(robot)} is listed a second time. Tell the rows apart with a "
                "`demo` or a `time` column, or keep only each robot's last position."
            )
        seen.add(robot)
    if robots and robots > 1 and len(rows) > robots and "demo" not in columns.places:
        for place, name in enumerate(columns.names):
            counts = Counter(row.cell(place) for row in rows)
            if place not in columns.places.values() and len(counts) > 1 and set(counts.values()) == {robots}:
                raise InputError(
                    f"the column {name!r} divides the rows into swarms of {robots}. Call it `demo` if each is a "
                    "demonstration, `time` if it is in seconds, or else delete it."
                )
