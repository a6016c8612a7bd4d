"""A design in the terminal: its progress, then how well it did."""

import shlex
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bar

from democho.cli.verdict import print_paragraphs, print_variations, print_verdict
from democho.core.errors import InputError
from democho.methods.cues import advise
from democho.methods.preparation import prepare
from democho.methods.records import Progress, Settings
from democho.mission import Mission
from democho.objective.sketch import Sketch
from democho.runs import Run

LOG_LINES = 5
WITHOUT_CUES = "without-cues"


def begin(out: Path | None, mission: Mission, settings: Settings, *, suggest_cues: bool) -> Run:
    """Make the run folder, and say beforehand if the sketch is out of the robots' reach."""
    sketch = Sketch(mission)
    advice = advise(mission, sketch)
    if not (advice and advice.changes and suggest_cues):
        run = Run.create(out, mission, settings)
        run.sketch = sketch
        if advice:
            typer.echo("This sketch is probably out of the robots' reach.", err=True)
            offer = "With --suggest-cues, democho would propose:" if advice.changes else None
            print_paragraphs(advice.message, offer, *advice.changes, err=True)
        elif suggest_cues:
            typer.echo("Robots can already sense what was drawn, so the arena stays as it is.")
        return run
    run = Run.create(out, advice.mission, settings)
    Run.create(run.folder / WITHOUT_CUES, mission, settings)
    typer.echo(f"Cues, written to {run.folder / 'mission.toml'}:")
    print_paragraphs(advice.message, *advice.changes)
    return run


def finish(run: Run, threads: int | None) -> None:
    """Design, with progress on standard error, and print how well it did."""
    bare = Run.open(run.folder / WITHOUT_CUES) if (run.folder / WITHOUT_CUES).is_dir() else None
    resume = f"democho design --resume {shlex.quote(str(run.folder))}"
    try:
        for each in filter(None, (run, bare)):
            _follow(each, threads)
    except KeyboardInterrupt:
        kept = f" The best controller so far is {run.folder / best.file_name}." if (best := run.controller) else ""
        typer.echo(f"Stopped.{kept} To continue: {resume}", err=True)
        raise typer.Exit(130) from None
    except OSError as error:
        raise InputError(f"Cannot write to {run.folder}: {error.strerror}. Put that right, then: {resume}") from None
    _print_result(run)
    if bare and bare.result:
        typer.echo(f"Without the cues: {bare.result.verdict} ({bare.folder / 'report.html'})")
        print_paragraphs(*bare.result.assessment.summary)


def _follow(run: Run, threads: int | None) -> None:
    if run.finished:
        typer.echo(f"{run.folder} is already finished.", err=True)
        return
    settings = run.settings
    typer.echo(f"Designing in {run.folder}: {settings.budget:,} episodes, seed {settings.seed}.", err=True)
    prepare(settings.device, run.mission.robots)
    (_draw_bar if sys.stderr.isatty() else _log)(run.design(threads=threads), settings.budget)


def _draw_bar(steps: Iterator[Progress], budget: int) -> None:
    columns = (
        TextColumn("{task.description:22}"),
        BarColumn(),
        MofNCompleteColumn(),
        "episodes,",
        TimeRemainingColumn(),
        "left",
    )
    with Bar(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5) as bar:
        task = bar.add_task("Starting", total=budget)
        for progress in steps:
            bar.update(task, completed=progress.episodes, description=progress.stage)


def _log(steps: Iterator[Progress], budget: int) -> None:
    began, lines = time.monotonic(), 0
    for progress in steps:
        done = progress.episodes / budget
        if done > (lines + 0.25) / LOG_LINES:
            lines = int(done * LOG_LINES + 0.75)
            left = (time.monotonic() - began) * (1 - done) / done
            typer.echo(f"{progress.stage}: {done:.0%}, about {left:.0f} s left", err=True)


def _print_result(run: Run) -> None:
    result = run.result
    assert result
    assessment = result.assessment
    print_verdict(assessment)
    if assessment.needs_cues and not (run.folder / WITHOUT_CUES).is_dir():
        print_paragraphs("`democho design --suggest-cues` adds them.")
    if run.mission.objective and not run.settings.hooks:
        typer.echo(f"Objective ({run.mission.objective.kind}): {assessment.objective:g}")
    print_variations(assessment)
    typer.echo("Controller:")
    print_paragraphs(*result.description)
    if result.front:
        count = len(result.front.members)
        typer.echo(
            f"Trade-offs: {count} controller{'s' * (count > 1)} to pick from in {run.folder / 'front' / 'front.png'}"
        )
    typer.echo(f"Report: {run.folder / 'report.html'}")
    if result.controller:
        typer.echo("Beside it are controller.fsm, argos/ for ARGoS, and robots/ for e-pucks.")
    else:
        typer.echo("Beside it are policy.json, and argos/ for ARGoS. Physical e-pucks cannot run a learned policy.")
