"""What a page needs to draw a mission and its runs, thinned so that the page stays small for any swarm."""

import base64
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from democho.assessment import Judge
from democho.core.geometry import Points
from democho.mission.paint import marks_of, painted_parts
from democho.mission.replay import Replay
from democho.runs.report.misses import marked_run, path_of

MOST_LAYERS = 64  # runs or demonstrations in one picture
MOST_POINTS = 20_000  # in all the stages' pictures of runs, and again in those of demonstrations
SAMPLES = 4  # runs that are shown one by one
MOST_FRAMES = 401
MOST_POSES = 120_000
Runs = Points | Sequence[Points]  # at one time


def scene(judge: Judge, times: Sequence[float], runs: Sequence[Runs], replay: Replay | None) -> dict[str, Any]:
    """A stage for each time, with its drawing and its runs, and one replay."""
    room = MOST_POINTS // len(times)
    stages = [_stage(judge, time, swarms, room) for time, swarms in zip(times, runs, strict=True)]
    arena = judge.mission.model_dump(mode="json", exclude={"demonstrations"})
    return {"mission": arena, "stages": stages, "replay": pack_replay(replay) if replay else None}


def _stage(judge: Judge, time: float, runs: Runs, room: int) -> dict[str, Any]:
    shown = {"time": time, "runs": _layers(list(runs), room)}
    if not judge.sketch.stages:
        samples = [{"on": run, "off": [], "shape": "", "misses": ""} for run in _layers(list(runs[:SAMPLES]), room)]
        return shown | {"drawn": 0, "demonstrations": [], "samples": samples}
    stage = judge.stage_at(time)
    marks = _layers([demonstration.points for demonstration in stage.wanted], room)
    paint = [part.region for each in stage.wanted[: len(marks)] for part in painted_parts(each, judge.mission)]
    return shown | {
        "drawn": len(stage.wanted),
        "demonstrations": marks,
        "paint": path_of(paint),
        "avoided": _layers(
            [marks_of(demonstration, judge.mission) for demonstration in stage.unwanted[:SAMPLES]], room
        ),
        "anywhere": any(alternative.free for alternative in stage.alternatives),
        "samples": [*map(marked_run, runs[:SAMPLES], judge.fits(stage, runs[:SAMPLES]))],
    }


def pack_replay(replay: Replay) -> dict[str, Any]:
    """For each frame and robot, four 16-bit integers: x and y in millimetres, heading in milliradians, and state."""
    count, robots = replay.states.shape
    frames = np.linspace(0, count - 1, min(count, MOST_FRAMES, MOST_POSES // robots)).round().astype(int)
    poses = replay.poses[frames].astype(float)
    poses[..., 2] %= math.tau
    packed = np.dstack([np.round(poses * 1000), replay.states[frames]]).astype("<i2")
    times = np.round(replay.times[frames].astype(float), 1).tolist()
    return {"times": times, "robots": robots, "frames": base64.b64encode(packed.tobytes()).decode()}


def _layers(sets: Sequence[Any], room: int) -> list[list[list[float]]]:
    """The first sets of points, as many as fit, and at least one."""
    layers: list[list[list[float]]] = []
    for points in sets[:MOST_LAYERS]:
        room -= len(points)
        if layers and room < 0:
            break
        layers.append(np.round(np.asarray(points, dtype=float), 3).tolist())
    return layers
