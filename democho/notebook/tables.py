"""`democho.table`. This is the only module that imports pandas."""

from collections.abc import Callable, Iterable
from functools import partial
from io import StringIO
from typing import Any

import numpy as np
from pandas import DataFrame, read_csv

from democho.assessment import Assessment
from democho.assessment.calibration.result import Calibration
from democho.assessment.tracked import TrackedAssessment
from democho.core.arguments import checked
from democho.core.errors import InputError, did_you_mean
from democho.lessons.lesson import Lesson
from democho.methods.records import Front
from democho.mission import Noise
from democho.notebook import rows
from democho.objective.terms import LearnedObjective
from democho.runs.design import Design
from democho.runs.verifying import Agreement
from democho.simulation.api import Simulation
from democho.simulation.summary import Summary
from democho.studies.results import Results
from democho.studies.tables import TABLES

Source = (
    Results
    | Design
    | Simulation
    | Summary
    | Assessment
    | LearnedObjective
    | Front
    | Noise
    | Agreement
    | Calibration
    | Lesson
)
Tables = dict[str, Callable[[], Any]]  # each gives what DataFrame takes


@checked
def table(source: Source, name: str | None = None) -> DataFrame:
    """One of the tables of a result, by default the first. docs/python.md lists them."""
    tables = _tables(source)
    if name is not None and name not in tables:
        raise InputError(f"This {type(source).__name__} has no table {name!r}. {did_you_mean(name, tables)}")
    return DataFrame(tables[name or next(iter(tables))]())


def _tables(source: Source | None) -> Tables:
    match source:
        case Results():
            files = {name.removesuffix(".csv"): partial(_headed, lines, source) for name, lines in TABLES.items()}
            return files | {"medians": partial(rows.medians, source)}
        case Design(result=result):
            own: Tables = {"iterations": lambda: map(dict, result.iterations)}
            return _tables(result.assessment) | _tables(result.objective) | _tables(result.front) | own
        case Simulation():
            return {"positions": partial(_positions, source), "episodes": partial(_counts, source)}
        case TrackedAssessment():
            return {"stages": partial(rows.stages, source), "runs": partial(rows.tracked_runs, source)}
        case Assessment():
            return {"stages": partial(rows.stages, source), "variations": partial(rows.variations, source)}
        case Calibration():
            return {"estimates": partial(rows.estimates, source), "checks": partial(rows.checks, source)}
        case Lesson(files=contents):
            texts = {name.removesuffix(".csv"): str(text) for name, text in contents.items() if name.endswith(".csv")}
            return {name: partial(read_csv, StringIO(texts[name])) for name in ("learning-curve", *texts)}
        case Summary():
            return {"figures": partial(rows.figures, source)}
        case LearnedObjective():
            return {"terms": partial(rows.terms, source)}
        case Front():
            return {"front": partial(rows.members, source)}
        case Noise():
            return {"settings": partial(rows.settings, source)}
        case Agreement():
            return {"differences": partial(rows.differences, source)}
    return {}


def _headed(lines: Callable[[Results], Iterable[Iterable[object]]], results: Results) -> DataFrame:
    heading, *body = map(list, lines(results))
    return DataFrame(body, columns=heading)


def _positions(found: Simulation) -> dict[str, Any]:
    """At each time that was asked for, and at the end. Episodes and robots count from 0, as in the arrays."""
    swarms = dict(zip(found.times, found.snapshots.swapaxes(0, 1), strict=True))
    swarms[found.mission.seconds] = found.positions
    times = sorted(swarms)
    places = np.stack([swarms[time] for time in times], axis=1)
    episode, moment, robot = np.indices(places.shape[:3]).reshape(3, -1)
    x, y = places.reshape(-1, 2).T
    return {"episode": episode, "time": np.array(times, float)[moment], "robot": robot, "x": x, "y": y}


def _counts(found: Simulation) -> dict[str, Any]:
    counted = {"robot_ticks": found.robot_ticks, "deliveries": found.deliveries, "score": found.scores}
    return {"episode": range(len(found))} | {name: values for name, values in counted.items() if values is not None}
