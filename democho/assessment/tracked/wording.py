"""Tracked runs in words, for the terminal and the report alike."""

from collections.abc import Sequence
from typing import NamedTuple

from democho.assessment.motion import MEASURES, Measure
from democho.assessment.tracked.records import RunAssessment, Sighting

FIGURES = (
    Measure("on_shape", "robots on the drawing", 1, 0),
    Measure("distance_cm", "distance from the sketch, cm", 1, 1),
    Measure("objective", "the mission's objective", 1, 2),
    *MEASURES,
)
MOST_NAMED = 12  # robots in one sentence


class Line(NamedTuple):
    label: str
    tracked: str
    simulated: str = ""  # the range of 95% of the runs
    is_outside: bool = False


def lines_of(run: RunAssessment) -> list[Line]:
    found = []
    for measure in (measure for measure in FIGURES if measure.field in run.figures):
        value = run.figures[measure.field]
        if spread := run.simulated and run.simulated.figures.get(measure.field):
            low, high, shown = (_show(measure, each) for each in (spread.low, spread.high, value))
            is_outside = shown not in (low, high) and not spread.low <= value <= spread.high
            found.append(Line(measure.label, shown, low if low == high else f"{low} to {high}", is_outside))
        else:
            found.append(Line(measure.label, _show(measure, value)))
    return found


def _show(measure: Measure, value: float) -> str:
    """Most objectives are counts."""
    return measure.show(value).removesuffix(".00")


def outline_of(run: RunAssessment) -> str:
    followed = f", followed for {run.seconds:g} s" if run.seconds else ""
    outcome = {True: " The run passes.", False: " The run does not pass.", None: ""}[run.passes]
    if run.simulated and run.simulated.share_of_runs is not None:
        outcome += f" Of {run.simulated.runs} simulated runs, {run.simulated.share_of_runs:.0%} pass."
    return f"{run.robots} robot{'s' * (run.robots != 1)}{followed}.{outcome}"


def troubles_of(run: RunAssessment) -> list[str]:
    kinds = {"Stopped for good": run.stalled, "Lost by the tracker": run.lost}
    return [f"{kind}: {_named(sightings)}." for kind, sightings in kinds.items() if sightings]


def _named(sightings: Sequence[Sighting]) -> str:
    named = [f"{s.robot} from {s.time:.0f} s, at ({s.position[0]:z.2f}, {s.position[1]:z.2f})" for s in sightings]
    more = [f"and {len(named) - MOST_NAMED} more"] if len(named) > MOST_NAMED else []
    return "; ".join([f"robot {name}" for name in named[:MOST_NAMED]] + more)
