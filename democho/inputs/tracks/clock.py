"""How far into its run each reading was taken."""

import numpy as np
from numpy.typing import NDArray

from democho.core.errors import InputError
from democho.inputs.tracks.readings import UNNAMED, Readings, Recording, by_robot
from democho.inputs.tracks.run import NEAR, judged_times
from democho.mission import Mission
from democho_sim import ROBOT_RADIUS

LONGEST = 3  # missions; a longer track more likely has its times in another unit
LEEWAY = 0.1  # of the mission's duration, by which a tracker may be started late or stopped late
GIVE_A_RATE = "Give --frame-rate to use the whole track."


def time_by_frames(recording: Recording, frame_rate: float) -> None:
    """Without a `frame` column, a robot's first row is the first frame, and so on."""
    readings = recording.readings
    if not np.isnan(readings["time"]).all():
        recording.notes.append("The table has times, so the frame rate was not used.")
        return
    frames = readings["frame"]
    if np.isnan(frames).all():
        own = list(by_robot(readings).values())
        if not recording.robots or max(map(len, own)) == 1:
            return
        if recording.has_lines and len(set(map(len, own))) > 1:  # robots' own files may end at different times
            raise InputError("some robots have more rows than others, so rows are not frames. Add a `frame` column.")
        for indices in own:
            frames[indices] = np.arange(len(indices))
    if np.nanmin(frames) < np.nanmax(frames):
        readings["time"] = frames / frame_rate


class Clock:
    """Puts seconds from the start of the run in a recording's readings, and says how in its notes."""

    def __init__(self, recording: Recording, mission: Mission) -> None:
        self._recording, self._note = recording, recording.notes.append
        self._wanted, self._end = judged_times(mission), mission.seconds

    def set(self) -> None:
        readings = self._recording.readings
        times = self._times(readings)
        if times is None:
            readings, times = self._last_frame(readings), np.array(self._wanted[-1])
        readings["time"] = times.round(6)  # a Unix time has no more digits than that
        if (last := readings["time"].max()) > self._end + NEAR:
            self._recording.is_cut = True
            self._note(f"The track goes on to {last:.0f} s, and what comes after {self._end:g} s was not used.")
        within = (readings["time"] >= 0) & (readings["time"] <= self._end + NEAR)
        self._recording.readings = readings if within.all() else readings[within]

    def _times(self, readings: Readings) -> NDArray[np.float64] | None:
        """None if the table does not tell."""
        times = readings["time"].copy()
        timed = ~np.isnan(times)
        if not timed.any():
            return None
        found, lines = times[timed], readings["line"][timed]
        if self._recording.is_dated or self._is_a_clock(found, lines[0]):
            if np.ptp(found) <= NEAR:  # one moment
                return None
            found = self._from_the_start(found, readings[timed])
        elif found.max() > self._end + NEAR and (waited := _wait(found, readings[timed])) > 2 * NEAR:
            self._note(f"No robot moves until {waited:.0f} s. If the run began then, count the times from there.")
        self._check_length(found, lines)
        # Beside demonstrated times, no time means the end. In a whole track it could be any moment.
        if not timed.all() and not self._nearness(found).any(axis=1).all():
            raise InputError(
                f"line {readings['line'][~timed][0]} has no time, unlike the rest of its track. "
                "Add it or delete the line."
            )
        times[timed], times[~timed] = found, self._end
        return times

    def _is_a_clock(self, times: NDArray[np.float64], line: int) -> bool:
        """Did the clock start before the run? If not, the tracker may have started after it."""
        first, last, end = times.min(), times.max(), self._end
        if first > end + NEAR or (first > NEAR and abs(last - first - end) <= NEAR):
            return True
        if first <= max(NEAR, LEEWAY * end) or last <= end + max(NEAR, LEEWAY * end):
            return False
        if -NEAR <= last - first - end <= LEEWAY * end or self._are_the_moments(times - last + self._wanted[-1]):
            return True
        raise InputError(
            f"the track from line {line} is stamped {first:g} to {last:g} s, and a run takes {end:g} s, so it "
            "is not clear when the run began. Count seconds from the start of each run."
        )

    def _nearness(self, times: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Whether each distinct time stands for each demonstrated time."""
        return np.abs(np.unique(times.round(1))[:, None] - self._wanted) <= NEAR

    def _are_the_moments(self, times: NDArray[np.float64]) -> bool:
        """Are these the demonstrated times, and no others?"""
        near = self._nearness(times)
        return bool(near.any(axis=0).all() and near.any(axis=1).all())

    def _from_the_start(self, clock: NDArray[np.float64], readings: Readings) -> NDArray[np.float64]:
        told = "The times are those of a clock, so"
        if self._are_the_moments(times := clock - clock.max() + self._wanted[-1]):
            shown = ", ".join(f"{time:g} s" for time in self._wanted)
            self._note(f"{told} the frames were taken to be those at {shown}.")
            return times
        times = clock - clock.min()
        if NEAR < (waited := _wait(times, readings)) <= times.max() - self._end + NEAR:
            self._note(f"{told} the run was taken to start when the robots first move, {waited:.1f} s into the track.")
            return times - waited
        self._note(f"{told} the run was taken to start at its first row.")
        return times

    def _check_length(self, times: NDArray[np.float64], lines: NDArray[np.int32]) -> None:
        last, end = times.max(), self._end
        after = np.unique(times[times >= end - NEAR])
        has_another_run = last >= 2 * end and np.diff(after, prepend=end).max() > 2 * NEAR
        if last > LONGEST * end + NEAR or has_another_run:
            raise InputError(
                f"line {lines[times.argmax()]} is {last:g} s into a run of {end:g} s. If the times are milliseconds, "
                "write time (ms). If these are several runs, add a `run` column, or give each its own file or folder. "
                "If you gave a frame rate, check that it is in frames a second."
            )

    def _last_frame(self, readings: Readings) -> Readings:
        frames = readings["frame"]
        if np.fmin.reduce(frames) < (last := np.fmax.reduce(frames)):
            self._note(f"The frames have no times, so the last one was taken. {GIVE_A_RATE}")
            return readings[frames == last]
        robots = readings["robot"]
        keep = robots == UNNAMED
        keep[len(robots) - 1 - np.unique(robots[::-1], return_index=True)[1]] = True
        if not keep.all():
            self._note(f"Robots are listed more than once, so the last row of each was taken. {GIVE_A_RATE}")
        return readings[keep]


def _wait(times: NDArray[np.float64], readings: Readings) -> float:
    """The last time at which the robots still stood where they were first seen. 0 if they have no ids, or never move.

    It goes by the first quarter of them to leave, as one may have been carried into place.
    """
    left = []
    for robot, rows in by_robot(readings).items():
        own = rows[np.argsort(times[rows], kind="stable")]
        points = readings["point"][own]
        away = np.hypot(*(points - points[0]).T) > ROBOT_RADIUS / 2
        if robot != UNNAMED and away.any():
            left.append(times[own[away.argmax() - 1]])
    return float(np.quantile(left, 0.25, method="lower")) if left else 0.0
