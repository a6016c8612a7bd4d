"""Where tracked robots were, from single frames or whole trajectories, as trackers write them."""

from democho.inputs.tracks.frame import Frame
from democho.inputs.tracks.reading import read_tracked_runs
from democho.inputs.tracks.run import TrackedRun, notes_of

__all__ = ["Frame", "TrackedRun", "notes_of", "read_tracked_runs"]
