"""The floor as one raster, whether it came from shapes or from an image."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.mission.model import Arena, FloorImage, Mission, Patch

SHADES = {"black": 0, "grey": 128, "white": 255}
PIXELS_PER_METRE = 300  # finer than the 9 mm between a robot's ground sensors
MOST_PIXELS_A_SIDE = 4096  # so that the raster of any arena fits in 17 MB


@dataclass(frozen=True)
class Floor:
    """`shades[row, column]` runs from 0 (black) to 255 (white). Row 0 is at the bottom, with its corner at `origin`."""

    shades: NDArray[np.uint8]
    origin: tuple[float, float]
    pixel: float

    def axes(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The x of each column's centre, and the y of each row's."""
        rows, columns = self.shades.shape
        x, y = self.origin
        return x + (np.arange(columns) + 0.5) * self.pixel, y + (np.arange(rows) + 0.5) * self.pixel

    def paint(self, raster: NDArray[np.uint8], region: shapely.Geometry, value: int) -> None:
        """Set the pixels of a raster of this floor's shape whose centres lie in `region`."""
        if region.is_empty:
            return
        x, y = self.axes()
        left, bottom, right, top = region.bounds
        columns, rows = slice(*np.searchsorted(x, [left, right])), slice(*np.searchsorted(y, [bottom, top]))
        shapely.prepare(region)
        raster[rows, columns][shapely.contains_xy(region, x[columns], y[rows, None])] = value


def compile_floor(mission: Mission) -> Floor:
    """It is read-only, as all the parts of a design share one."""
    return _compile(mission.arena, mission.patches, mission.floor_image)


@lru_cache(2)
def _compile(arena: Arena, patches: tuple[Patch, ...], image: FloorImage | None) -> Floor:
    left, bottom, right, top = arena.geometry.buffer(0.05).bounds
    pixel = max(1 / PIXELS_PER_METRE, max(right - left, top - bottom) / MOST_PIXELS_A_SIDE)
    shape = math.ceil((top - bottom) / pixel), math.ceil((right - left) / pixel)
    floor = Floor(np.full(shape, SHADES["grey"], np.uint8), (left, bottom), pixel)
    if image:
        _lay_image(floor, image)
    for patch in patches:
        floor.paint(floor.shades, patch.geometry, SHADES[patch.colour])
    floor.shades.flags.writeable = False
    return floor


def _lay_image(floor: Floor, image: FloorImage) -> None:
    shades = image.shades[::-1]
    columns, rows = (
        np.floor(((axis - centre) / size + 0.5) * count).astype(int)
        for axis, centre, size, count in zip(floor.axes(), image.centre, image.size, shades.shape[::-1], strict=True)
    )
    across, up = (columns >= 0) & (columns < shades.shape[1]), (rows >= 0) & (rows < shades.shape[0])
    floor.shades[np.ix_(up, across)] = shades[np.ix_(rows[up], columns[across])]
