"""A dimensioned plan of the arena, to scale, for laying it out in a lab."""

import itertools
import math

import numpy as np
import shapely

from democho.argos.printing.document import Bounds, Document
from democho.argos.printing.parts import PlanEntry, list_parts
from democho.argos.printing.shading import Placement, shade_floor
from democho.argos.printing.title import write_title
from democho.figures import palette
from democho.mission import Mission
from democho.mission.shapes import Point
from democho.mission.view import light_spots, view_bounds
from democho_sim import ROBOT_RADIUS

PAGE = 210, 297  # A4, in millimetres like all sizes on the page
MARGIN = 14
BORDER = 4  # around the arena, for its corners' labels
DRAWING = 29, 96, 154, 164  # left, bottom, width and height of the room for the arena
LINE = 3.7  # from one row of the table to the next
TEXT, LABEL = 8, 7.5  # points
RULE = "#8d94a1"  # shows on all three floors
LABEL_CLEARANCE = 3.5  # from a point to the middle of its label
MOST_LABELS = 60  # more would hide the drawing
MOST_ROWS = 240  # four pages


def arena_plan(mission: Mission) -> bytes:
    """The drawing, then a table of the parts' places and sizes, which may run on to further pages."""
    scale = drawing_scale(mission)
    parts = list_parts(mission, clearance=LABEL_CLEARANCE * scale / 1000)
    rows = [row for part in parts for row in part.rows()]
    if len(rows) > MOST_ROWS:
        rows[MOST_ROWS:] = [("…", "The rest is too long to list. It is in the mission file.")]
    document = Document(PAGE, mission.name)
    _write_heading(document, mission, scale)
    _draw(document, mission, parts, scale)
    rows = _write_rows(document, rows, top=DRAWING[1] - 14)
    while rows:
        rows = _write_rows(document, rows, top=PAGE[1] - MARGIN)
    return document.finish()


def drawing_scale(mission: Mission) -> int:
    """The n of the largest usual scale 1:n at which the arena fits."""
    left, bottom, right, top = view_bounds(mission)
    least = 1000 * max((right - left) / DRAWING[2], (top - bottom) / DRAWING[3])
    scales = (step * 10**power for power in itertools.count() for step in (1, 2, 5))
    return next(scale for scale in scales if scale >= least)


def _write_heading(document: Document, mission: Mission, scale: int) -> None:
    write_title(document, MARGIN, 280, f"Arena plan: {mission.name}", 13, palette.INK, PAGE[0] - 2 * MARGIN)
    swarm = f"{mission.robots} e-puck{'s' * (mission.robots > 1)} for {mission.seconds:g} s"
    lines = (
        f"Scale 1:{scale} on A4, printed at 100%. Seen from above. {swarm}.",
        "Lengths in millimetres. Places are (x, y) on the grid. Angles are counter-clockwise from x.",
    )
    for i, line in enumerate(lines):
        document.text(MARGIN, 274 - 4 * i, line, TEXT, palette.INK)


def _write_rows(document: Document, rows: list[tuple[str, str]], top: float) -> list[tuple[str, str]]:
    """End the page with as many rows as fit, and return the rest."""
    room = int((top - MARGIN) / LINE) + 1
    for i, (label, text) in enumerate(rows[:room]):
        document.text(MARGIN, top - i * LINE, label, TEXT, palette.INK)
        document.text(MARGIN + 13, top - i * LINE, text, TEXT, palette.INK)
    document.end_page()
    return rows[room:]


def _draw(document: Document, mission: Mission, parts: list[PlanEntry], scale: int) -> None:
    metre, border = 1000 / scale, BORDER * scale / 1000
    left, bottom, right, top = np.add(view_bounds(mission), [-border, -border, border, border])
    x, y = np.add(DRAWING[:2], np.divide(DRAWING[2:], 2)) - metre * np.array([left + right, bottom + top]) / 2
    placement, frame = Placement((x, y), metre), (left, bottom, right, top)
    shade_floor(document, mission, placement, palette.FLOOR)
    _draw_grid(document, placement, frame)
    _draw_parts(document, mission, placement)
    _draw_dimensions(document, mission, placement, frame)
    if left <= 0 <= right and bottom <= 0 <= top:
        document.lines([[(x - 1.6, y), (x + 1.6, y)], [(x, y - 1.6), (x, y + 1.6)]], palette.MARK, 1)
    for label, place in itertools.islice((mark for part in parts for mark in part.marks), MOST_LABELS):
        document.label(*placement.point(*place), label, LABEL, palette.INK)


def _draw_parts(document: Document, mission: Mission, placement: Placement) -> None:
    arena = placement.shape(mission.arena.geometry)
    with document.within(arena):
        for patch in mission.patches:  # those of one colour would run together
            document.outline(placement.shape(patch.geometry), RULE, 0.5)
    starts = placement.shape(shapely.union_all([region.geometry for region in mission.start_regions]))
    document.outline(starts.intersection(arena), palette.START, 0.9, dashes=(3.6, 2.7))
    walls = placement.shape(shapely.union_all([wall.geometry for wall in mission.walls]))
    document.fill(walls, palette.WALL)
    document.outline(walls, palette.WALL, 1)
    document.outline(arena, palette.WALL, 2)
    for spot in light_spots(mission):
        document.fill_rings([_star(*placement.point(*spot))], palette.LIGHT)
    for start in mission.fixed_starts:
        document.fill(placement.shape(shapely.Point(start[:2]).buffer(ROBOT_RADIUS, quad_segs=6)), palette.START)


def _star(x: float, y: float) -> list[Point]:
    rays = [(3 if i % 2 else 1.5, math.pi * i / 12) for i in range(24)]
    return [(x + reach * math.cos(angle), y + reach * math.sin(angle)) for reach, angle in rays]


def _draw_grid(document: Document, placement: Placement, frame: Bounds) -> None:
    """Lines 25 mm apart on paper, at round distances in the arena."""
    step, (left, bottom, right, top) = 25 / placement.metre, placement.bounds(frame)
    xs, ys = (step * np.arange(math.ceil(low / step), high / step) for low, high in (frame[::2], frame[1::2]))
    for x in xs:
        across, _ = placement.point(x, 0)
        document.lines([[(across, bottom), (across, top)]], RULE, 0.3)
        document.text(across, bottom - 3, f"{1000 * x:.0f}", LABEL, palette.MUTED, align=0.5)
    for y in ys:
        _, up = placement.point(0, y)
        document.lines([[(left, up), (right, up)]], RULE, 0.3)
        document.text(left - 1, up - 1, f"{1000 * y:.0f}", LABEL, palette.MUTED, align=1)


def _draw_dimensions(document: Document, mission: Mission, placement: Placement, frame: Bounds) -> None:
    """The overall width and depth, between the inner faces of the walls."""
    left, bottom, right, top = placement.bounds(mission.arena.geometry.bounds)
    below, beside = placement.bounds(frame)[1] - 8, placement.bounds(frame)[2] + 4
    ticks = [[(x, below - 1.6), (x, below + 1.6)] for x in (left, right)]
    ticks += [[(beside - 1.6, y), (beside + 1.6, y)] for y in (bottom, top)]
    document.lines([[(left, below), (right, below)], [(beside, bottom), (beside, top)], *ticks], palette.INK, 0.6)
    width, depth = (f"{1000 * length / placement.metre:.0f}" for length in (right - left, top - bottom))
    document.label((left + right) / 2, below, width, LABEL, palette.INK)
    document.label(beside, (bottom + top) / 2, depth, LABEL, palette.INK, angle=90)
