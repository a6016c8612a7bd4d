"""From files to tracked runs."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from democho.core import limits
from democho.core.errors import InputError, located
from democho.inputs import images
from democho.inputs.demonstrations import MISSION_SUFFIXES, demonstrations_at, files_in
from democho.inputs.tracks.clock import Clock, time_by_frames
from democho.inputs.tracks.floor import blank_zeros, drop_fixed_tags, put_on_the_floor
from democho.inputs.tracks.frame import Frame
from democho.inputs.tracks.grouping import by_run
from democho.inputs.tracks.misfit import check_fit
from democho.inputs.tracks.readings import Recording, read_recordings, too_many_readings
from democho.inputs.tracks.run import TrackedRun
from democho.inputs.tracks.samples import sampled
from democho.mission import Mission
from democho.mission.paint import marks_of

DEEPEST = 3  # folders within folders, such as day/run/robot
# What labs keep beside their tracks. A mission among them would pass for runs that ended just as it was drawn.
NOT_TRACKS = (".toml", ".fsm", ".lua", ".html", ".pdf", ".yaml", ".yml", ".bag", ".mp4", ".avi", ".mov", ".mkv")


def read_tracked_runs(
    files: str | Path | Sequence[str | Path],
    mission: Mission,
    *,
    frame_rate: float | None = None,
    frame: Frame | None = None,
    rotation: float | None = None,
) -> list[TrackedRun]:
    """From tables, pictures and folders of them. `notes_of` the runs says what was done to get them.

    `frame_rate`, in frames a second, gives times to tables that have none. `frame` turns the tables' coordinates into
    the mission's. `rotation` is how far pictures are turned, in degrees counter-clockwise.
    """
    check_frame_rate(frame_rate)
    named = files if isinstance(files, Iterable) and not isinstance(files, str) else [files]
    # A file that is named twice, as by itself and in its folder, is one run.
    paths = [*{path.absolute(): path for name in named for path in _files_of(name)}.values()]
    drawn = [path for path in paths if path.suffix.lower() in (*images.SUFFIXES, *MISSION_SUFFIXES)]
    recordings: list[Recording] = []
    for path in (path for path in paths if path not in drawn):
        recordings += read_recordings(path, mission.robots)
        if sum(len(recording.readings) for recording in recordings) > limits.TRACK_READINGS:
            raise InputError(f"{path}: {too_many_readings()}")
    frame = frame or Frame()
    runs = tracked_runs(by_run(recordings, mission.robots, frame.scale), mission, frame_rate, frame)
    return runs + [run for path in drawn for run in _of_marks(path, mission, rotation)]


def check_frame_rate(frame_rate: float | None) -> None:
    if frame_rate is not None and not 0 < frame_rate < math.inf:
        raise InputError("The frame rate is in frames a second, so it must be more than 0.")


def _files(path: Path, depth: int) -> list[Path]:
    if not path.is_dir() or not depth:
        return [path]
    entries = [entry for entry in files_in(path) if entry.suffix.lower() not in NOT_TRACKS]
    return [file for entry in entries for file in _files(entry, depth - 1)]


def _files_of(name: str | Path) -> list[Path]:
    if not (files := _files(Path(name), DEEPEST)):
        raise InputError(f"{name}: the folder has no table or picture of positions. Save the tracks as CSV.")
    return files


def tracked_runs(
    recordings: list[Recording], mission: Mission, frame_rate: float | None, frame: Frame
) -> list[TrackedRun]:
    """A run for each recording."""
    for recording in recordings:
        with located(_place(recording)):
            _place_in_mission(recording, mission, frame_rate, frame)
    check_fit(recordings, mission, frame)
    runs = []
    for name, recording in zip(_names(recordings), recordings, strict=True):
        with located(_place(recording)):
            _check_not_empty(recording)
            Clock(recording, mission).set()
            put_on_the_floor(recording, mission)
            _check_not_empty(recording)
            runs.append(sampled(name, recording, mission))
    return runs


def _place_in_mission(recording: Recording, mission: Mission, frame_rate: float | None, frame: Frame) -> None:
    if frame_rate:
        time_by_frames(recording, frame_rate)
    blank_zeros(recording, frame.scale)
    seen = ~np.isnan(recording.readings["point"][:, 0])
    readings = recording.readings = recording.readings if seen.all() else recording.readings[seen]
    _check_not_empty(recording)
    if frame != Frame():
        readings["point"], readings["heading"] = frame.place(readings["point"]), frame.face(readings["heading"])
        recording.notes.append(f"The positions were put in the mission's frame with {frame.options}.")
    drop_fixed_tags(recording, mission)


def _place(recording: Recording) -> str:
    return f"{recording.path}, {recording.part}" if recording.part else str(recording.path)


def _check_not_empty(recording: Recording) -> None:
    if not recording.readings.size:
        raise InputError("no robot was tracked in the arena during the run. Check its times, or delete the run.")


def _names(recordings: list[Recording]) -> list[str]:
    """As short as tells the runs apart."""
    paths = [recording.path.absolute() for recording in recordings]
    is_clear, is_one_file = len({path.name for path in paths}) == len(set(paths)), len(set(paths)) == 1
    names = []
    for path, recording in zip(paths, recordings, strict=True):
        file, part = path.name if is_clear else f"{path.parent.name}/{path.name}", recording.part
        names.append(file if not part else part if is_one_file else f"{file}, {part}")
    return names


def _of_marks(path: Path, mission: Mission, rotation: float | None) -> list[TrackedRun]:
    shown, runs = demonstrations_at(path, mission, rotation=rotation), []
    for number, demonstration in enumerate(shown, 1):
        points = np.asarray(marks_of(demonstration, mission), float)
        name, robots = f"{path.name}, {number}" if len(shown) > 1 else path.name, range(1, len(points) + 1)
        times = np.array([demonstration.time or mission.seconds])
        runs.append(TrackedRun(name, tuple(map(str, robots)), times, points[None]))
    return runs
