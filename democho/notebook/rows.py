"""The rows of tables, which are shown in a cell or made into data frames."""

from collections.abc import Iterator
from statistics import median
from typing import Any

from democho.assessment import Assessment
from democho.assessment.calibration.result import Calibration
from democho.assessment.tracked import TrackedAssessment
from democho.controller import StateMachine
from democho.methods.records import Front
from democho.mission import Noise
from democho.objective.terms import LearnedObjective
from democho.objective.wording import word_objective
from democho.runs.verifying import Agreement
from democho.simulation.summary import Summary
from democho.studies.records import MODELS
from democho.studies.results import Results

Row = dict[str, Any]


def settings(noise: Noise) -> Iterator[Row]:
    standard = dict(Noise())
    for name, value in noise.stated.items():
        yield {"setting": name, "value": value, "standard": standard[name]}


def terms(objective: LearnedObjective) -> Iterator[Row]:
    """`least` and `most` are those of the lowest and of the highest robot."""
    for number, (goal, worded) in enumerate(zip(objective.goals, word_objective(objective), strict=True), 1):
        for term, words in zip(goal.terms, worded.terms, strict=True):
            place = {"goal": number, "mission": goal.mission, "time": goal.time, "landmark": term.landmark}
            target = {"text": words.text, "least": term.least[0], "most": term.most[-1]}
            yield place | target | term.model_dump(include={"under", "over", "emphasis"}) | {"share": words.share}


def stages(assessment: Assessment) -> Iterator[Row]:
    for match in assessment.stages:
        yield {"time": match.time} | dict(match)


def variations(assessment: Assessment) -> Iterator[Row]:
    for variation in assessment.variations:
        yield {"name": variation.name, "objective": variation.objective} | dict(variation.match or {})


def tracked_runs(assessment: TrackedAssessment) -> Iterator[Row]:
    for run in assessment.runs:
        yield run.model_dump(include={"name", "robots", "seconds", "passes"}) | run.figures


def members(front: Front) -> Iterator[Row]:
    """The design's own controller comes first. `file` is its place in a run folder."""
    for number, member in enumerate([front.kept, *front.members]):
        file = f"front/{number}.fsm" if number else StateMachine.file_name
        yield {"file": file, **dict(zip(front.axes, member.values, strict=True)), "controller": member.controller}


def estimates(calibration: Calibration) -> Iterator[Row]:
    for each in calibration.estimates:
        low, high = each.interval or (None, None)
        yield {
            "setting": each.name,
            "value": each.value,
            "low": low,
            "high": high,
            "own": each.own,
            "finding": each.finding,
        }


def checks(calibration: Calibration) -> Iterator[Row]:
    """In the units that the measures' labels name."""
    names = "tracked", "before_low", "before_high", "after_low", "after_high"
    for each in calibration.checks:
        values = [each.measure.scale * value for value in (each.tracked, *each.before, *each.after)]
        yield {"measure": each.measure.label, **dict(zip(names, values, strict=True))}


def figures(summary: Summary) -> Iterator[Row]:
    for name, (mean, deviation) in summary.figures.items():
        yield {"figure": name, "mean": mean, "deviation": deviation}


def differences(agreement: Agreement) -> Iterator[Row]:
    for stage in agreement.runs.stages:
        for each in stage.differences:
            figures = {"argos": each.first, "fast": each.second, "margin": each.margin}
            yield {"time": stage.time, "figure": each.name, **figures, "differs": each in agreement.runs.disagreements}


def medians(results: Results) -> Iterator[Row]:
    for task in results.study.tasks:
        for method in results.study.methods:
            samples = {model: results.values(task, method, model) for model in MODELS}
            figures = {model: float(median(sample)) if len(sample) else None for model, sample in samples.items()}
            yield {"mission": task.name, "method": method, "measure": task.label(task.measure), **figures}
