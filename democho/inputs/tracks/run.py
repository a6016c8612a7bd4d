"""One run of tracked robots."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from democho.core.geometry import Points
from democho.mission import Mission

NEAR = 1.0  # seconds from a moment, within which a robot's position stands for it
MOST_LISTED = 5  # robots, runs or lines in one sentence


@dataclass(frozen=True, eq=False)
class TrackedRun:
    """A table of last positions, or a picture, is a run of one sample."""

    name: str
    robots: tuple[str, ...]  # there may be fewer or more than the mission has
    times: NDArray[np.float64] = field(repr=False)  # (samples,), seconds from the start; rising, but not always evenly
    positions: NDArray[np.float64] = field(repr=False)  # (samples, robots, 2), in the mission's frame; NaN if unseen
    headings: NDArray[np.float64] | None = field(default=None, repr=False)  # (samples, robots), radians from +x
    notes: tuple[str, ...] = ()  # what was done to the file's numbers
    is_cut: bool = False  # the tracker went on after the mission's end

    @property
    def seen(self) -> NDArray[np.bool_]:
        """With shape (samples, robots)."""
        return ~np.isnan(self.positions[..., 0])

    @property
    def is_whole(self) -> bool:
        """Does it follow the robots, rather than show a few moments?"""
        return len(self.times) > 2 and bool(np.median(np.diff(self.times)) <= NEAR)

    def at(self, time: float) -> Points:
        """Each robot's position nearest to the time, or NaN if it was not seen within a second of it."""
        return self.nearest(self.positions, time)

    def nearest(self, values: NDArray[np.float64], time: float) -> NDArray[np.float64]:
        """As `at`, for anything with shape (samples, robots, ...)."""
        offsets = np.abs(self.times - time)
        near = np.flatnonzero(offsets <= NEAR)
        if not near.size:
            return np.full(values.shape[1:], np.nan)
        near = near[np.argsort(offsets[near], kind="stable")]
        first_seen = np.isnan(self.positions[near, :, 0]).argmin(axis=0)
        return values[near[first_seen], np.arange(len(self.robots))]


def judged_times(mission: Mission) -> list[float]:
    return sorted({shown.time or mission.seconds for shown in mission.demonstrations}) or [mission.seconds]


def notes_of(runs: Sequence[TrackedRun]) -> list[str]:
    """Each note once. One that does not hold for every run says which it is about."""
    about: dict[str, list[str]] = {}
    for run in runs:
        for note in dict.fromkeys(run.notes):
            about.setdefault(note, []).append(run.name)
    return [note if len(names) == len(runs) else f"{listed(names)}: {note}" for note, names in about.items()]


def listed(items: Iterable[object]) -> str:
    names = list(map(str, items))
    more = f" and {len(names) - MOST_LISTED:,} more" if len(names) > MOST_LISTED else ""
    return ", ".join(names[:MOST_LISTED]) + more
