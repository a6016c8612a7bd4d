"""What an assessment finds."""

from typing import Literal

from democho.core.record import Record

Verdict = Literal["matched", "partly matched", "not matched"]


class Match(Record):
    """How near some runs end to the sketch.

    A run's distance is the mean way that its robots would have to go to stand on the nearest demonstration.
    """

    verdict: Verdict
    runs: int
    distance_cm: float  # the median over the runs
    share_of_runs: float  # that end within `tolerance_cm`, with most robots on the drawn shape
    tolerance_cm: float
    redraw_cm: float  # the same distance for the sketch drawn again
    random_walk_cm: float
    random_walk_share: float
    time: float  # seconds into the run


class Variation(Record):
    """The same controller under other conditions."""

    name: str  # such as "pseudo-reality" or "10 robots"
    match: Match | None
    objective: float | None


class Assessment(Record):
    """Measured on seeds that the search never saw."""

    verdict: Verdict | None  # the worst of the stages; absent without demonstrations
    stages: tuple[Match, ...]  # one for each demonstrated time
    summary: tuple[str, ...]  # the figures in plain sentences
    reason: str | None  # the likely cause of anything short of a match
    needs_cues: bool = False  # the cause is that robots cannot sense the place
    objective: float | None  # the mean of the mission's objective, if it has one
    variations: tuple[Variation, ...] = ()
