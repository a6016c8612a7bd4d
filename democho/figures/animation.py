"""A run as a GIF. Matplotlib draws the arena once, and the robots are stamped on copies of it."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image, ImageColor, ImageDraw, ImageFont

from democho.controller import Controller
from democho.core.files import replacing
from democho.figures import palette
from democho.figures.arena import draw_arena
from democho.mission import Mission
from democho.mission.replay import SHOWN_STEPS, Replay
from democho_sim import ROBOT_RADIUS

MOST_FRAMES = 1 + SHOWN_STEPS  # the start, and 12 s of playing
FRAME_MS = 50  # smooth enough, and a whole number of the hundredths of a second that a GIF counts in
LAST_FRAME_MS = 1500  # time to see the outcome before the loop starts again
HEADINGS = 24  # steps of 15° move a robot's nose by less than a pixel at the usual size
SUPERSAMPLING = 4  # Pillow draws circles with jagged edges, so they are drawn larger and shrunk


def write_animation(mission: Mission, controller: Controller, replay: Replay, path: Path) -> None:
    """Write a looping GIF of at most 12 s, with the robots coloured by state."""
    animate(mission, controller.state_names, replay, path)


def animate(mission: Mission, states: Sequence[str], replay: Replay, path: Path) -> None:
    """The same, given only the states' names."""
    chosen = np.unique(np.linspace(0, len(replay.times) - 1, MOST_FRAMES).round().astype(int))
    frames = _frames(mission, states, replay, chosen)
    with replacing(Path(path)) as scratch:
        durations = [FRAME_MS] * (len(chosen) - 1) + [LAST_FRAME_MS]
        next(frames).save(scratch, "GIF", append_images=frames, duration=durations, loop=0)


def _frames(mission: Mission, states: Sequence[str], replay: Replay, chosen: np.ndarray) -> Iterator[Image.Image]:
    backdrop, axes = _backdrop(mission, states)
    left, right = axes.transData.transform([(0, 0), (ROBOT_RADIUS, 0)])[:, 0]
    stamps = [_stamps(palette.state_colour(state), max(right - left, 1.5)) for state in range(len(states))]
    font = ImageFont.load_default(15)
    colours = _colour_table()
    for index in chosen:
        frame = backdrop.copy()
        x, y = axes.transData.transform(replay.poses[index, :, :2]).T
        corners = (np.column_stack([x, frame.height - y]) - stamps[0][0].width / 2).round().astype(int).tolist()
        turns = (replay.poses[index, :, 2] / math.tau * HEADINGS).round().astype(int) % HEADINGS
        for corner, state, turn in zip(corners, replay.states[index].tolist(), turns.tolist(), strict=True):
            frame.paste(stamps[state][turn], corner, stamps[state][turn])
        ImageDraw.Draw(frame).text((12, 8), f"{replay.times[index]:.0f} s", palette.MUTED, font)
        yield frame.quantize(palette=colours, dither=Image.Dither.NONE)


def _backdrop(mission: Mission, states: Sequence[str]) -> tuple[Image.Image, Axes]:
    figure = Figure(figsize=(5.2, 5.6), dpi=100, layout="constrained", facecolor="white")
    axes = figure.add_subplot()
    draw_arena(axes, mission)
    axes.set_title(" ")  # room for the clock
    keys = [
        Line2D([], [], marker="o", linestyle="", color=palette.state_colour(i), label=f"{i}: {name}")
        for i, name in enumerate(states[: len(palette.STATES)])
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=2, frameon=False, fontsize=9, handletextpad=0)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"), axes


def _stamps(colour: str, radius: float) -> list[Image.Image]:
    """A robot at each heading."""
    side = 2 * math.ceil(radius + 1) * SUPERSAMPLING
    middle, reach = side / 2, radius * SUPERSAMPLING
    robot = Image.new("RGBA", (side, side), (255, 255, 255, 0))
    pen = ImageDraw.Draw(robot)
    pen.circle((middle, middle), reach, colour, "white", round(reach / 8))
    pen.circle((middle + reach / 2, middle), reach / 5, "white")
    return [robot.rotate(360 * turn / HEADINGS).reduce(SUPERSAMPLING) for turn in range(HEADINGS)]


def _colour_table() -> Image.Image:
    """One table for all frames, so that the arena neither flickers nor is stored again."""
    black, grey, white = floors = [ImageColor.getrgb(shade) for shade in palette.FLOOR.values()]
    inks = map(ImageColor.getrgb, (palette.WALL, palette.LIGHT, palette.START, *palette.STATES))
    edges = [np.linspace(ink, floor, 4, endpoint=False) for ink in inks for floor in floors]
    colours = np.vstack([np.linspace(black, grey, 24), np.linspace(grey, white, 6), *edges])
    table = Image.new("P", (1, 1))
    table.putpalette(np.unique(colours.round().astype(np.uint8), axis=0).tobytes())
    return table
