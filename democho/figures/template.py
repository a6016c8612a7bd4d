"""The picture of an arena that people draw on."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image, ImageColor

from democho.figures import palette
from democho.figures.arena import draw_arena
from democho.mission import Mission
from democho.mission.view import view_bounds

PIXELS = 1000  # along the longer side
DPI = 100
# All in pale greys, so that black ink shows even on a black patch, and any colour is ink.
BLACK, GREY, SURROUND, WHITE = 110, 210, 234, 255


def draw_template(mission: Mission) -> Image.Image:
    """A grey image that spans `view_bounds(mission)`."""
    left, bottom, right, top = view_bounds(mission)
    spans = np.array([right - left, top - bottom])
    width, height = np.round(PIXELS * spans / spans.max()) / DPI
    floor = [ImageColor.getcolor(palette.FLOOR[colour], "L") for colour in ("black", "grey", "white")]
    levels = np.array(floor, float), np.array([BLACK, GREY, WHITE])
    figure = Figure((width, height), dpi=DPI, facecolor=str(np.interp(SURROUND, *levels[::-1]) / 255))
    axes = figure.add_axes((0, 0, 1, 1))
    draw_arena(axes, mission, starts=False)
    axes.set_aspect("auto")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    drawn = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("L")
    return drawn.point(np.interp(np.arange(256), *levels).round().astype(int).tolist())
