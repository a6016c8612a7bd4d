"""What the single-robot lessons share: their traces, and the files that they write."""

import io
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from democho.mission import Mission
from democho.simulation import Replay, Simulator
from democho.simulation.agents import Agents, X, agents_of
from democho_sim import TICKS_PER_SECOND, Array
from democho_sim.compilation import stage

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# A trace has shape (ticks, robots, 6): the pose as x, y, cosine and sine, and then these.
DOING, EVENT = 4, 5


@dataclass(frozen=True, repr=False)
class Lesson:
    summary: tuple[str, ...]
    files: dict[str, str | bytes]  # their contents, by name

    def __repr__(self) -> str:
        return "\n".join(self.summary)


def batches(simulator: Simulator, seeds: Array) -> Iterator[tuple[slice, Agents]]:
    """A lone robot for each seed, a batch at a time."""
    for first in range(0, len(seeds), simulator.capacity):
        some = slice(first, first + simulator.capacity)
        yield some, agents_of(simulator.start_agents(seeds[some]), by_wheels=True)


def new_trace(mission: Mission, robots: int) -> Array:
    return np.zeros((mission.ticks, robots, 6), np.float32)


@stage
def note(trace: Array, agents: Agents, agent: int, doing: int, event: bool) -> None:
    row = trace[agents.clock[0] - 1, agent]
    for k in range(4):
        row[k] = agents.seen[agent, X + k]
    row[DOING], row[EVENT] = doing, event


def animation(mission: Mission, doings: Sequence[str], trace: Array) -> bytes:
    """A GIF of one robot's trace."""
    from democho.figures.animation import animate

    poses = np.column_stack([trace[:, :2], np.arctan2(trace[:, 3], trace[:, 2])])[:, None]
    replay = Replay(np.arange(1, len(trace) + 1) / TICKS_PER_SECOND, poses, trace[:, DOING, None].astype(np.int64))
    with tempfile.TemporaryDirectory() as folder:
        animate(mission, doings, replay, path := Path(folder, "animation.gif"))
        return path.read_bytes()


def panels(*titles: str) -> tuple["Figure", list["Axes"]]:
    """A learning curve, and pictures beside it."""
    from matplotlib.figure import Figure

    from democho.figures.charts import plain

    figure = Figure(figsize=(4.2 * len(titles), 4), layout="constrained")
    every = list(figure.subplots(1, len(titles)))
    for axes, title in zip(every, titles, strict=True):
        axes.set_title(title, fontsize=11)
    plain(every[0])
    return figure, every


def draw_paths(axes: "Axes", mission: Mission, trace: Array) -> None:
    from democho.figures import palette
    from democho.figures.arena import draw_arena

    draw_arena(axes, mission)
    for robot, path in enumerate(trace.swapaxes(0, 1)):
        axes.plot(path[:, 0], path[:, 1], color=palette.state_colour(robot), linewidth=0.9, zorder=3)
        axes.plot(*path[0, :2], "o", color=palette.state_colour(robot), markersize=4, zorder=3)


def png(figure: "Figure") -> bytes:
    figure.savefig(stream := io.BytesIO(), format="png", dpi=130)
    return stream.getvalue()


def csv(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """For our own words and numbers, which need no quoting."""
    lines = ([f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in row] for row in (heading, *rows))
    return "".join(",".join(line) + "\n" for line in lines)
