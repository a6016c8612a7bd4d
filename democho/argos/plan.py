"""A dimensioned plan of the arena, to scale, for laying it out in a lab."""

import io
import itertools
import logging
import math
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.text import Text
from numpy.typing import ArrayLike

from democho.argos.parts import PlanEntry, list_parts
from democho.argos.rendering import without_controls
from democho.figures import palette
from democho.figures.arena import draw_arena, draw_shape
from democho.figures.fonts import fonts_for
from democho.figures.swarms import draw_robots
from democho.mission import Mission
from democho.mission.view import view_bounds

PAGE = 210, 297  # A4, in millimetres like all sizes on the page
MARGIN = 14
BORDER = 4  # around the arena, for its corners' labels
DRAWING = 29, 96, 154, 164  # left, bottom, width and height of the room for the arena
LINE = 3.7  # from one row of the table to the next
RULE = "#8d94a1"  # shows on all three floors
LABEL_CLEARANCE = 3.5  # from a point to the middle of its label
MOST_LABELS = 60  # more would hide the drawing
MOST_ROWS = 240  # four pages
MOST_LETTERS = 80  # of a name; the title has room for fewer, unless they are very narrow
NO_FONT = "[U+…] stands for a character that no font on this computer has. Install a font for it, and export again."


def arena_plan(mission: Mission) -> bytes:
    """The drawing, then a table of the parts' places and sizes, which may run on to further pages."""
    parts = list_parts(mission, clearance=LABEL_CLEARANCE * drawing_scale(mission) / 1000)
    rows = [row for part in parts for row in part.rows()]
    if len(rows) > MOST_ROWS:
        rows[MOST_ROWS:] = [("…", "The rest is too long to list. It is in the mission file.")]
    first = _page()
    _write_heading(first, mission, _draw(first, mission, parts))
    with PdfPages(
        pdf := io.BytesIO(), metadata={"CreationDate": None, "Title": without_controls(mission.name)}
    ) as pages:
        rows = _write_rows(first, rows, top=DRAWING[1] - 14)
        pages.savefig(first)
        while rows:
            rows = _write_rows(page := _page(), rows, top=PAGE[1] - MARGIN)
            pages.savefig(page)
    return pdf.getvalue()


def drawing_scale(mission: Mission) -> int:
    """The n of the largest usual scale 1:n at which the arena fits."""
    left, bottom, right, top = view_bounds(mission)
    least = 1000 * max((right - left) / DRAWING[2], (top - bottom) / DRAWING[3])
    scales = (step * 10**power for power in itertools.count() for step in (1, 2, 5))
    return next(scale for scale in scales if scale >= least)


def _page() -> Figure:
    return Figure(figsize=(PAGE[0] / 25.4, PAGE[1] / 25.4))


def _write(page: Figure, x: float, y: float, text: str, size: float = 7.5) -> Text:
    return page.text(x / PAGE[0], y / PAGE[1], text, size=size, va="baseline", color=palette.INK, parse_math=False)


def _write_title(page: Figure, name: str) -> None:
    """A character that no font has is given by its Unicode number, and the page says so."""
    families, missing = fonts_for(name)
    if missing:
        _write(page, MARGIN, 286, NO_FONT, 6.5)
        logging.getLogger(__name__).warning("In the arena plan: %s", NO_FONT)
    letters = [f"[U+{ord(letter):04X}]" if letter in missing else letter for letter in name[:MOST_LETTERS]]
    title = _write(page, MARGIN, 280, "", 13)
    title.set_fontfamily(families)
    for kept in range(len(letters), -1, -1):
        title.set_text(f"Arena plan: {''.join(letters[:kept])}{'…' * (kept < len(name))}")
        if title.get_window_extent().x1 <= page.bbox.width * (1 - MARGIN / PAGE[0]):
            break


def _write_heading(page: Figure, mission: Mission, scale: int) -> None:
    _write_title(page, without_controls(mission.name))
    swarm = f"{mission.robots} e-puck{'s' * (mission.robots > 1)} for {mission.seconds:g} s"
    _write(page, MARGIN, 274, f"Scale 1:{scale} on A4, printed at 100%. Seen from above. {swarm}.")
    _write(
        page, MARGIN, 270, "Lengths in millimetres. Places are (x, y) on the grid. Angles are counter-clockwise from x."
    )


def _write_rows(page: Figure, rows: list[tuple[str, str]], top: float) -> list[tuple[str, str]]:
    """Write as many rows as fit, and return the rest."""
    room = int((top - MARGIN) / LINE) + 1
    for i, (label, text) in enumerate(rows[:room]):
        _write(page, MARGIN, top - i * LINE, label)
        _write(page, MARGIN + 13, top - i * LINE, text)
    return rows[room:]


def _draw(page: Figure, mission: Mission, parts: list[PlanEntry]) -> int:
    scale = drawing_scale(mission)
    border = BORDER * scale / 1000
    left, bottom, right, top = np.add(view_bounds(mission), [-border, -border, border, border])
    size = np.array([right - left, top - bottom]) * 1000 / scale
    corner = DRAWING[:2] + (DRAWING[2:] - size) / 2
    axes = page.add_axes((*(corner / PAGE), *(size / PAGE)))
    draw_arena(axes, mission)
    axes.set(xlim=(left, right), ylim=(bottom, top))
    draw_robots(axes, [start[:2] for start in mission.fixed_starts], colour=palette.START)
    _draw_grid(axes, scale)
    _draw_dimensions(axes, mission, millimetre=scale / 1000)
    patches = shapely.intersection([patch.geometry for patch in mission.patches], mission.arena.geometry)
    draw_shape(axes, patches, fill=False, color=RULE, linewidth=0.5)  # those of one colour would run together
    axes.plot(0, 0, "+", markersize=9, color=palette.MARK, scalex=False, scaley=False, zorder=5)
    for label, (x, y) in itertools.islice((mark for part in parts for mark in part.marks), MOST_LABELS):
        _label(axes, x, y, label)
    return scale


def _draw_grid(axes: Axes, scale: int) -> None:
    """Lines 25 mm apart on paper, at round distances in the arena."""
    step = scale / 40
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    xs, ys = (step * np.arange(math.ceil(low / step), high / step) for low, high in ((left, right), (bottom, top)))
    axes.vlines(xs, bottom, top, colors=RULE, linewidth=0.3, zorder=1.5)
    axes.hlines(ys, left, right, colors=RULE, linewidth=0.3, zorder=1.5)
    for x in xs:
        axes.text(x, bottom - scale / 1000, f"{1000 * x:.0f}", size=7, color=palette.MUTED, ha="center", va="top")
    for y in ys:
        axes.text(left - scale / 1000, y, f"{1000 * y:.0f}", size=7, color=palette.MUTED, ha="right", va="center")


def _draw_dimensions(axes: Axes, mission: Mission, millimetre: float) -> None:
    """The overall width and depth, between the inner faces of the walls."""
    left, bottom, right, top = mission.arena.geometry.bounds
    below, beside = axes.get_ylim()[0] - 8 * millimetre, axes.get_xlim()[1] + 4 * millimetre
    _dimension(axes, [(left, below), (right, below)], "|", 0)
    _dimension(axes, [(beside, bottom), (beside, top)], "_", 90)


def _dimension(axes: Axes, ends: ArrayLike, marker: str, rotation: float) -> None:
    start, end = np.asarray(ends)
    style: dict[str, Any] = {
        "color": palette.INK,
        "linewidth": 0.6,
        "markersize": 9,
        "markeredgewidth": 0.6,
        "clip_on": False,
    }
    axes.plot(*zip(start, end, strict=True), marker=marker, scalex=False, scaley=False, **style)
    x, y = (start + end) / 2
    _label(axes, x, y, f"{1000 * math.dist(start, end):.0f}", rotation)


def _label(axes: Axes, x: float, y: float, text: str, rotation: float = 0) -> None:
    box = {"facecolor": "white", "linewidth": 0, "pad": 1}
    axes.text(x, y, text, size=7, color=palette.INK, ha="center", va="center", rotation=rotation, bbox=box)
