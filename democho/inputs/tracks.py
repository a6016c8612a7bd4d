"""Where tracked robots were at a mission's demonstrated times, from single frames or whole trajectories."""

import reprlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from democho.core import limits
from democho.core.errors import InputError
from democho.core.validation import build
from democho.inputs.cells import Row
from democho.inputs.columns import Columns
from democho.inputs.demonstrations import load_demonstrations
from democho.inputs.tables import DATE, NO_ID, labels, numbers, positions
from democho.mission import Demonstration, Mission

LOST = ("", "nan", "na", "n/a", "#n/a", "none", "null")
NEAR = 1.0  # seconds from a moment, within which a robot's position stands for it
LONGEST = 3  # missions; a longer track more likely has its times in another unit


class Tracks:
    """`runs` has a set of positions for each run and demonstrated time; `notes` say what was done to get them."""

    def __init__(self, paths: Sequence[str | Path], mission: Mission, *, rotation: float | None = None) -> None:
        self.mission, end = mission, mission.seconds
        self._wanted = sorted({shown.time or end for shown in mission.demonstrations}) or [end]
        self._shown = ", ".join(f"{time:g} s" for time in self._wanted)
        self.notes: list[str] = []
        self.runs = load_demonstrations(paths, mission, rotation=rotation, read_rows=self._read)

    def _note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def _read(self, rows: list[Row], columns: Columns, mission: Mission | None) -> list[Demonstration]:
        runs = defaultdict(list)
        for label, row in zip(labels(rows, columns), rows, strict=True):
            if any(columns.cell(row, axis).lower() not in LOST for axis in "xy"):
                runs[label].append(row)
        moments = [moment for run in runs.values() for moment in self._moments(run, columns)]
        if not moments:
            raise InputError(
                f"no robot was tracked at {self._shown}, which the mission demonstrates. "
                "Count seconds from the start of the run."
            )
        points = iter(positions([row for _, frame in moments for row in frame], columns, mission).tolist())
        return [build(Demonstration, {"points": [next(points) for _ in frame], "time": t}) for t, frame in moments]

    def _moments(self, rows: list[Row], columns: Columns) -> Iterator[tuple[float, list[Row]]]:
        """One run's rows for each demonstrated time that it covers."""
        *earlier, last = self._wanted
        times = self._times(rows, columns)
        if times is None:
            yield last, self._last_frame(rows, columns)
            return
        if len(rows) > self.mission.robots * len(self._wanted):
            self._note(f"Of whole tracks, the positions at {self._shown} were judged.")
        for wanted in self._wanted:
            time = wanted
            if wanted == last and max(earlier, default=0) + NEAR < times.max() < last - NEAR:
                time = times.max()
                self._note(f"A track that ends before {last:g} s is judged by its last frame.")
            if frame := self._nearest(rows, times - time, NEAR, columns):
                yield wanted, frame

    def _times(self, rows: list[Row], columns: Columns) -> NDArray[np.float64] | None:
        """Seconds into the run, or None if the table does not tell."""
        timed = [row for row in rows if columns.cell(row, "time")]
        if not timed:
            return None
        is_date = DATE.match(columns.cell(timed[0], "time"))
        if is_date and len({columns.cell(row, "time") for row in rows}) == 1:
            return None
        found = _dates(timed, columns) if is_date else numbers(timed, columns, "time", limits.SECONDS)
        if is_date or found.min() > LONGEST * self.mission.seconds:
            found -= found.min()
            if found.max() <= NEAR:  # one moment, stamped with a clock
                return None
            self._note("The times are those of a clock, so each run was taken to start at its first row.")
        if found.max() > LONGEST * self.mission.seconds + NEAR:
            raise InputError(
                f"line {timed[found.argmax()].number} is {found.max():g} s into a run of {self.mission.seconds:g} s. "
                "If the times are milliseconds, write time (ms); if these are several runs, add a `run` column."
            )
        # Beside demonstrated times, no time means the end. In a whole track it could be any moment.
        if len(timed) < len(rows) and np.abs(found[:, None] - self._wanted).min(1).max() > NEAR:
            untimed = next(row for row in rows if not columns.cell(row, "time"))
            raise InputError(
                f"line {untimed.number} has no time, unlike the rest of its track. Add it or delete the line."
            )
        by_line = dict(zip((row.number for row in timed), found, strict=True))
        return np.array([by_line.get(row.number, self.mission.seconds) for row in rows])

    def _last_frame(self, rows: list[Row], columns: Columns) -> list[Row]:
        if len({columns.cell(row, "frame") for row in rows}) > 1:
            frames = numbers(rows, columns, "frame", np.inf)
            self._note("The frames have no times, so the last one was judged.")
            return self._nearest(rows, frames.max() - frames, 0, columns)
        if len(last := list({_robot(row, columns) or row.number: row for row in rows}.values())) < len(rows):
            self._note("Robots are listed more than once, so the last row of each was judged.")
        return last

    def _nearest(self, rows: list[Row], offsets: NDArray[np.float64], most: float, columns: Columns) -> list[Row]:
        """Each robot's row nearest to a moment, if within `most` of it. Without ids, the nearest frame."""
        order = [k for k in np.argsort(np.abs(offsets), kind="stable") if abs(offsets[k]) <= most]
        near = [rows[k] for k in order]
        stamps = {rows[k].number: (offsets[k], columns.cell(rows[k], "frame")) for k in order}
        # A tracker may stamp each robot of one frame with a time of its own.
        is_one_frame = len(set(stamps.values())) == len(near) <= self.mission.robots
        found: dict[str | int, Row] = {}
        for row in near:
            if robot := _robot(row, columns):
                if (first := found.setdefault(robot, row)) is not row and stamps[first.number] == stamps[row.number]:
                    raise InputError(
                        f"line {row.number}: robot {reprlib.repr(robot)} is listed twice at one moment. "
                        "Tell the runs apart with a `run` column."
                    )
            elif is_one_frame or stamps[row.number] == stamps[near[0].number]:
                found[row.number] = row
        return sorted(found.values())


def _robot(row: Row, columns: Columns) -> str | None:
    return None if (name := columns.cell(row, "id")).lower() in NO_ID else name


def _dates(rows: list[Row], columns: Columns) -> NDArray[np.float64]:
    found = []
    for row in rows:
        try:
            found.append(datetime.fromisoformat(columns.cell(row, "time")).timestamp())
        except ValueError:
            raise InputError(
                f"line {row.number}: the time is neither seconds nor a date like 2026-05-14 10:02:00.5. Write it so."
            ) from None
    return np.array(found)
