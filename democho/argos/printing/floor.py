"""The floor at full size, for a plotter or an office printer. Lengths are millimetres.

Robots read whatever is printed under them, so all words and marks are in the margins.
"""

import numpy as np
import shapely

from democho.argos.printing.document import Document
from democho.argos.printing.shading import Placement, shade_floor
from democho.argos.printing.tiling import BOTTOM, BOUNDARY, LEFT, OFFICE_PAPERS, OVERLAP, Tile, Tiling, divide_floor
from democho.argos.printing.title import write_title
from democho.mission import Mission
from democho.mission.floor import SHADES

FULL_SIZE = Placement((0, 0), 1000)
BLACK, WHITE = 0.0, 1.0
MARGIN = 14  # of the first page
JOINING = (
    "Print at 100% (actual size), on one side, with black ink or toner only.",
    "Measure both rulers on one sheet before you print the rest.",
    "Cut off each sheet's top and left margins, along the crop marks.",
    "Lay the sheets in order: A1, A2 and so on, then row B. Each covers the right or bottom edge of those before it,",
    "up to their crop marks. Glue them flat, and put no tape where the robots drive.",
    "The outer wall stands on the black line. Other walls stand on their outlines.",
)


def full_size_floor(mission: Mission, paper: str) -> bytes:
    """A PDF. On office paper, its first page shows how the sheets fit together."""
    tiling = divide_floor(mission, paper)
    document = Document(tiling.page, f"Floor: {mission.name}")
    with document.defining("floor", FULL_SIZE.bounds(mission.arena.geometry.buffer(0.1).bounds)):
        _draw_floor(document, mission)
    with document.defining("margins", (0, 0, *tiling.page)):
        _draw_margins(document, mission, tiling)
    if paper in OFFICE_PAPERS:
        _draw_key(document, mission, tiling)
    for number, tile in enumerate(tiling.tiles, 1):
        _draw_sheet(document, tiling, tile, number)
    return document.finish()


def _draw_floor(document: Document, mission: Mission) -> None:
    arena = FULL_SIZE.shape(mission.arena.geometry)
    document.fill(arena.buffer(BOUNDARY, join_style="mitre"), BLACK)
    shade_floor(document, mission, FULL_SIZE, {colour: shade / 255 for colour, shade in SHADES.items()})
    walls = FULL_SIZE.shape(shapely.union_all([wall.geometry for wall in mission.walls])).intersection(arena)
    for rim, colour in enumerate((WHITE, BLACK, SHADES["grey"] / 255)):  # so that a wall's outline shows on any floor
        document.fill(walls.buffer(-rim * BOUNDARY, join_style="mitre"), colour)


def _draw_sheet(document: Document, tiling: Tiling, tile: Tile, number: int) -> None:
    (width, height), (x, y) = tiling.cell, tile.corner
    with document.within(shapely.box(LEFT, BOTTOM, LEFT + width + OVERLAP, BOTTOM + OVERLAP + height)):
        document.place("floor", LEFT - x, BOTTOM + OVERLAP - y)
    document.place("margins")
    place = f"Top left crop marks: x = {x:.0f}, y = {y + height:.0f} mm."
    document.text(LEFT + 2, BOTTOM - 6, tile.name, 13, BLACK)
    document.text(LEFT + 20, BOTTOM - 6, f"Sheet {number} of {len(tiling.tiles)}. {place}", 7, BLACK)
    document.end_page()


def _draw_margins(document: Document, mission: Mission, tiling: Tiling) -> None:
    """What is the same on every sheet: crop marks, a ruler for each direction, and the mission's name."""
    width, height = tiling.cell
    left, bottom, right, top = LEFT, BOTTOM + OVERLAP, LEFT + width, BOTTOM + OVERLAP + height
    marks = [[(x, y), (x, y + 5)] for x in (left, right) for y in (BOTTOM - 5.5, top + 0.5)]
    marks += [[(x, y), (x + 5, y)] for x in (left - 5.5, right + OVERLAP + 0.5) for y in (bottom, top)]
    document.lines(marks, BLACK, 0.4)
    across, up = (1000 if side > 1100 else 100 for side in tiling.cell)
    document.lines(_ruler(across) + np.array([left, 8]), BLACK, 0.4)
    document.label(left + across + 8, 9, f"{across} mm", 7, BLACK)
    document.lines(_ruler(up)[..., ::-1] + np.array([8, bottom + 5]), BLACK, 0.4)
    document.label(9, bottom + up + 13, f"{up} mm", 7, BLACK, angle=90)
    write_title(document, left + across + 18, 8, mission.name, 7, BLACK, min(width + OVERLAP - across - 18, 150))


def _ruler(length: int) -> np.ndarray:
    """Its lines, along x from the origin."""
    ticks = [[(x, 0), (x, 1.5 if i % 5 else 3)] for i, x in enumerate(np.linspace(0, length, 11))]
    return np.array([[(0, 0), (length, 0)], *ticks])


def _draw_key(document: Document, mission: Mission, tiling: Tiling) -> None:
    (width, height), cell = tiling.page, np.array(tiling.cell)
    title = f"Floor on {len(tiling.tiles)} sheet{'s' * (len(tiling.tiles) > 1)}: {mission.name}"
    write_title(document, MARGIN, height - 20, title, 13, BLACK, width - 2 * MARGIN)
    for i, line in enumerate(JOINING):
        document.text(MARGIN, height - 28 - 4.5 * i, line, 9, BLACK)
    corners = np.array([tile.corner for tile in tiling.tiles])
    low, high = corners.min(axis=0), corners.max(axis=0) + cell
    room = np.array([width - 2 * MARGIN, height - 60 - MARGIN])
    scale = min(room / (high - low))
    origin = MARGIN + room / 2 - scale * (low + high) / 2
    document.place("floor", origin[0], origin[1], scale)
    for tile, corner in zip(tiling.tiles, origin + scale * corners, strict=True):
        document.outline(shapely.box(*corner, *(corner + scale * cell)), 0.75, 0.3)
        x, y = corner + scale * cell / 2
        document.label(x, y, tile.name, min(8, 0.8 * scale * cell[0]), BLACK)
    document.end_page()
