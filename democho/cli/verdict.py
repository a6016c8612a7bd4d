"""An assessment in the terminal."""

import textwrap
from collections.abc import Iterator
from pathlib import Path

import typer

from democho.assessment import Assessment

VERDICT_COLOURS = {"matched": "green", "partly matched": "yellow", "not matched": "red"}


def print_assessment(assessment: Assessment, report: Path | None) -> None:
    print_verdict(assessment)
    if assessment.objective is not None:
        typer.echo(f"Objective: {assessment.objective:g}")
    if assessment.learned_score is not None:
        typer.echo(
            f"Score by the learned objective: {assessment.learned_score:z.3f} (0 is as drawn, and more is better)"
        )
    print_variations(assessment)
    if report:
        typer.echo(f"Report: {report}")


def print_verdict(assessment: Assessment) -> None:
    if verdict := assessment.verdict:
        typer.secho(f"Verdict: {verdict}", fg=VERDICT_COLOURS[verdict], bold=True)
        print_paragraphs(*assessment.summary, assessment.reason and f"Why: {assessment.reason}")


def print_paragraphs(*paragraphs: str | None, err: bool = False) -> None:
    for paragraph in filter(None, paragraphs):
        typer.echo(textwrap.fill(paragraph, 100, initial_indent="  ", subsequent_indent="  "), err=err)


def print_variations(assessment: Assessment) -> None:
    if assessment.variations:
        typer.echo("Under other conditions:")
        print_paragraphs(*_variations(assessment))
    print_dependences(assessment.dependences)


def print_dependences(dependences: tuple[str, ...], err: bool = False) -> None:
    if dependences:
        typer.secho("On real robots:", fg="yellow", bold=True, err=err)
        print_paragraphs(*dependences, err=err)


def _variations(assessment: Assessment) -> Iterator[str]:
    for variation in assessment.variations:
        parts = [f"{variation.match.verdict}, {variation.match.distance_cm:.0f} cm"] if variation.match else []
        if variation.objective is not None:
            parts.append(f"objective {variation.objective:g}")
        yield f"{variation.name}: {', '.join(parts)}"
