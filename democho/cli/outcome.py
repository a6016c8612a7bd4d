"""A design in the terminal: what is said before it, and its progress."""

import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import typer

from democho.cli.result import print_result
from democho.cli.verdict import print_paragraphs
from democho.core.errors import InputError
from democho.methods.preparation import prepare
from democho.methods.records import Progress
from democho.mission.paint import too_few_robots
from democho.mission.summary import printable
from democho.objective.wording import sentences
from democho.runs import Run
from democho.runs.api import begin, finish, watch
from democho.runs.cues import cues_needed, offer_cues
from democho.runs.folder import check_vacant, resume_command
from democho.runs.plan import Plan
from democho.runs.writing import MISSION

LOG_INTERVAL = 10  # seconds between lines of one stage


def begin_aloud(out: Path | None, plan: Plan, threads: int | None, *, suggest_cues: bool, lamps_only: bool) -> Run:
    """Make the run folder, and say beforehand if the sketch is out of the robots' reach."""
    for shortage in filter(None, map(too_few_robots, plan.missions)):
        print_paragraphs(shortage.message, err=True)
    lack, offer = cues_needed(plan), None
    if lack and suggest_cues:
        check_vacant(out)
        typer.echo("Searching for cues.", err=True)
        offer = offer_cues(plan, threads, floor=not lamps_only)
    run = begin(out, plan, offer.plan if offer else None)
    if offer and offer.plan:
        typer.echo(f"Cues, written to {run.folder / MISSION}:")
        print_paragraphs(offer.message, *offer.plan.cues)
    elif lack:
        typer.echo("This sketch is probably out of the robots' reach.", err=True)
        print_paragraphs(offer.message if offer else f"{lack} With --suggest-cues, democho adds cues.", err=True)
    elif suggest_cues and not any(mission.demonstrations for mission in plan.missions):
        typer.echo("Nothing is drawn here, and cues are made only for a drawing, so the arena stays as it is.")
    elif suggest_cues:
        typer.echo("Robots can already sense what was drawn, so the arena stays as it is.")
    return run


def finish_aloud(run: Run, threads: int | None) -> None:
    """Design, with progress on standard error, and print how well it did."""
    resume = resume_command(run.folder)
    try:
        finish(run, threads, _follow)
    except KeyboardInterrupt:
        kept = f" The best controller so far is {run.folder / best.file_name}." if (best := run.controller) else ""
        typer.echo(f"Stopped.{kept} To continue: {resume}", err=True)
        raise typer.Exit(130) from None
    except OSError as error:
        raise InputError(f"Cannot write to {run.folder}: {error.strerror}. Put that right, then: {resume}") from None
    print_result(run)


def _follow(run: Run, steps: Iterator[Progress]) -> None:
    if run.finished:
        typer.echo(f"{run.folder} is already finished.", err=True)
        return
    settings = run.settings
    typer.echo(f"Designing in {run.folder}: up to {settings.budget:,} episodes, seed {settings.seed}.", err=True)
    prepare(settings.device, run.mission.robots)
    first = next(steps, None)
    if first and first.objective:
        typer.echo("It aims for this:", err=True)
        print_paragraphs(*map(printable, sentences(first.objective)), err=True)
    watch(steps, settings.budget, progress=True, on_progress=progress_logger())


def progress_logger() -> Callable[[Progress], object]:
    """An occasional line, for a log that cannot show the bar."""
    stage, logged = None, time.monotonic()

    def log(progress: Progress) -> None:
        nonlocal stage, logged
        if progress.stage != stage or time.monotonic() - logged > LOG_INTERVAL:
            stage, logged = progress.stage, time.monotonic()
            typer.echo(f"{stage}: {progress.episodes:,} of at most {progress.budget:,} episodes", err=True)

    return id if sys.stderr.isatty() else log
