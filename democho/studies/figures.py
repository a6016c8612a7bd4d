"""A study's figures. Names are users' text, so they are drawn under `PLAIN_TEXT`."""

import math
import textwrap
from collections import defaultdict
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
from democho.studies.records import MODELS, Measure
from democho.studies.results import Results

PLAIN_TEXT = {"text.parse_math": False, "axes.titlesize": 11, "axes.labelsize": 9}
MODEL_NAMES = dict(zip(MODELS, ("design model", "pseudo-reality"), strict=True))
FEWEST_FOR_NOTCHES = 5
MOST_BLOCKS = 32  # of weights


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
            yield f"weights-{slug(task.name)}", weights(results, task)


def measure_label(task: Task, measure: Measure) -> str:
    if measure == "distance":
        return "cm from the sketch (less is better)"
    objective = None if task.hooks.objective else task.mission.objective
    name = objective.kind.replace("-", " ").replace("time in", "robot-ticks in") if objective else "own objective"
    return f"{name} (more is better)"


def _colour(results: Results, method: str) -> str:
    return palette.state_colour(results.study.methods.index(method))


def _panels(tasks: dict[Task, Measure], inches: float) -> tuple[Figure, Iterator[tuple[Task, Axes]]]:
    """One for each mission."""
    rows = math.ceil(len(tasks) / max(1, int(12 // inches)))
    columns = math.ceil(len(tasks) / rows)
    figure = Figure(figsize=(max(inches * columns, 5.5), 3.3 * rows + 0.4), layout="constrained")
    panels = [plain(figure.add_subplot(rows, columns, k + 1)) for k in range(len(tasks))]
    for task, axes in zip(tasks, panels, strict=True):
        axes.set(title=textwrap.fill(task.name, 28), ylabel=measure_label(task, tasks[task]))
    return figure, zip(tasks, panels, strict=True)


def _legend(figure: Figure, entries: dict[str, Artist]) -> None:
    labels = [textwrap.fill(f" {label}", 30) for label in entries]  # matplotlib hides those that start with _
    columns = max(1, int(figure.get_figwidth() // 2))
    figure.legend(entries.values(), labels, loc="outside lower center", ncols=columns, frameon=False, fontsize=9)


def _box_style(colour: str, model: str) -> dict:
    return {"facecolor": to_rgba(colour, 0.45 if model == MODELS[0] else 0), "edgecolor": colour}


def boxplots(results: Results, measures: dict[Task, Measure]) -> Figure:
    methods = results.study.methods
    figure, panels = _panels(measures, max(2.7, 1 + 0.85 * len(methods)))
    for task, axes in panels:
        for place, method in enumerate(methods):
            for offset, model in zip((-0.2, 0.2), MODELS, strict=True):
                values = results.values(task, method, model, measures[task])
                _box(axes, place + offset, values, _colour(results, method), model)
        axes.set_xticks(range(len(methods)), [textwrap.fill(method, 11) for method in methods])
        axes.set_xlim(-0.55, len(methods) - 0.45)
    _legend(figure, {MODEL_NAMES[model]: Patch(**_box_style(palette.MUTED, model)) for model in MODELS})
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
            axes.errorbar(rank, place, xerr=ranking.half_width, fmt="o", capsize=4, color=_colour(results, method))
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
    _legend(figure, entries)
    return figure


def _curve(axes: Axes, results: Results, task: Task, method: str) -> Line2D:
    """The median and the quartiles over the repeats; a level line for ready-made controllers."""
    curves, colour = [outcome.curve for outcome in results.designs(task, method)], _colour(results, method)
    marks = [mark for mark in curves[0] if all(mark in curve for curve in curves)]
    if not marks:
        return axes.axhline(float(np.median(results.values(task, method, MODELS[0]))), color=colour, linestyle="--")
    low, median, high = np.quantile(
        [[c[mark].of(task.measure) for mark in marks] for c in curves], [0.25, 0.5, 0.75], 0
    )
    axes.fill_between(marks, low, high, color=colour, alpha=0.18, linewidth=0)
    return axes.plot(marks, median, "o-", color=colour, markersize=3)[0]


def weights(results: Results, task: Task) -> Figure:
    """A panel for each landmark, with the mean and the range over each method's repeats."""
    blocks: dict[tuple[float, str], dict[str, list[tuple[float, ...]]]] = defaultdict(lambda: defaultdict(list))
    for method in results.study.methods:
        for block in (block for outcome in results.designs(task, method) for block in outcome.weights):
            blocks[block.time, block.landmark][method].append(block.weights)
    strongest = sorted(blocks, key=lambda key: -max(np.abs(rows).sum(1).mean() for rows in blocks[key].values()))
    shown = sorted((key for key in blocks if key in strongest[:MOST_BLOCKS]), key=lambda key: key[0])
    rows, timed = math.ceil(len(shown) / 7), len({time for time, _ in blocks}) > 1
    columns = math.ceil(len(shown) / rows)
    figure = Figure(figsize=(10, 1.75 * rows + 0.7), layout="constrained")
    panels = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    entries: dict[str, Artist] = {}
    for (time, landmark), axes in zip(shown, panels, strict=False):
        for method, table in blocks[time, landmark].items():
            x, colour = np.linspace(0, 1, len(table[0])), _colour(results, method)
            axes.fill_between(x, np.min(table, 0), np.max(table, 0), color=colour, alpha=0.18, linewidth=0)
            (entries[method],) = axes.plot(x, np.mean(table, 0), ".-", color=colour, markersize=3)
        plain(axes).axhline(0, color=palette.MUTED, linewidth=0.8)
        axes.set_title(textwrap.fill(landmark, 20) + f"\nat {time:g} s" * timed, fontsize=9)
        axes.set_xticks([0.15, 0.85], ["nearest", "farthest"], fontsize=8)
        axes.tick_params(axis="x", length=0)
    for axes in panels[len(shown) :]:
        axes.remove()
    figure.suptitle(task.name, fontsize=11)
    figure.supylabel("weight", fontsize=9)
    _legend(figure, entries)
    return figure
