"""Tracked runs from arrays of positions."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from democho.core import limits
from democho.core.errors import InputError
from democho.inputs.tracks.frame import Frame
from democho.inputs.tracks.reading import check_frame_rate, tracked_runs
from democho.inputs.tracks.readings import READING, Recording, too_many_readings
from democho.inputs.tracks.run import TrackedRun, judged_times
from democho.mission import Mission

SHAPES = (
    "Positions are numbers with the shape (robots, 2) or (runs, robots, 2). With a `frame_rate` they are whole tracks, "
    "with the shape (frames, robots, 2) or (runs, frames, robots, 2)."
)


def runs_of_arrays(
    positions: NDArray[Any] | Sequence[Any],
    mission: Mission,
    *,
    frame_rate: float | None = None,
    frame: Frame | None = None,
) -> list[TrackedRun]:
    """The shapes are those of SHAPES, with NaN for a robot that was not seen. In a list, runs may differ in size."""
    check_frame_rate(frame_rate)
    parts = _parts(positions)
    runs = [np.stack(parts)] if parts[0].ndim == (2 if frame_rate else 1) else parts
    if len(runs) > limits.DEMONSTRATIONS:
        raise InputError(f"There are {len(runs):,} runs, and the limit is {limits.DEMONSTRATIONS:,}. {SHAPES}")
    if sum(run.size for run in runs) > 2 * limits.TRACK_READINGS:
        raise too_many_readings()
    recordings = [_recording(run, number, mission, frame_rate) for number, run in enumerate(runs, 1)]
    for recording in recordings if len(runs) > 1 and runs[0].ndim == 2 else ():
        recording.notes.append("Each set of positions was read as the end of a run. For one track, give `frame_rate`.")
    return tracked_runs(recordings, mission, None, frame or Frame())


def _parts(positions: NDArray[Any] | Sequence[Any]) -> list[NDArray[np.float64]]:
    """Along the first axis."""
    try:
        parts = [np.asarray(part, float) for part in positions]
    except (TypeError, ValueError):
        raise InputError(SHAPES) from None
    if not parts or any(part.shape[-1:] != (2,) or part.ndim != parts[0].ndim or not part.size for part in parts):
        raise InputError(SHAPES)
    return parts


def _recording(run: NDArray[np.float64], number: int, mission: Mission, frame_rate: float | None) -> Recording:
    wanted = judged_times(mission)
    if frame_rate and run.ndim == 3:
        times = np.arange(len(run)) / frame_rate
    elif not frame_rate and (run.ndim == 2 or run.shape[:-2] == (len(wanted),)):  # a snapshot for each stage
        times = np.array(wanted if run.ndim == 3 else wanted[-1:])
    else:
        raise InputError(SHAPES)
    readings = np.zeros((len(times), run.shape[-2]), READING)
    readings["point"] = np.where(np.isfinite(run).all(axis=-1, keepdims=True), run, np.nan)
    readings["time"], readings["robot"] = times[:, None], np.arange(run.shape[-2])
    readings["frame"] = readings["heading"] = np.nan
    robots = [str(robot) for robot in range(run.shape[-2])]
    return Recording(Path("positions"), str(number), readings.ravel(), robots, has_lines=False)
