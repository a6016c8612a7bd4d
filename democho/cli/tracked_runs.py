"""Tracked runs in the terminal."""

from pathlib import Path

import typer

from democho.assessment.tracked import TrackedAssessment, wording
from democho.assessment.tracked.records import RunAssessment
from democho.cli.verdict import print_assessment, print_paragraphs

MOST_PRINTED = 20  # runs


def print_tracked(assessment: TrackedAssessment, report: Path | None) -> None:
    if not assessment.verdict:
        typer.echo("The mission has no demonstrations, so there is no verdict.")
        print_paragraphs(*assessment.summary)
    print_assessment(assessment, None)
    _print_runs(assessment)
    followed = [run for run in assessment.runs if run.seconds]
    if followed and not any(run.simulated for run in assessment.runs):
        typer.echo("Simulated runs to compare with need --controller, and tracks that show where the robots started.")
    if report:
        typer.echo(f"Report: {report}")
    elif followed:
        typer.echo("Add --out report.html to watch the runs.")


def _print_runs(assessment: TrackedAssessment) -> None:
    for run in assessment.runs[:MOST_PRINTED]:
        if run.seconds or run.simulated:
            _print_table(run)
        else:
            figures = "; ".join(f"{line.label}: {line.tracked}" for line in wording.lines_of(run))
            typer.echo(f"{run.name}: {wording.outline_of(run)}{f' ({figures})' if figures else ''}")
        print_paragraphs(*wording.troubles_of(run))
    if (more := len(assessment.runs) - MOST_PRINTED) > 0:
        typer.echo(f"{more:,} more runs are in the report and in --json.")


def _print_table(run: RunAssessment) -> None:
    typer.echo(f"\n{run.name}: {wording.outline_of(run)}")
    heading = [wording.Line("", "tracked", f"95% of {run.simulated.runs} simulated runs")] if run.simulated else []
    for line in heading + wording.lines_of(run):
        remark = typer.style("outside", fg="red") if line.is_outside else ""
        typer.echo(f"  {line.label:<29}{line.tracked:>9}   {line.simulated:<18}{remark}".rstrip())
