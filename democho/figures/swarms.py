"""Robots in an arena."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from democho.figures import palette
from democho.figures.arena import draw_arena, draw_shape
from democho.mission import Demonstration, Mission
from democho.mission.paint import marks_of, painted_parts
from democho.mission.summary import describe
from democho.mission.view import view_bounds
from democho_sim import ROBOT_RADIUS

PANEL_INCHES = 3.4
TITLE_INCHES = 0.4
MOST_PANELS = 12  # four rows, which fit a page


def draw_robots(axes: Axes, positions: ArrayLike, *, colour: str | Sequence[str] = palette.ROBOT) -> EllipseCollection:
    """Draw robots to scale. `positions` is (robots, 2), or (runs, robots, 2) for runs laid faintly over each other."""
    points = np.asarray(positions, dtype=float)
    runs = math.prod(points.shape[:-2])
    discs = EllipseCollection(
        2 * ROBOT_RADIUS,
        2 * ROBOT_RADIUS,
        0,
        units="xy",
        offsets=points.reshape(-1, 2),
        offset_transform=axes.transData,
        facecolors=colour,
        edgecolors="white",
        linewidths=0.5 if runs == 1 else 0,
        alpha=max(runs, 1) ** -0.4,  # fainter with more runs, but so that one robot alone still shows
        zorder=3,
    )
    axes.add_collection(discs, autolim=False)
    return discs


def draw_swarms(
    mission: Mission, panels: Mapping[str, ArrayLike], *, colours: Mapping[str, str] | None = None, columns: int = 3
) -> Figure:
    """One titled arena for each panel, with its robots as for `draw_robots`. `colours` are by title."""
    figure, arenas = _arenas(mission, list(panels), columns)
    for axes, (title, positions) in zip(arenas, panels.items(), strict=False):
        draw_robots(axes, positions, colour=(colours or {}).get(title, palette.ROBOT))
    return figure


def draw_demonstrations(mission: Mission, most: int = MOST_PANELS) -> Figure:
    """The first demonstrations, each with its paint and its marks."""
    shown, count = mission.demonstrations[:most], len(mission.demonstrations)
    titles = [f"{number} of {count}: {describe(one, mission)}" for number, one in enumerate(shown, 1)]
    figure, arenas = _arenas(mission, titles, 3)
    for axes, one in zip(arenas, shown, strict=False):
        colour = palette.MUTED if one.avoid else palette.MARK
        draw_paint(axes, one, mission, colour)
        draw_robots(axes, marks_of(one, mission), colour=colour)
        if one.avoid:
            label = {"facecolor": palette.INK, "linewidth": 0}
            axes.text(0.5, 0.97, "Not like this", transform=axes.transAxes, ha="center", color="white", bbox=label)
    return figure


def draw_paint(axes: Axes, demonstration: Demonstration, mission: Mission, colour: str = palette.MARK) -> None:
    for part in painted_parts(demonstration, mission):
        draw_shape(axes, part.region, facecolor=colour, alpha=0.35, linewidth=0, zorder=1.5)


def height_over_width(mission: Mission) -> float:
    """Of a panel for the arena. A very long arena gets margins rather than a panel that no page holds."""
    left, bottom, right, top = view_bounds(mission)
    return float(np.clip((top - bottom) / (right - left), 0.3, 1.5))


def _arenas(mission: Mission, titles: Sequence[str], columns: int) -> tuple[Figure, list[Axes]]:
    """With no titles, one arena."""
    count = max(len(titles), 1)
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    height = PANEL_INCHES * height_over_width(mission) + TITLE_INCHES
    figure = Figure(figsize=(PANEL_INCHES * columns, height * rows), dpi=150, layout="constrained")
    for place, title in enumerate(titles or [""], start=1):
        axes = figure.add_subplot(rows, columns, place)
        draw_arena(axes, mission)
        axes.set_title(title, fontsize=10, color=palette.INK, parse_math=False)
    return figure, figure.axes
