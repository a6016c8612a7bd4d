"""How a swarm moved, measured in one way from a lab's tracks and from simulated ones.

Positions have shape (samples, robots, 2), with NaN where the tracker lost a robot.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from democho.core.geometry import Points, nearest_peer
from democho.mission import Mission
from democho.mission.floor import SHADES, Floor, compile_floor
from democho.mission.space import open_floor

STEP = 0.5  # seconds over which a speed is taken: at top speed 6 cm, well above a tracker's jitter
STOPPED_BELOW = 0.01  # m/s
FASTEST = 0.5  # m/s: nearly four times what an e-puck can do, so a faster step is the tracker's mistake
LONGEST_GAP = 0.6  # seconds: a robot that is unseen for longer may have turned, so its path is not filled in
STALL_SECONDS = 20  # the tracked e-pucks paused for up to 15 s and then went on
STALL_RADIUS = 0.02  # metres, within which a stalled robot stays, though peers nudge it
FAR_AWAY = 1e4  # metres: where lost robots are put, so that they are nobody's nearest peer


@dataclass(frozen=True)
class Measure:
    """One of the figures of `Motion`, as reports show it."""

    field: str
    label: str
    scale: float  # from the field's unit to the label's
    decimals: int

    def show(self, value: float) -> str:
        return f"{value * self.scale:.{self.decimals}f}" if np.isfinite(value) else "–"


MEASURES = (
    Measure("mean_speed", "mean speed, cm/s", 100, 1),
    Measure("time_stopped", "time stopped, %", 100, 0),
    Measure("nearest_peer", "nearest peer, cm", 100, 1),
    Measure("wall_distance", "distance to a wall, cm", 100, 1),
    Measure("on_black", "time on black, %", 100, 0),
    Measure("stopped_for_good", "robots that stop for good", 1, 0),
)


@dataclass(frozen=True)
class Stall:
    """A robot that stopped for good, whether it broke down or its controller told it to."""

    robot: int  # its index in the positions
    time: float  # when it last moved


@dataclass(frozen=True)
class Motion:
    """Means over the robots and the time for which they were seen. A figure that the tracks do not show is NaN."""

    mean_speed: float  # m/s
    time_stopped: float  # a share
    nearest_peer: float  # metres, centre to centre
    wall_distance: float  # metres, from the centre to the nearest wall or obstacle
    on_black: float  # a share
    stalls: tuple[Stall, ...]  # the earliest first

    @property
    def stopped_for_good(self) -> int:
        return len(self.stalls)


def measure_motion(mission: Mission, times: NDArray, positions: Points) -> Motion:
    """Of one run, sampled at any rate. To simulate runs for it, ask for snapshots at `sample_times(seconds)`."""
    at = times[0] + sample_times(times[-1] - times[0])
    track = resample(times, _steadied(times, without_spikes(times, positions)), at)
    speeds, ground = step_speeds(track), ground_of(mission)
    since, pixels = still_since(track), ground.pixels(track[np.isfinite(track[..., 0])])
    return Motion(
        mean_speed=_mean(speeds),
        time_stopped=_mean(speeds[np.isfinite(speeds)] < STOPPED_BELOW),
        nearest_peer=_mean(peer_distances(track)),
        wall_distance=_mean(ground.wall_distances[pixels]),
        on_black=_mean(ground.is_black[pixels]),
        stalls=tuple(Stall(int(k), float(at[0] + since[k])) for k in np.argsort(since) if np.isfinite(since[k])),
    )


def usual_range(values: NDArray | list[float]) -> tuple[float, float]:
    """Between which values 95% of runs lie, given a figure for each."""
    low, high = np.quantile(values, [0.025, 0.975], method="nearest")
    return float(low), float(high)


def sample_times(seconds: float) -> NDArray:
    return np.arange(int(seconds / STEP + 1e-6) + 1) * STEP


def resample(times: NDArray, positions: Points, at: NDArray) -> Points:
    """The positions at other times. Short gaps are bridged by straight lines, and longer ones stay NaN."""
    found = np.full((len(at), *positions.shape[1:]), np.nan)
    longest = max(LONGEST_GAP, 1.5 * _interval(times))
    for robot, track in enumerate(positions.swapaxes(0, 1)):
        if (seen := np.isfinite(track[:, 0])).any():
            when = np.concatenate([[-np.inf], times[seen], [np.inf]])
            before, after = when[np.searchsorted(when, at + 1e-4) - 1], when[np.searchsorted(when, at - 1e-4)]
            known = after - before <= longest + 1e-4
            for axis in range(2):
                found[known, robot, axis] = np.interp(at[known], times[seen], track[seen, axis])
    return found


def without_spikes(times: NDArray, positions: Points) -> Points:
    """A reading that no robot could have reached, and come back from, counts as missing."""
    reach = FASTEST * np.maximum(np.diff(times), 0.1)[:, None]  # a quick camera's jitter is no spike
    jumps = np.linalg.norm(np.diff(positions, axis=0), axis=-1) > reach
    spikes = np.pad(jumps[:-1] & jumps[1:], [(1, 1), (0, 0)])[: len(times)]
    return np.where(spikes[..., None], np.nan, positions)


def tracker_jitter(times: NDArray, positions: Points) -> float:
    """The standard deviation of the tracker's error along each axis, in metres; 0 if the tracks do not show it.

    Third differences cancel smooth motion. They are taken where robots move least, as wheels add noise of their own.
    """
    thirds = np.linalg.norm(np.diff(positions, 3, axis=0), axis=-1)[5:-5]
    gone = np.linalg.norm(positions[13:] - positions[:-13], axis=-1)  # from five samples before them to five after
    known = np.isfinite(thirds + gone)
    if not known.any():
        return 0.0
    little = np.quantile(gone[known], 0.25)
    calm = thirds[known & (gone <= little)]
    jitter = float(np.quantile(calm, 0.25) / np.sqrt(20 * -2 * np.log(0.75)))  # their lengths follow Rayleigh's law
    return 0.0 if is_slow(times) and little > 3 * jitter else jitter  # between slow samples, only standing is smooth


def is_slow(times: NDArray) -> bool:
    """Are the samples so far apart that a straight line between two of them cuts a robot's corners?"""
    return _interval(times) > STEP / 2 - 1e-4


def step_speeds(track: Points) -> NDArray:
    """Between samples that are STEP apart, along the first axis."""
    steps = np.diff(track, axis=0)
    speeds = np.hypot(steps[..., 0], steps[..., 1]) / STEP
    return np.where(speeds > FASTEST, np.nan, speeds)


def peer_distances(track: Points) -> NDArray:
    """From each robot to the nearest other that is seen. Any axes may come before those of robots and coordinates."""
    robots = track.shape[-2]
    apart = FAR_AWAY * np.arange(1, robots + 1, dtype=track.dtype)[:, None]
    distances = nearest_peer(np.where(np.isnan(track), apart, track).reshape(-1, robots, 2), FAR_AWAY)
    return np.where(distances < FAR_AWAY / 2, distances, np.nan).reshape(track.shape[:-1])


def still_since(track: Points, radius: float = STALL_RADIUS) -> NDArray:
    """The seconds into the track, sampled every STEP, at which each robot stopped for good; NaN for the others."""
    seen = np.isfinite(track[..., 0])
    last = len(track) - 1 - seen[::-1].argmax(0)
    offsets = track - np.take_along_axis(track, last[None, ..., None], 0)
    away = offsets[..., 0] ** 2 + offsets[..., 1] ** 2 > radius**2
    first = np.where(away.any(0), len(track) - away[::-1].argmax(0), seen.argmax(0))
    return np.where(seen.any(0) & ((last - first) * STEP >= STALL_SECONDS), first * STEP, np.nan)


@dataclass(frozen=True)
class Ground:
    """Tables with a value for each pixel of a mission's floor."""

    floor: Floor
    wall_distances: NDArray
    is_black: NDArray

    def pixels(self, track: Points) -> NDArray[np.intp]:
        """Indices into the tables. A reading beyond the floor gets the nearest pixel, and a missing one the first."""
        rows, columns = self.floor.shades.shape
        column, row = (
            np.fmin(np.fmax((track[..., axis] - self.floor.origin[axis]) / self.floor.pixel, 0), count - 1)
            for axis, count in enumerate((columns, rows))
        )
        return row.astype(np.intp) * columns + column.astype(np.intp)


@lru_cache(2)
def ground_of(mission: Mission) -> Ground:
    floor = compile_floor(mission)
    is_open = np.zeros(floor.shades.shape, np.uint8)
    floor.paint(is_open, open_floor(mission), 1)
    walls = np.maximum(ndimage.distance_transform_edt(is_open) - 0.5, 0) * floor.pixel  # to the edge of a wall's pixel
    return Ground(floor, walls.astype(np.float32).ravel(), floor.shades.ravel() < SHADES["grey"] / 2)


def _steadied(times: NDArray, positions: Points) -> Points:
    """Where a robot's readings scatter for a second by no more than the jitter, it stands at their mean."""
    if is_slow(times) or not (jitter := tracker_jitter(times, positions)):
        return positions
    seen, size = np.isfinite(positions), int(1 / _interval(times)) | 1
    count, total, squares = (
        ndimage.uniform_filter1d(np.where(seen, positions.astype(float) ** power, 0), size, 0) for power in range(3)
    )
    mean = total / np.maximum(count, 1e-9)
    variance = (squares / np.maximum(count, 1e-9) - mean**2).mean(-1, keepdims=True)
    return np.where(seen & (variance < 2 * jitter**2), mean, positions)


def _interval(times: NDArray) -> float:
    return float(np.median(np.diff(times))) if len(times) > 1 else STEP


def _mean(values: NDArray) -> float:
    values = values[np.isfinite(values)]
    return float(values.mean()) if len(values) else np.nan
