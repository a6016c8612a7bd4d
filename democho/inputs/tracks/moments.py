"""The positions of tracked runs at a mission's demonstrated times."""

from dataclasses import replace

import numpy as np

from democho.core.errors import InputError, located
from democho.core.geometry import Points
from democho.inputs.tracks.run import NEAR, TrackedRun, judged_times, listed
from democho.inputs.tracks.samples import too_many_positions, too_many_robots
from democho.mission import Mission


def judged_moments(run: TrackedRun, mission: Mission) -> tuple[TrackedRun, dict[float, Points]]:
    """By demonstrated time, each robot's position or NaN. The run comes back with notes on what was taken."""
    *earlier, last = wanted = judged_times(mission)
    notes, found = [], {time: run.at(time) for time in wanted}
    end = run.times[-1]
    if ends_early := max(earlier, default=0) + NEAR < end < last - NEAR and not run.is_cut:
        found[last] = run.at(end)
        notes.append(f"The track ends at {end:.4g} s, before {last:g} s, so it was judged by its last frame.")
    counts = {time: int((~np.isnan(swarm[:, 0])).sum()) for time, swarm in found.items()}
    with located(run.name):
        if not any(counts.values()):
            raise InputError(
                f"no robot was tracked at {_seconds(wanted)}, when the mission is judged. "
                "Count seconds from the start of the run, or delete the run."
            )
        if max(counts.values()) > mission.robots:
            raise (too_many_robots if run.is_whole else too_many_positions)(max(counts.values()), mission.robots)
    judged = {time: found[time] for time in wanted if counts[time]}
    if mission.demonstrations and not ends_early and run.seen.sum() > mission.robots * len(wanted):
        notes.append(f"Of the whole track, the positions at {_seconds([*judged])} were judged.")
    if missed := [time for time in wanted if not counts[time]]:
        notes.append(f"Nothing was tracked at {_seconds(missed)}, so the run is not judged there.")
    if run.is_whole and (gaps := _gaps(run)):
        notes.append(f"The tracker lost some robots for a while, and found them again: {listed(gaps)}.")
    return replace(run, notes=(*run.notes, *notes)), judged


def _gaps(run: TrackedRun) -> list[str]:
    """Each robot's longest, if no reading stands for some of it."""
    longest = [np.diff(run.times[seen]).max(initial=0) for seen in run.seen.T]
    return [f"{robot} for {gap:.0f} s" for robot, gap in zip(run.robots, longest, strict=True) if gap > 2 * NEAR]


def _seconds(times: list[float]) -> str:
    return ", ".join(f"{time:g} s" for time in times)
