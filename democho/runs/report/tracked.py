"""What the report shows of tracked runs: each one's figures, and its replay beside a simulated one."""

from dataclasses import replace
from typing import Any

import numpy as np

from democho.assessment.motion import measure_motion, resample, sample_times
from democho.assessment.tracked import TrackedAssessment, wording
from democho.assessment.tracked.records import RunAssessment
from democho.inputs.tracks import TrackedRun
from democho.mission import Mission
from democho.mission.replay import Replay
from democho.runs.report.scene import pack_replay

MOST_REPLAYED, MOST_ROBOTS_REPLAYED = 10, 400  # runs, and their robots together, which keeps the page to a few MB
MOVING, STOPPED, UNSEEN = range(3)  # a replay's states, which report.css colours
TURNS_FROM = 0.005  # metres in a frame; a shorter step is jitter, and does not show which way a robot faces
Replays = dict[int, tuple[TrackedRun, Replay | None]]  # by the index of a run: it, and a simulated one


def replayed(runs: tuple[TrackedRun, ...], mission: Mission) -> list[int]:
    """The indices of the runs that the page has room for."""
    room = max(1, min(MOST_REPLAYED, MOST_ROBOTS_REPLAYED // mission.robots))
    return [index for index, run in enumerate(runs) if run.is_whole][:room]


def tracked_figures(assessment: TrackedAssessment, mission: Mission, replays: Replays) -> dict[str, Any]:
    """All that tracked.html needs."""
    runs = [
        {
            "record": run,
            "outline": wording.outline_of(run),
            "lines": {line.label: line for line in wording.lines_of(run)},
            "troubles": wording.troubles_of(run),
            "replay": list(replays).index(index) if index in replays else None,
        }
        for index, run in enumerate(assessment.runs)
    ]
    pairs = [
        {
            "tracked": pack_replay(_replay_of(run, assessment.runs[index])),
            "simulated": simulated and pack_replay(_with_stops(simulated, mission)),
        }
        for index, (run, simulated) in replays.items()
    ]
    labels = [figure.label for figure in wording.FIGURES if any(figure.field in r.figures for r in assessment.runs)]
    return {"tracked": runs, "labels": labels, "pairs": pairs}


def _replay_of(run: TrackedRun, found: RunAssessment) -> Replay:
    """A robot that is not seen stays where it last was."""
    times = np.unique(np.append(sample_times(run.times[-1]), run.times[-1]))
    track = resample(run.times, run.positions, times)
    track[[0, -1]] = run.at(0), run.at(times[-1])  # robots' own stamps begin and end a little apart
    is_seen, robots = ~np.isnan(track[..., 0]), np.arange(len(run.robots))
    first = run.positions[run.seen.argmax(axis=0), robots]
    track = _held(track, is_seen)
    track = np.where(np.isnan(track), first, track)
    if run.headings is None:
        x, y = np.diff(track, axis=0, append=track[-1:]).transpose(2, 0, 1)
        headings = _held(np.arctan2(y, x), np.hypot(x, y) > TURNS_FROM)
    else:
        headings = run.headings[np.searchsorted(run.times, times).clip(max=len(run.times) - 1)]
        headings = np.nan_to_num(_held(headings, ~np.isnan(headings)))
    states = np.where(is_seen, MOVING, UNSEEN)
    for stall in found.stalled:
        robot = run.robots.index(stall.robot)
        states[(times >= stall.time) & is_seen[:, robot], robot] = STOPPED
    return Replay(times, np.dstack([track, headings]).astype(np.float32), states)


def _held(values: np.ndarray, is_known: np.ndarray) -> np.ndarray:
    """For each frame and robot, the last value that was known, or else the first frame's."""
    last = np.maximum.accumulate(np.where(is_known, np.arange(len(values))[:, None], 0), axis=0)
    return values[last, np.arange(values.shape[1])]


def _with_stops(replay: Replay, mission: Mission) -> Replay:
    """Coloured as tracked robots are, whose controllers' states nobody saw."""
    states = np.full_like(replay.states, MOVING)
    for stall in measure_motion(mission, replay.times, replay.poses[..., :2]).stalls:
        states[replay.times >= stall.time, stall.robot] = STOPPED
    return replace(replay, states=states)
