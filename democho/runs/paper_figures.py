"""`democho.save_figures`: a design's figures as vector files. No design draws them unasked."""

from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure

from democho.assessment import Judge
from democho.controller import Controller
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.files import slug
from democho.core.outputs import OutputFolder
from democho.figures.charts import figure_files, plain_text
from democho.figures.columns import COLUMN_INCHES, OTHER_RUNS, positions_figure, shares_figure
from democho.figures.diagram import diagram
from democho.figures.fonts import fonts_for
from democho.figures.svg import svg_figure
from democho.mission import Demonstration, Mission
from democho.objective.wording import word_objective
from democho.runs.api import load_design
from democho.runs.design import Design
from democho.runs.folder import Run
from democho.runs.report.charts import weight_charts
from democho.runs.result import Result

FOLDER = "figures"
WISHES = {"near": "near: ", "away": "away from: "}


@checked
def save_figures(run: Design | str | Path, out: str | Path | None = None) -> list[Path]:
    """Write the state diagram, the objective and the final positions as PDF and SVG, each one column wide.

    `run` is a design or its folder. `out` is a folder too, by default `figures` inside the run's.
    """
    found = run if isinstance(run, Design) else load_design(Path(run))
    if not (place := out or (found.folder and found.folder / FOLDER)):
        raise InputError('This design has no folder. Name one for its figures, as in save_figures(design, "figures").')
    folder, files = OutputFolder(Path(place)), dict[str, bytes]()
    with plain_text(fonts_for(str(shares := _shares(found.result))).families):
        for name, figure in _figures(_drawn_missions(found), found.controller, shares):
            files |= figure_files(figure, name, "svg")
    return folder.write_all(files)


def _drawn_missions(found: Design) -> tuple[Mission, ...]:
    """Without a sketch that the objective only implies. A design that has no folder keeps only its first."""
    if found.folder:
        return Run.open(found.folder).plan.missions
    return (found.mission.replace(demonstrations=()) if found.result.implied_sketch else found.mission,)


def _figures(
    missions: tuple[Mission, ...], controller: Controller, shares: dict[str, list[tuple[str, float]]]
) -> Iterator[tuple[str, Figure]]:
    first, *others = missions
    yield "controller", svg_figure(diagram(controller, dark=not first.lights_on, with_key=False), COLUMN_INCHES)
    if shares:
        yield "objective", shares_figure(shares, "Share of the weight (%)")
    yield "positions", _positions(first, controller)
    for mission in others:
        yield f"positions-{slug(mission.name)}", _positions(mission, controller)


def _shares(result: Result) -> dict[str, list[tuple[str, float]]]:
    """By goal, each term's share of the weight. The published method has landmarks in place of terms."""
    shares: dict[str, list[tuple[str, float]]] = {}
    for number, goal in enumerate(word_objective(result.objective) if result.objective else (), 1):
        heading = f"{goal.heading} ({number})" if goal.heading in shares else goal.heading
        shares[heading] = [(term.text, term.share) for term in goal.terms]
    for chart in weight_charts([block for block in result.weights if block.kind == "ranks"]):
        shares.setdefault(f"At {chart.time:g} s", []).append((WISHES.get(chart.wish, "") + chart.landmark, chart.share))
    return shares


def _positions(mission: Mission, controller: Controller) -> Figure:
    """The first of the fresh runs that the verdict rests on, and not the best."""
    judge = Judge(mission)
    runs = judge.fresh_runs(controller, min(judge.runs, 1 + OTHER_RUNS)).snapshots.swapaxes(0, 1)
    drawn: list[tuple[float, Demonstration | None]] = [(stage.time, stage.wanted[0]) for stage in judge.sketch.stages]
    stages = zip(drawn or [(mission.seconds, None)], runs, strict=True)
    return positions_figure(mission, [(*stage, positions) for stage, positions in stages])
