"""A tracker's table as an array of readings, read a block of rows at a time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from democho.core import limits
from democho.core.errors import InputError, located
from democho.inputs.cells import Row, is_number
from democho.inputs.columns import Columns, without_comments
from democho.inputs.long_tables import read_blocks
from democho.inputs.tables import DATE, NO_ID, labels, marks_among, numbers, positions
from democho.inputs.tracks.layout import Layout, find_layout

LOST = frozenset(("", "nan", "-nan", "na", "n/a", "#n/a", "none", "null"))
UNNAMED = -1
# `time` is NaN where the table has none, and so are `frame`, `heading`, and the `point` of a robot that was not seen.
READING = np.dtype(
    [("line", "i4"), ("robot", "i4"), ("time", "f8"), ("frame", "f8"), ("point", "f8", 2), ("heading", "f4")]
)
UNIX_SECONDS = 1e9, 4e9  # the years 2001 to 2096
FINER_UNITS = {1e3: "milliseconds", 1e6: "microseconds", 1e9: "nanoseconds"}
CLOCK_FACE = re.compile(r"(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d(?:[.,]\d+)?)")  # 14:02:00.5, or a stopwatch's 02:00.5
Readings = NDArray[Any]


@dataclass
class Recording:
    """The readings of one run, or of one robot in it. `robots` has the label for each number in them."""

    path: Path
    label: str
    readings: Readings
    robots: list[str]
    is_dated: bool = False
    notes: list[str] = field(default_factory=list)
    sheet: str = ""  # if the workbook has several
    is_cut: bool = False
    has_lines: bool = True  # those of one file, which a note can name

    @property
    def part(self) -> str:
        """Which of its file's runs it is. Empty if there is only one."""
        return ", ".join(f"{kind} {name[:40]}" for kind, name in (("sheet", self.sheet), ("run", self.label)) if name)


def read_recordings(path: Path, robots: int) -> list[Recording]:
    """One for each sheet and `run`."""
    found = []
    sheets = read_blocks(path)
    for sheet, blocks in sheets.items():
        with located(path if sheet is None else f"{path}: sheet {sheet!r}"):
            for recording in _Table(path).read(blocks, robots):
                recording.sheet = sheet if sheet and len(sheets) > 1 else ""
                found.append(recording)
    return found


def by_robot(readings: Readings) -> dict[int, NDArray[np.intp]]:
    """The indices of each robot's readings, in their order."""
    return _indices(readings["robot"])


def _indices(keys: NDArray[np.integer]) -> dict[int, NDArray[np.intp]]:
    order = np.argsort(keys, kind="stable")
    found, firsts = np.unique(keys[order], return_index=True)
    return dict(zip(found.tolist(), np.split(order, firsts[1:]), strict=True))


def too_many_readings() -> InputError:
    return InputError(
        f"the tracks are over the limit of {limits.TRACK_READINGS:,} readings. "
        "Give fewer runs at a time, or keep ten frames a second."
    )


class _Table:
    def __init__(self, path: Path) -> None:
        self._path, self._is_dated = path, False
        self._robots: dict[str, int] = {}
        self._run_numbers: dict[str, int] = {}
        self._run_openings: list[Row] = []
        self._run = self._rows = 0

    def read(self, blocks: Iterator[list[Row]], robots: int) -> list[Recording]:
        layout, first = find_layout(next(blocks, []), robots)
        parts, runs = [], []
        for block in map(without_comments, chain([first], blocks)):
            if rows := marks_among(block, layout.shared):
                parts.append(self._readings(rows, layout))
                runs.append(np.repeat(self._runs(rows, layout.shared), len(layout.robots) or 1))
            if sum(map(len, parts)) > limits.TRACK_READINGS:
                raise too_many_readings()
        if not parts:
            raise InputError("there are no positions under the header. Give one on each line.")
        readings = np.concatenate(parts)
        parts.clear()
        notes = _in_seconds(readings["time"])
        _in_radians(readings["heading"], layout.shared)
        by_run = self._by_run(readings, np.concatenate(runs), layout.shared)
        for _, part in by_run if layout.robots and "frame" not in layout.shared.places else ():
            part["frame"] -= part["frame"][0]  # the rows were counted through all the runs
        return [Recording(self._path, run, part, [*self._robots], self._is_dated, [*notes]) for run, part in by_run]

    def _readings(self, rows: list[Row], layout: Layout) -> Readings:
        found = np.empty((len(rows), len(layout.robots) or 1), READING)
        found["line"] = np.array([row.number for row in rows])[:, None]
        found["time"] = self._times(rows, layout.shared)[:, None]
        found["frame"] = _frames(rows, layout.shared)[:, None]
        for index, columns in enumerate(layout.robots.values() or [layout.shared]):
            found["point"][:, index], found["heading"][:, index] = _points(rows, columns), _headings(rows, columns)
        if layout.robots:
            found["robot"] = self._numbered([*layout.robots])
            if "frame" not in layout.shared.places:
                found["frame"] = self._rows + np.arange(len(rows))[:, None]
        else:
            found["robot"][:, 0] = self._numbered(layout.shared.cells(rows, "id"))
        self._rows += len(rows)
        return found.ravel()

    def _numbered(self, names: list[str]) -> list[int]:
        known = self._robots
        given = {
            name: UNNAMED if name.lower() in NO_ID else known.setdefault(name, len(known))
            for name in dict.fromkeys(names)
        }
        return [given[name] for name in names]

    def _runs(self, rows: list[Row], columns: Columns) -> NDArray[np.int32]:
        """A number for each spelling of a run's name. A blank continues the name above it."""
        found = np.zeros(len(rows), np.int32)
        for index, name in enumerate(columns.cells(rows if "demo" in columns.places else rows[:1], "demo")):
            if name or not self._run_numbers:
                self._run = self._run_numbers.setdefault(name, len(self._run_numbers))
                if self._run == len(self._run_openings):
                    self._run_openings.append(rows[index])
            found[index] = self._run
        if len(self._run_numbers) > limits.DEMONSTRATIONS:
            raise InputError(f"there are more runs than the limit of {limits.DEMONSTRATIONS:,}. Give fewer at a time.")
        return found

    def _by_run(self, readings: Readings, runs: NDArray[np.int32], columns: Columns) -> list[tuple[str, Readings]]:
        names = list(labels(self._run_openings, columns))
        if len(names) == 1:
            return [(names[0], readings)]
        runs = np.array([names.index(name) for name in names])[runs]
        return [(names[run], readings[indices]) for run, indices in _indices(runs).items()]

    def _times(self, rows: list[Row], columns: Columns) -> NDArray[np.float64]:
        first = next(filter(None, columns.cells(rows, "time")), "")
        if DATE.match(first):
            self._is_dated = True
            return _dates(rows, columns)
        if CLOCK_FACE.fullmatch(first):
            return _clock_faces(rows, columns)
        found = _optional(rows, columns, "time", limits.SECONDS)
        return found + _optional(rows, columns, "nanoseconds", 0) / 1e9 if "nanoseconds" in columns.places else found


def _given(rows: list[Row], columns: Columns, role: str) -> NDArray[np.bool_]:
    cells = columns.cells(rows, role)
    if LOST.isdisjoint(map(str.lower, cells)):
        return np.ones(len(rows), bool)
    return np.array([cell.lower() not in LOST for cell in cells])


def _among(rows: list[Row], wanted: NDArray[np.bool_]) -> list[Row]:
    return rows if wanted.all() else [rows[index] for index in np.flatnonzero(wanted)]


def _optional(rows: list[Row], columns: Columns, role: str, largest: float) -> NDArray[np.float64]:
    found = np.full(len(rows), np.nan)
    if role in columns.places:
        given = _given(rows, columns, role)
        found[given] = numbers(_among(rows, given), columns, role, largest)
    return found


def _points(rows: list[Row], columns: Columns) -> NDArray[np.float64]:
    found, given = np.full((len(rows), 2), np.nan), _given(rows, columns, "x") & _given(rows, columns, "y")
    found[given] = positions(_among(rows, given), columns).clip(-1e12, 1e12)  # 1e999 is a number too
    return found


def _numeric(rows: list[Row], columns: Columns, role: str) -> NDArray[np.float64]:
    """For a column that may as well hold words, such as `final` or `north`."""
    first = next((cell for cell in columns.cells(rows, role) if cell.lower() not in LOST), "")
    return _optional(rows, columns, role, 0) if is_number(first) else np.full(len(rows), np.nan)


def _frames(rows: list[Row], columns: Columns) -> NDArray[np.float64]:
    if "time" not in columns.places and len(set(columns.cells(rows, "frame"))) > 1:
        return _optional(rows, columns, "frame", 0)
    return _numeric(rows, columns, "frame")


def _headings(rows: list[Row], columns: Columns) -> NDArray[np.float64]:
    if "quaternion w" in columns.places:
        return 2 * np.arctan2(_numeric(rows, columns, "quaternion z"), _numeric(rows, columns, "quaternion w"))
    return _numeric(rows, columns, "heading").clip(-1e12, 1e12)


def _dates(rows: list[Row], columns: Columns) -> NDArray[np.float64]:
    cells, seconds = columns.cells(rows, "time"), {"": np.nan}
    for cell in filter(None, dict.fromkeys(cells)):
        try:
            seconds[cell] = datetime.fromisoformat(cell).timestamp()
        except ValueError:
            if len(set(cells)) == 1:  # the day of the recording, however it is written
                return np.full(len(rows), np.nan)
            raise InputError(
                f"line {rows[cells.index(cell)].number}: the time is neither seconds nor a date like "
                "2026-05-14 10:02:00.5. Write it so."
            ) from None
    return np.array([seconds[cell] for cell in cells])


def _clock_faces(rows: list[Row], columns: Columns) -> NDArray[np.float64]:
    cells, found = columns.cells(rows, "time"), {"": np.nan}
    for cell in filter(None, dict.fromkeys(cells)):
        if not (parts := CLOCK_FACE.fullmatch(cell)):
            raise InputError(
                f"line {rows[cells.index(cell)].number}: the time is not written like the others, "
                "as in 14:02:00.5 or 02:00.5. Write it so."
            )
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in parts.groups("0"))
        found[cell] = 3600 * hours + 60 * minutes + seconds
    return np.array([found[cell] for cell in cells])


def _in_seconds(times: NDArray[np.float64]) -> list[str]:
    """Unix time shows its unit by its size. Returns the notes."""
    for size, unit in FINER_UNITS.items():
        if UNIX_SECONDS[0] < np.fmax.reduce(times) / size < UNIX_SECONDS[1]:
            times /= size
            return [f"The times were read as {unit} since 1970."]
    return []


def _in_radians(headings: NDArray[np.float32], columns: Columns) -> None:
    """Where the header has no unit, headings that go beyond a turn in radians are degrees."""
    if "heading" in columns.places:
        unit = re.search("deg|rad|°|$", columns.names[columns.places["heading"]].lower())
        if unit and unit[0] != "rad" and (unit[0] or np.fmax.reduce(np.abs(headings)) > 7):
            np.radians(headings, out=headings)
