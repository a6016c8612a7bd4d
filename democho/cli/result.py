"""A finished design in the terminal."""

import typer

from democho.cli.verdict import print_paragraphs, print_variations, print_verdict
from democho.mission.summary import printable
from democho.objective.file import FILE_NAME
from democho.objective.terms import LearnedObjective
from democho.objective.wording import word_objective
from democho.runs import Run
from democho.runs.result import Cues, Result
from democho.runs.writing import REPORT

IMPLIED = "Nothing was drawn here, so the verdict is against the floor that the objective's targets allow."


def print_result(run: Run) -> None:
    result = run.result
    assert result
    _print_first_mission(run, result)
    for other in result.others:
        typer.echo(f"In {printable(other.mission)} ({run.folder / other.folder / REPORT}):")
        print_verdict(other.assessment)
        print_paragraphs(IMPLIED * other.implied_sketch)
    if result.objective:
        typer.echo(
            f"What it {'was given' if run.settings.given_objective else 'learned'} to want ({run.folder / FILE_NAME}):"
        )
        _print_objective(result.objective)
    typer.echo("Controller:")
    print_paragraphs(*result.description)
    if result.front:
        count = len(result.front.members)
        typer.echo(
            f"Trade-offs: {count} controller{'s' * (count > 1)} to pick from in {run.folder / 'front' / 'front.png'}"
        )
    typer.echo(f"Report: {run.folder / REPORT}")
    controller = run.designed_controller(result)
    robots = (run.folder / "robots").is_dir()  # version 0.1.0 wrote none for a learned policy
    exports = ", argos/ for ARGoS, and robots/ for a lab" if robots else " and argos/ for ARGoS"
    typer.echo(f"Beside it are {controller.file_name}{exports}.")
    print_paragraphs(controller.runs_on)


def _print_first_mission(run: Run, result: Result) -> None:
    if result.others:
        typer.echo(f"In {printable(result.mission)}:")
    print_verdict(result.assessment)
    print_paragraphs(IMPLIED * result.implied_sketch)
    if result.assessment.needs_cues and not run.without_cues and not result.implied_sketch:
        print_paragraphs("`democho design --suggest-cues` adds them.")
    if result.cues:
        _print_cues(result.cues, several=bool(result.others))
    if unchanged := run.without_cues:
        if not result.cues and (without := unchanged.result):  # a result of format 1 does not mention them
            typer.echo(f"That is for an arena to which democho has added cues. Without them: {without.verdict}")
        typer.echo(f"Report without the cues: {unchanged.folder / REPORT}")
    if run.mission.objective and not run.settings.hooks:
        typer.echo(f"Objective ({run.mission.objective.kind}): {result.assessment.objective:g}")
    print_variations(result.assessment)


def _print_cues(cues: Cues, several: bool) -> None:
    typer.echo("democho has changed these arenas:" if several else "That is for an arena that democho has changed:")
    print_paragraphs(*map(printable, cues.changes))
    if cues.unchanged:
        typer.echo(f"Without the cues: {cues.unchanged.verdict}")
        print_paragraphs(*cues.unchanged.summary)


def _print_objective(objective: LearnedObjective) -> None:
    for goal in word_objective(objective):
        terms = "; ".join(f"{term.text} ({term.share:.0%})" for term in goal.terms if term.emphasis)
        print_paragraphs(printable(f"{goal.heading}, with each term's weight: {terms}."))
