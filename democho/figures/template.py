"""The picture of an arena that people draw on, on a screen or on paper."""

import io

import cv2
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from democho.figures import palette
from democho.figures.arena import draw_arena
from democho.mission import Mission
from democho.mission.colours import COLOURS
from democho.mission.view import view_bounds

PIXELS = 1000  # along the longer side of the view
DPI = 100
# All in pale greys, so that black ink shows even on a black patch, and any colour is ink.
BLACK, GREY, SURROUND, WHITE = 110, 210, 234, 255
# Printed templates are read by these, so they must never change. A marker is 17 mm wide on A4.
MARKERS = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
MARKER, MARGIN = 84, 23
BAND = MARKER + 2 * MARGIN  # above and below the view, holding the markers
NARROWEST = 700  # pixels, which the caption needs
CAPTION = "Draw where the robots should be.\nIn a photograph, show all four corner squares."


def draw_template(mission: Mission) -> Image.Image:
    """A grey image: the view of the arena in the middle, and a marker in each corner."""
    view = draw_view(mission)
    left, top = view_offset(view.size)
    sheet = Image.new("L", (view.width + 2 * left, view.height + 2 * top), WHITE)
    sheet.paste(view, (left, top))
    for number, (x, y) in enumerate(marker_corners(view.size)[:, 0]):
        sheet.paste(Image.fromarray(MARKERS.generateImageMarker(number, MARKER)), (x + left, y + top))
    ImageDraw.Draw(sheet).text((sheet.width / 2, BAND / 2), CAPTION, BLACK, anchor="mm", align="center", font_size=20)
    return sheet


def template_png(mission: Mission) -> bytes:
    """In RGB, or a paint program would offer only greys."""
    draw_template(mission).convert("RGB").save(stream := io.BytesIO(), "PNG")
    return stream.getvalue()


def view_offset(size: tuple[int, int]) -> tuple[int, int]:
    """The column and row of the template at which a view of this size starts."""
    return max(NARROWEST - size[0], 0) // 2, BAND


def marker_corners(size: tuple[int, int]) -> NDArray[np.int64]:
    """The columns and rows, from the view's top left, of each marker's corners. Both go clockwise from the top left."""
    clockwise, offset = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), np.array(view_offset(size))
    starts = MARGIN - offset + clockwise * (size + 2 * offset - BAND)
    return starts[:, None] + MARKER * clockwise


def draw_view(mission: Mission) -> Image.Image:
    """A grey image that spans `view_bounds(mission)`."""
    left, bottom, right, top = view_bounds(mission)
    spans = np.array([right - left, top - bottom])
    width, height = np.round(PIXELS * spans / spans.max()) / DPI
    floor = [ImageColor.getcolor(palette.FLOOR[colour], "L") for colour in COLOURS]
    levels = np.array(floor, float), np.array([BLACK, GREY, WHITE])
    figure = Figure((width, height), dpi=DPI, facecolor=str(np.interp(SURROUND, *levels[::-1]) / 255))
    axes = figure.add_axes((0, 0, 1, 1))
    draw_arena(axes, mission, starts=False)
    axes.set_aspect("auto")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    drawn = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("L")
    return drawn.point(np.interp(np.arange(256), *levels).round().astype(int).tolist())
