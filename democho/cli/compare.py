"""`democho compare`."""

import logging
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import democho
from democho.cli.options import Device, Profile, Threads
from democho.core.errors import InputError

if TYPE_CHECKING:
    from democho.studies.api import Step
    from democho.studies.plan import Task
    from democho.studies.records import Measure
    from democho.studies.results import Results

TO_RESUME = "Finished designs are kept, and the same command continues."


def compare(
    study: Annotated[str, Argument(metavar="STUDY", help="A .toml file, or a shipped study: quick or demo-cho.")],
    out: Annotated[Path, Option(metavar="DIR", help="A new folder, or that of a study to continue or extend.")],
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    repeats: Annotated[int | None, Option(metavar="N", help="In place of the study's own.")] = None,
    budget: Annotated[int | None, Option(metavar="EPISODES", help="In place of the study's own.")] = None,
    measure: Annotated[
        str | None, Option(metavar="objective|distance", help="What is ranked and tested, in place of the study's own.")
    ] = None,
    profile: Profile = None,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Compare methods over missions and repeated designs."""
    if scheduler:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for what is reported here in a sentence
    began = time.monotonic()
    try:
        results = democho.compare(
            study,
            out,
            scheduler=scheduler,
            threads=threads,
            repeats=repeats,
            budget=budget,
            measure=measure,
            profile=profile,
            device=device,
            progress=False,
            on_progress=lambda step: _log(step, began, scheduler),
        )
    except KeyboardInterrupt:
        typer.echo(f"Stopped. {TO_RESUME}", err=True)
        raise typer.Exit(130) from None
    if not results.outcomes:
        raise InputError("Every design failed, for the reasons above.")
    _print_results(results)
    typer.echo(f"Report: {out / 'report.html'}")
    typer.echo("Beside it are results.csv and the other tables, figures/ and controllers/.")


def _log(step: "Step", began: float, scheduler: str | None) -> None:
    from democho.mission.summary import printable

    if step.job is None:
        where = f" on the workers of {scheduler}" if scheduler else ""
        typer.echo(f"{step.to_do} to run{where}, {step.kept} already done.", err=True)
        return
    left = (time.monotonic() - began) * (step.to_do - step.done) / step.done
    eta = f"about {left / 60:.0f} min left" if left > 120 else f"about {left:.0f} s left"
    state = f"FAILED: {step.failure}" if step.failure else eta if left else "writing the report"
    typer.echo(printable(f"{step.done}/{step.to_do} {step.job}: {state}"), err=True)


def _print_results(results: "Results") -> None:
    from democho.cli.verdict import print_paragraphs
    from democho.mission.summary import printable
    from democho.studies.findings import findings

    for task in results.study.tasks:
        for measure in task.measures:
            for line in _medians(results, task, measure):
                typer.echo(printable(line))
            if measure == task.measure:
                print_paragraphs(*map(printable, findings(results, task)))
            typer.echo()
    print_paragraphs(*map(printable, results.warnings))


def _medians(results: "Results", task: "Task", measure: "Measure") -> Iterator[str]:
    from democho.studies.records import MODEL_NAMES

    width = max(map(len, results.study.methods))
    yield f"{task.name}: median {task.label(measure)}{', not tested' * (measure != task.measure)}"
    yield f"  {'':{width}}" + "".join(f"{name:>16}" for name in MODEL_NAMES.values())
    for method in results.study.methods:
        samples = [results.values(task, method, model, measure) for model in MODEL_NAMES]
        yield f"  {method:{width}}" + "".join(f"{median(s):16,.5g}" if len(s) else f"{'failed':>16}" for s in samples)
