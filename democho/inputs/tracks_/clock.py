"""Where tracked robots were at a mission's demonstrated times, from single frames or whole trajectories."""

import reprlib
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.core import limits
from democho.core.errors import InputError
from democho.core.validation import build
from democho.inputs.cells import Row
from democho.inputs.columns import Columns
from democho.inputs.demonstrations import load_demonstrations
from democho.inputs.tables import DATE, NO_ID, check_points, labels, numbers, positions
from democho.mission import Demonstration, Mission
from democho.mission.checks import Marks
from democho.mission.space import free_space

LOST = ("", "nan", "na", "n/a", "#n/a", "none", "null")
NEAR = 1.0  # seconds from a moment, within which a robot's position stands for it
LONGEST = 3  # missions; a longer track more likely has its times in another unit
LEEWAY = 0.1  # of the mission's duration, by which a tracker may be started late or stopped late
MISREAD = 0.2  # metres from where a robot can be; parallax and lenses put a tag a few centimetres out
MOST_MISREAD = 0.2  # of the readings; if more are farther off, the unit or the origin is wrong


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
        runs: dict[str, list[Row]] = {}
        for label, row in zip(labels(rows, columns), rows, strict=True):
            run = runs.setdefault(label, [])
            if any(columns.cell(row, axis).lower() not in LOST for axis in "xy"):
                run.append(row)
        moments = [moment for label, run in runs.items() for moment in self._run(label, run, columns)]
        judged = [row for _, frame in moments for row in frame]
        points = self._on_the_floor(judged, columns)
        found = [(time, [points[row.number] for row in frame if row.number in points]) for time, frame in moments]
        if not all(swarm for _, swarm in found):
            check_points(positions(judged, columns), judged, columns, self.mission)
        return [build(Demonstration, {"points": swarm, "time": time}) for time, swarm in found]

    def _run(self, label: str, rows: list[Row], columns: Columns) -> list[tuple[float, list[Row]]]:
        name = f"run {reprlib.repr(label)}" if label else "the run"
        moments = list(self._moments(rows, columns))
        if not moments:
            raise InputError(
                f"no robot was tracked at {self._shown} in {name}, which the mission demonstrates. "
                "Count seconds from the start of the run, or delete the run."
            )
        for time in sorted(set(self._wanted) - {time for time, _ in moments}) if label else ():
            self._note(f"Nothing was tracked at {time:g} s in {name}, so it is not judged there.")
        return moments

    def _on_the_floor(self, rows: list[Row], columns: Columns) -> dict[int, list[float]]:
        """By line. A reading just off the floor is moved onto it, and one far off is a robot that the tracker lost."""
        points, marks = positions(rows, columns), Marks(self.mission)
        points = points.clip(-2 * limits.METRES, 2 * limits.METRES)  # 1e999 is a number too
        off, placed = list(marks.faults(points)), points.copy()
        ways = shapely.shortest_line(free_space(self.mission), shapely.points(points[off].reshape(-1, 2)))
        placed[off] = shapely.get_coordinates(shapely.get_point(ways, 0)).round(4)
        lost = {*np.flatnonzero(np.hypot(*(placed - points).T) > MISREAD).tolist(), *marks.faults(placed)}
        if len(lost) > MOST_MISREAD * len(rows):
            check_points(positions(rows, columns), rows, columns, self.mission)
        for indices, fate in (sorted({*off} - lost), "moved onto the floor"), (sorted(lost), "left out as too far off"):
            if indices:
                lines = ", ".join(str(rows[index].number) for index in indices[:5]) + ", …" * (len(indices) > 5)
                count = "1 robot was" if len(indices) == 1 else f"{len(indices)} robots were"
                self._note(f"{count} tracked outside the arena or inside a wall (line {lines}), and {fate}.")
        return {row.number: placed[index].tolist() for index, row in enumerate(rows) if index not in lost}

    def _moments(self, rows: list[Row], columns: Columns) -> Iterator[tuple[float, list[Row]]]:
        """One run's rows for each demonstrated time that it covers."""
        *earlier, last = self._wanted
        times = self._times(rows, columns)
        if times is None:
            if rows:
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
        if is_date or self._is_a_clock(found, timed[0]):
            if np.ptp(found) <= NEAR:  # one moment
                return None
            found = self._from_the_start(found)
        self._check_length(found, timed)
        # Beside demonstrated times, no time means the end. In a whole track it could be any moment.
        if len(timed) < len(rows) and np.abs(found[:, None] - self._wanted).min(1).max() > NEAR:
            untimed = next(row for row in rows if not columns.cell(row, "time"))
            raise InputError(
                f"line {untimed.number} has no time, unlike the rest of its track. Add it or delete the line."
            )
        by_line = dict(zip((row.number for row in timed), found, strict=True))
        return np.array([by_line.get(row.number, self.mission.seconds) for row in rows])

    def _is_a_clock(self, times: NDArray[np.float64], row: Row) -> bool:
        """Did the clock start before the run? If not, the tracker may have started after it."""
        first, last, end = times.min(), times.max(), self.mission.seconds
        if first > end + NEAR or (first > NEAR and abs(last - first - end) <= NEAR):
            return True
        if first <= max(NEAR, LEEWAY * end) or last <= end + max(NEAR, LEEWAY * end):
            return False
        if -NEAR <= last - first - end <= LEEWAY * end or self._are_the_moments(times - last + self._wanted[-1]):
            return True
        raise InputError(
            f"the track from line {row.number} is stamped {first:g} to {last:g} s, and a run takes {end:g} s, so it "
            "is not clear when the run began. Count seconds from the start of each run."
        )

    def _are_the_moments(self, times: NDArray[np.float64]) -> bool:
        """Are these the demonstrated times, and no others?"""
        near = np.abs(np.unique(times)[:, None] - self._wanted) <= NEAR
        return bool(near.any(axis=0).all() and near.any(axis=1).all())

    def _from_the_start(self, clock: NDArray[np.float64]) -> NDArray[np.float64]:
        if self._are_the_moments(times := clock - clock.max() + self._wanted[-1]):
            self._note(f"The times are those of a clock, so a run's frames were taken to be those at {self._shown}.")
            return times
        self._note("The times are those of a clock, so each run was taken to start at its first row.")
        return clock - clock.min()

    def _check_length(self, times: NDArray[np.float64], rows: list[Row]) -> None:
        last, end = times.max(), self.mission.seconds
        after = np.unique(times[times >= end - NEAR])
        has_another_run = last >= 2 * end and np.diff(after, prepend=end).max() > 2 * NEAR
        if last > LONGEST * end + NEAR or has_another_run:
            raise InputError(
                f"line {rows[times.argmax()].number} is {last:g} s into a run of {end:g} s. "
                "If the times are milliseconds, write time (ms); if these are several runs, add a `run` column."
            )
        if last > end + NEAR:
            self._note(f"A track goes on after the mission's {end:g} s, and that part was not judged.")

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
