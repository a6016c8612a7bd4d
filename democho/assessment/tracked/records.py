"""What an assessment of tracked runs finds."""

from democho.assessment.records import Assessment
from democho.core.record import Record


class Sighting(Record):
    robot: str
    time: float  # seconds into the run
    position: tuple[float, float]


class Spread(Record):
    """Of one figure over simulated runs. 95% of them lie from `low` to `high`."""

    mean: float
    low: float
    high: float


class Simulated(Record):
    """Runs of the controller from the starts of one tracked run."""

    runs: int
    share_of_runs: float | None  # that pass; absent without demonstrations
    figures: dict[str, Spread]


class RunAssessment(Record):
    """`figures` has those that the run shows, out of `on_shape`, `distance_cm`, `objective` and those of a Motion."""

    name: str
    robots: int  # that were ever seen
    seconds: float | None  # for which they were followed; absent if there are only some moments
    passes: bool | None  # at every demonstrated time that was tracked; absent without demonstrations
    figures: dict[str, float]
    stalled: tuple[Sighting, ...] = ()  # where and when robots stopped for good, broken or told to
    lost: tuple[Sighting, ...] = ()  # where and when robots were seen for the last time, if that is before the end
    simulated: Simulated | None = None


class TrackedAssessment(Assessment):
    """`objective` is the mean over the runs that have one."""

    runs: tuple[RunAssessment, ...]
