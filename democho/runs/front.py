"""A front's folder: a plot to pick from, a table, and a file for each controller."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from democho.controller import StateMachine
from democho.core.outputs import OutputFolder
from democho.figures import palette
from democho.figures.charts import figure_files, plain
from democho.methods.fronts.criteria import SIZE
from democho.methods.records import Front

LABEL_POINTS = 13  # of room around a number
SIZES = LinearSegmentedColormap.from_list("sizes", [palette.STATES[1], palette.STATES[3], palette.INK])


def write_front(front: Front, folder: Path) -> None:
    """Member n is n.fsm, and is numbered so in the plot."""
    files: dict[str, str | bytes] = {}
    lines = [",".join(["file", *front.axes])]
    for number, member in enumerate(front.members, 1):
        files[name := f"{number}.fsm"] = member.controller + "\n"
        lines.append(",".join([name, *(f"{value:g}" for value in member.values)]))
    files |= {"front.csv": "\n".join(lines) + "\n", **figure_files(plot(front), "front")}
    OutputFolder(folder).replace_all(files, ["[0-9]*.fsm"])  # a design that was stopped may have had more members


def plot(front: Front) -> Figure:
    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = plain(figure.add_subplot())
    values = np.array([member.values for member in front.members])
    (_scatter if len(front.axes) == 2 or front.axes[-1] == SIZE else _profiles)(axes, front, values)
    axes.set_title("Less is better. Number n is the file n.fsm.", loc="left")
    figure.legend(loc="outside lower right", frameon=False)
    return figure


def _scatter(axes: Axes, front: Front, values: np.ndarray) -> None:
    x, y = values.T[:2]
    if len(front.axes) == 2:
        axes.step(x, y, where="post", color=palette.ROBOT, linewidth=1, alpha=0.5)
        axes.scatter(x, y, 40, palette.ROBOT, zorder=2)
    else:
        dots = axes.scatter(x, y, 50, values[:, 2], cmap=SIZES, zorder=2)
        dots.set_clim(values[:, 2].min() - 0.5, values[:, 2].max() + 0.5)
        axes.figure.colorbar(dots, label=SIZE, ticks=MaxNLocator(integer=True))
    axes.plot(
        *front.kept.values[:2], "o", color=palette.MARK, markersize=12, fillstyle="none", label=StateMachine.file_name
    )
    for axis, along in ("x", x), ("y", y):
        if 0 < 3 * along.min() < along.max():  # the corner of the front is what matters
            axes.set(**{f"{axis}scale": "log"})
            getattr(axes, f"{axis}axis").set(
                major_locator=LogLocator(subs=(1, 1.5, 2, 3, 5, 7)), major_formatter="{x:g}"
            )
    axes.minorticks_off()
    axes.set(xlabel=front.axes[0], ylabel=front.axes[1])
    axes.margins(0.1)
    _number(axes, values[:, :2])


def _profiles(axes: Axes, front: Front, values: np.ndarray) -> None:
    for index, row in enumerate(values):
        axes.plot(row, "o-", linewidth=1, markersize=4, color=palette.state_colour(index))
    axes.plot(front.kept.values, "--", color=palette.INK, label=StateMachine.file_name)
    axes.set_xticks(range(len(front.axes)), [name.split(" at ")[-1] for name in front.axes])
    axes.set(ylabel="cm from the sketch")
    axes.margins(0.1)
    _number(axes, np.column_stack([np.zeros(len(values)), values[:, 0]]))
    for number, line in zip(axes.texts, axes.lines, strict=False):
        number.set_color(line.get_color())


def _number(axes: Axes, places: np.ndarray) -> None:
    """Each number goes to the nearest free spot, with a line to its dot."""
    axes.autoscale_view()
    dots = [complex(*dot) for dot in axes.transData.transform(places) * 72 / axes.figure.dpi]
    offsets = [radius * np.exp(1j * np.pi * turn / 6) for radius in range(14, 200, 9) for turn in range(1, 13)]
    taken = list(dots)
    for number, (place, dot) in enumerate(zip(places, dots, strict=True), 1):
        offset = next(o for o in offsets if np.abs(np.array(taken) - dot - o).min() > LABEL_POINTS)
        taken.append(dot + offset)
        line = {"arrowstyle": "-", "color": palette.MUTED, "linewidth": 0.6, "shrinkA": 0}
        spot = offset.real, offset.imag
        axes.annotate(str(number), place, spot, textcoords="offset points", ha="center", va="center", arrowprops=line)
