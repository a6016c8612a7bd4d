"""What an assessment finds."""

from typing import Literal

from democho.core.record import Record

Verdict = Literal["matched", "partly matched", "not matched"]


class Match(Record):
    """How well some runs show the sketch.

    A run's distance is the mean way that its robots would have to go to stand on the nearest demonstration.
    """

    verdict: Verdict
    runs: int
    distance_cm: float  # the median over the runs
    share_of_runs: float  # that pass
    tolerance_cm: float  # how far beside the drawing a robot is still on it
    redraw_cm: float  # the distance for the sketch drawn again
    random_walk_cm: float  # the distance for robots scattered at random over the arena
    random_walk_share: float  # of such swarms, that pass
    time: float  # seconds into the run
    # A stored result may lack the rest.
    robots: int | None = None
    needed: int | None = None  # robots on the drawing, for a run to pass
    on_shape: int | None = None  # robots on the drawing, in the median run
    on_shape_by_chance: float | None = None
    parts: int | None = None
    anywhere: bool = False  # the drawing was moved to where the robots are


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
    reason: str | None  # what the runs show about anything short of a match
    needs_cues: bool = False  # the cause is that robots cannot sense the place
    objective: float | None  # the mean of the mission's objective, if it has one
    learned_score: float | None = None  # the mean by a learned objective, if one was given: 0 is as drawn
    variations: tuple[Variation, ...] = ()
    dependences: tuple[str, ...] = ()  # on what ARGoS gives and a real e-puck does not, in sentences
