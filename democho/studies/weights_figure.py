"""The learned weights of one mission: the mean and the range over each method's repeats."""

import math
import textwrap
from collections import defaultdict

import numpy as np
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D

from democho.figures import palette
from democho.figures.charts import plain
from democho.studies.plan import Task
from democho.studies.results import Results
from democho.studies.style import add_legend, method_colour

MOST_LANDMARKS = 32  # of each kind of weight; more would not fit a page
PANELS_ACROSS = 7  # each is then wide enough for a landmark's name
ByMethod = dict[str, list[tuple[float, ...]]]  # the weights of each repeat
ByLandmark = dict[str, ByMethod]


def weights_figure(results: Results, task: Task) -> Figure:
    """Weights on gaps and weights on ranks mean different things, so each kind has its own part."""
    colours = {method: method_colour(results, method) for method in results.study.methods}
    gaps, ranks = (_strongest(results, task, kind) for kind in ("gaps", "ranks"))
    lines = sum(map(len, gaps.values()))
    inches = [(_draw_gaps, gaps, 0.9 + 0.14 * len(gaps) + 0.08 * lines), (_draw_ranks, ranks, 1.75 * _rows(ranks))]
    parts = [part for part in inches if part[1]]
    heights = [height for _, _, height in parts]
    figure = Figure(figsize=(10, sum(heights) + 0.7), layout="constrained")
    rooms = figure.subfigures(len(parts), height_ratios=heights, squeeze=False).ravel()
    for (draw, landmarks, _), room in zip(parts, rooms, strict=True):
        draw(room, landmarks, colours)
    figure.suptitle(task.name, fontsize=11)
    drawn = dict.fromkeys(method for by_method in (*gaps.values(), *ranks.values()) for method in by_method)
    add_legend(figure, {method: Line2D([], [], color=colours[method], marker=".") for method in drawn})
    return figure


def _strongest(results: Results, task: Task, kind: str) -> ByLandmark:
    """By the landmark's title, in order of time."""
    found: dict[tuple[float, str], ByMethod] = defaultdict(lambda: defaultdict(list))
    for method in results.study.methods:
        for outcome in results.designs(task, method):
            for block in outcome.weights:
                if block.kind == kind:
                    found[block.time, block.landmark][method].append(block.weights)
    strongest = sorted(found, key=lambda key: -max(np.abs(rows).sum(1).mean() for rows in found[key].values()))
    shown = sorted((key for key in found if key in strongest[:MOST_LANDMARKS]), key=lambda key: key[0])
    timed = len({time for time, _ in found}) > 1
    return {landmark + f" at {time:g} s" * timed: found[time, landmark] for time, landmark in shown}


def _draw_gaps(room: SubFigure, landmarks: ByLandmark, colours: dict[str, str]) -> None:
    titles = "cost of falling short of the target", "cost of going over the target"
    panels = room.subplots(1, 2, sharex=True, sharey=True)
    for side, axes in enumerate(panels):
        for row, by_method in enumerate(landmarks.values()):
            places = row + np.linspace(-0.4, 0.4, len(by_method) + 2)[1:-1]
            for y, (method, table) in zip(places, by_method.items(), strict=True):
                costs = np.array(table)[:, side]
                axes.hlines(y, costs.min(), costs.max(), colours[method], linewidth=3, alpha=0.3)
                axes.plot(costs.mean(), y, "o", color=colours[method], markersize=4)
        plain(axes).set(xlabel=titles[side], ylim=(len(landmarks) - 0.5, -0.5))
        axes.axvline(0, color=palette.MUTED, linewidth=0.8)
    panels[0].set_yticks(range(len(landmarks)), [textwrap.shorten(name, 60, placeholder="…") for name in landmarks])


def _rows(landmarks: ByLandmark) -> int:
    return math.ceil(len(landmarks) / PANELS_ACROSS)


def _draw_ranks(room: SubFigure, landmarks: ByLandmark, colours: dict[str, str]) -> None:
    rows = _rows(landmarks)
    panels = room.subplots(rows, math.ceil(len(landmarks) / rows), sharey=True, squeeze=False).ravel()
    for (landmark, by_method), axes in zip(landmarks.items(), panels, strict=False):
        for method, table in by_method.items():
            x = np.linspace(0, 1, len(table[0]))
            axes.fill_between(x, np.min(table, 0), np.max(table, 0), color=colours[method], alpha=0.18, linewidth=0)
            axes.plot(x, np.mean(table, 0), ".-", color=colours[method], markersize=3)
        plain(axes).axhline(0, color=palette.MUTED, linewidth=0.8)
        axes.set_title(textwrap.fill(landmark, 20), fontsize=9)
        axes.set_xticks([0.15, 0.85], ["nearest", "farthest"], fontsize=8)
        axes.tick_params(axis="x", length=0)
    for axes in panels[len(landmarks) :]:
        axes.remove()
    room.supylabel("worth of being near", fontsize=9)
