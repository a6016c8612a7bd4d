"""A study's figures. Names are users' text, so they are drawn under `plain_text`."""

import math
import textwrap
from collections.abc import Iterator

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, MaxNLocator

from democho.core.files import slug
from democho.figures import palette
from democho.figures.charts import plain
from democho.studies.plan import Task
from democho.studies.records import MODEL_NAMES, MODELS, Measure
from democho.studies.results import Results
from democho.studies.style import add_legend, method_colour
from democho.studies.weights_figure import weights_figure

FEWEST_FOR_NOTCHES = 5  # fewer designs say too little about their quartiles


def figures(results: Results) -> Iterator[tuple[str, Figure]]:
    """Each with its file's name. Those for which there is nothing to draw are left out."""
    for name, measures in results.views.items():
        yield name, boxplots(results, measures)
    if results.rankings:
        yield "ranks", ranks(results)
    if any(outcome.curve for outcome in results.outcomes.values()):
        yield "budget", budget(results)
    for task in results.study.tasks:
        if any(o.weights for method in results.study.methods for o in results.designs(task, method)):
            yield f"weights-{slug(task.name)}", weights_figure(results, task)


def _panels(tasks: dict[Task, Measure], inches: float) -> tuple[Figure, Iterator[tuple[Task, Axes]]]:
    """One for each mission."""
    rows = math.ceil(len(tasks) / max(1, int(12 // inches)))
    columns = math.ceil(len(tasks) / rows)
    figure = Figure(figsize=(max(inches * columns, 5.5), 3.3 * rows + 0.4), layout="constrained")
    panels = [plain(figure.add_subplot(rows, columns, k + 1)) for k in range(len(tasks))]
    for task, axes in zip(tasks, panels, strict=True):
        axes.set(title=textwrap.fill(task.name, 28), ylabel=task.label(tasks[task]))
    return figure, zip(tasks, panels, strict=True)


def _box_style(colour: str, model: str) -> dict:
    return {"facecolor": to_rgba(colour, 0.45 if model == MODELS[0] else 0), "edgecolor": colour}


def boxplots(results: Results, measures: dict[Task, Measure]) -> Figure:
    methods = results.study.methods
    figure, panels = _panels(measures, max(2.7, 1 + 0.85 * len(methods)))
    for task, axes in panels:
        for place, method in enumerate(methods):
            for offset, model in zip((-0.2, 0.2), MODELS, strict=True):
                values = results.values(task, method, model, measures[task])
                _box(axes, place + offset, values, method_colour(results, method), model)
        axes.set_xticks(range(len(methods)), [textwrap.fill(method, 11) for method in methods])
        axes.set_xlim(-0.55, len(methods) - 0.45)
    add_legend(figure, {MODEL_NAMES[model]: Patch(**_box_style(palette.MUTED, model)) for model in MODELS})
    return figure


def _box(axes: Axes, place: float, values: np.ndarray, colour: str, model: str) -> None:
    if not len(values):
        return
    axes.boxplot(
        values,
        positions=[place],
        widths=0.32,
        notch=len(values) >= FEWEST_FOR_NOTCHES,
        patch_artist=True,
        showfliers=False,
        manage_ticks=False,
        boxprops=_box_style(colour, model),
        medianprops={"color": palette.INK, "linewidth": 1.5},
        whiskerprops={"color": colour},
        capprops={"color": colour},
    )
    across = np.linspace(-0.07, 0.07, len(values) + 2)[1:-1]
    axes.scatter(
        place + across,
        values,
        9,
        colour if model == MODELS[0] else "white",
        edgecolors=colour,
        linewidths=0.7,
        zorder=3,
    )


def ranks(results: Results) -> Figure:
    methods = results.ranked_methods
    figure = Figure(figsize=(9, 1.2 + 0.42 * len(methods)), layout="constrained")
    for axes, (model, ranking) in zip(figure.subplots(1, 2, sharey=True), results.rankings.items(), strict=True):
        for place, (method, rank) in enumerate(zip(methods, ranking.mean_ranks, strict=True)):
            axes.errorbar(
                rank, place, xerr=ranking.half_width, fmt="o", capsize=4, color=method_colour(results, method)
            )
        plain(axes).set(title=MODEL_NAMES[model], xlabel="mean rank (1 is best)", ylim=(len(methods) - 0.5, -0.5))
        axes.set_yticks(range(len(methods)), [textwrap.fill(method, 40) for method in methods])
        axes.set_xticks(range(1, len(methods) + 1))
        axes.update_datalim([(1, 0), (len(methods), 0)])
        axes.autoscale_view(scaley=False)
    return figure


def budget(results: Results) -> Figure:
    figure, panels = _panels(results.views["boxplots"], 3)
    entries: dict[str, Artist] = {}
    for task, axes in panels:
        for method in results.study.methods:
            if results.designs(task, method):
                entries[method] = _curve(axes, results, task, method)
        axes.set(xlabel="episodes", xlim=(0, None))
        axes.xaxis.set(major_formatter=EngFormatter(sep=""), major_locator=MaxNLocator(5))
    add_legend(figure, entries)
    return figure


def _curve(axes: Axes, results: Results, task: Task, method: str) -> Line2D:
    """The median and the quartiles over the repeats; a level line for ready-made controllers."""
    curves, colour = [outcome.curve for outcome in results.designs(task, method)], method_colour(results, method)
    marks = [mark for mark in curves[0] if all(mark in curve for curve in curves)]
    if not marks:
        return axes.axhline(float(np.median(results.values(task, method, MODELS[0]))), color=colour, linestyle="--")
    low, median, high = np.quantile(
        [[c[mark].of(task.measure) for mark in marks] for c in curves], [0.25, 0.5, 0.75], 0
    )
    axes.fill_between(marks, low, high, color=colour, alpha=0.18, linewidth=0)
    return axes.plot(marks, median, "o-", color=colour, markersize=3)[0]
