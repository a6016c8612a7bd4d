"""Figures of a design that are as wide as a column of a paper."""

import textwrap
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure
from numpy.typing import NDArray

from democho.figures import palette
from democho.figures.arena import draw_arena
from democho.figures.swarms import draw_paint, draw_robots, height_over_width
from democho.mission import Demonstration, Mission
from democho.mission.paint import marks_of

COLUMN_INCHES = 3.4  # IEEE's columns are 3.5 inches wide, and those of most other journals about 3.3
FONT = 7.5  # points
LINE_INCHES = 0.135  # of text in that font
LETTERS = 30  # on a line of a bar's label
OTHER_RUNS, OTHER_COLOUR = 31, "#7fb0f7"  # more would hide the floor


def shares_figure(groups: Mapping[str, Sequence[tuple[str, float]]], label: str) -> Figure:
    """Under each heading, a bar for each named share. `label` names the axis."""
    labels = [[textwrap.fill(name, LETTERS) for name, _ in bars] for bars in groups.values()]
    headings = [textwrap.fill(heading, 2 * LETTERS - 4) for heading in groups]
    heights = [len(own) * (1.5 + max(name.count("\n") for name in own)) * LINE_INCHES for own in labels]
    text = LINE_INCHES * (3 + sum(heading.count("\n") + 2 for heading in headings))
    figure = Figure(figsize=(COLUMN_INCHES, sum(heights) + text), layout="constrained")
    panels = figure.subplots(len(groups), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, heading, names, bars in zip(panels, headings, labels, groups.values(), strict=True):
        drawn = axes.barh(range(len(bars)), [100 * share for _, share in bars], 0.6, color=palette.ROBOT)
        axes.bar_label(drawn, fmt="%.0f", padding=2, fontsize=FONT)
        axes.set_yticks(range(len(bars)), names)
        axes.set(xlim=(0, 112), xticks=range(0, 101, 25), ylim=(len(bars) - 0.5, -0.5))
        axes.tick_params(labelsize=FONT, left=False)
        axes.spines[["top", "right"]].set_visible(False)
        at_the_left = ("figure fraction", "axes fraction")
        axes.annotate(heading, (0.01, 1), (0, 3), at_the_left, "offset points", va="bottom", size=FONT, weight="bold")
    panels[-1].set_xlabel(label, fontsize=FONT)
    return figure


def positions_figure(mission: Mission, stages: Sequence[tuple[float, Demonstration | None, NDArray]]) -> Figure:
    """A row for each time: what was drawn, and the runs (runs, robots, 2). The first is solid, and the others faint."""
    columns = 1 + any(drawn for _, drawn, _ in stages)
    height = COLUMN_INCHES / columns * height_over_width(mission) + 2 * LINE_INCHES
    figure = Figure(figsize=(COLUMN_INCHES, height * len(stages)), layout="constrained")
    for row, (time, drawn, runs) in zip(figure.subplots(len(stages), columns, squeeze=False), stages, strict=True):
        for axes in row:
            draw_arena(axes, mission, starts=False, scale=1 / columns)
        if drawn:
            draw_paint(row[0], drawn, mission)
            draw_robots(row[0], marks_of(drawn, mission), colour=palette.MARK).set_linewidth(0.25)
            row[0].set_title(f"Demonstration for {time:g} s", fontsize=FONT)
        draw_robots(row[-1], runs[1 : 1 + OTHER_RUNS], colour=OTHER_COLOUR)
        draw_robots(row[-1], runs[0]).set_linewidth(0.25)
        row[-1].set_title(f"Robots at {time:g} s", fontsize=FONT)
    return figure
