"""What a page needs to draw a mission and its runs, thinned so that the page stays small for any swarm."""

import base64
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from democho.mission import Mission
from democho.mission.replay import Replay

MOST_LAYERS = 64  # runs or demonstrations in one picture
MOST_POINTS = 20_000  # in all the stages' pictures of runs, and again in those of demonstrations
MOST_FRAMES = 401
MOST_POSES = 120_000


def scene(mission: Mission, times: Sequence[float], positions: NDArray[Any], replay: Replay) -> dict[str, Any]:
    """A stage for each time, with its demonstrations and its runs, and one replay."""
    sketches: list[list[Any]] = [[] for _ in times]
    for demonstration in mission.demonstrations:
        stage = np.abs(np.subtract(times, demonstration.time or mission.seconds)).argmin()
        sketches[stage].append(demonstration.points)
    room = MOST_POINTS // len(times)
    stages = [
        {
            "time": time,
            "drawn": len(sketches[stage]),
            "demonstrations": _layers(sketches[stage], room),
            "runs": _layers(list(positions[:, stage]), room),
        }
        for stage, time in enumerate(times)
    ]
    arena = mission.model_dump(mode="json", exclude={"demonstrations"})
    return {"mission": arena, "stages": stages, "replay": pack_replay(replay)}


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
