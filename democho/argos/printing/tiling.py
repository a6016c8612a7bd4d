"""How a floor at full size is divided among sheets of paper. Lengths are millimetres."""

import re
from dataclasses import dataclass
from itertools import product
from string import ascii_uppercase

import numpy as np
import shapely

from democho.core import limits
from democho.core.errors import InputError
from democho.mission import Mission
from democho.mission.shapes import Point

OFFICE_PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
LONGEST_PAGE = 5000  # many programs show a blank page, or a shrunken one, beyond 200 inches (5080 mm)
NARROWEST_ROLL = 200
LEFT, BOTTOM, RIGHT, TOP = 17, 22, 12, 12  # margins: a printer leaves up to 6 blank, and the rest holds the marks
OVERLAP = 10  # a sheet shows this much of its neighbours to the right and below, which are laid over it
BOUNDARY = 1  # the width of the line that the outer wall stands on


@dataclass(frozen=True)
class Tile:
    name: str  # its row's letters, from the top, and its column's number
    corner: Point  # the bottom left, in the arena's frame


@dataclass(frozen=True)
class Tiling:
    page: Point
    cell: Point  # the part of the floor that each sheet adds
    tiles: tuple[Tile, ...]  # in reading order, without those that lie outside the arena


def divide_floor(mission: Mission, paper: str) -> Tiling:
    """`paper` is "plotter", "a4", "letter", or the width of a plotter's roll, such as "914mm"."""
    if not (largest := largest_page(paper)):
        raise InputError(
            f"The floor cannot be printed on {paper!r}. Choose plotter, a4, letter, or the width of a plotter's roll, "
            f"from {NARROWEST_ROLL}mm to {LONGEST_PAGE}mm."
        )
    floor = shapely.transform(mission.arena.geometry, lambda points: 1000 * points).buffer(BOUNDARY, join_style="mitre")
    left, bottom, right, top = floor.bounds
    extent, spare = np.array([right - left, top - bottom]), np.array([LEFT + RIGHT, BOTTOM + TOP]) + OVERLAP
    page = np.array(largest)
    counts = np.ceil(extent / np.floor(page - spare)).astype(int)
    if paper not in OFFICE_PAPERS:  # a plotter's sheets are cut to length, and have room for the margins' words
        page = np.minimum(page, np.maximum(np.ceil(extent / counts) + spare, NARROWEST_ROLL))
    width, height = np.floor(page - spare)
    rows, columns = np.array(list(product(range(counts[1]), range(counts[0])))).T
    xs, ys = left + columns * width, top - (rows + 1) * height
    shapely.prepare(floor)
    (used,) = shapely.intersects(floor, shapely.box(xs, ys, xs + width, ys + height)).nonzero()
    if len(used) > limits.FLOOR_SHEETS:
        raise InputError(
            f"On {paper} paper this floor takes {len(used):,} sheets, and the limit is {limits.FLOOR_SHEETS:,}. "
            "Print it on a plotter."
        )
    tiles = tuple(Tile(f"{_letters(rows[i])}{columns[i] + 1}", (xs[i], ys[i])) for i in used)
    return Tiling((page[0], page[1]), (width, height), tiles)


def largest_page(paper: str) -> Point | None:
    """None if there is no such paper."""
    if paper in OFFICE_PAPERS:
        return OFFICE_PAPERS[paper]
    if paper == "plotter":
        return LONGEST_PAGE, LONGEST_PAGE
    if (roll := re.fullmatch("([1-9][0-9]{2,3})mm", paper)) and NARROWEST_ROLL <= int(roll[1]) <= LONGEST_PAGE:
        return int(roll[1]), LONGEST_PAGE
    return None


def _letters(row: int) -> str:
    """A to Z, and then AA, as in a spreadsheet."""
    before, last = divmod(row, len(ascii_uppercase))
    return (_letters(before - 1) if before else "") + ascii_uppercase[last]
