"""Pixels over the plane, and the filters that the readers of pictures share."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Levels = NDArray[Any]  # floats out of 255, in grey or with red, green and blue on the last axis
Bounds = tuple[float, float, float, float]

ALL_NEIGHBOURS = np.ones((3, 3))
FAINT, CLEAR = 25, 45  # levels out of 255: what may be ink, and what surely is


@dataclass(frozen=True)
class Frame:
    """A raster over part of the plane, with its first row at the top."""

    bounds: Bounds
    size: tuple[int, int]  # columns, rows

    @classmethod
    def over(cls, bounds: Bounds, pixels: int) -> "Frame":
        width, height = bounds[2] - bounds[0], bounds[3] - bounds[1]
        columns, rows = (max(round(pixels * span / max(width, height)), 1) for span in (width, height))
        return cls(bounds, (columns, rows))

    @property
    def pixel(self) -> float:
        return (self.bounds[2] - self.bounds[0]) / self.size[0]

    def metres(self, rows: NDArray, columns: NDArray) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The x and y of the centres of pixels."""
        left, bottom, right, top = self.bounds
        across, down = (columns + 0.5) / self.size[0], (rows + 0.5) / self.size[1]
        return left + across * (right - left), top - down * (top - bottom)

    def pixels(self, bounds: Bounds) -> Bounds:
        """The left, top, right and bottom of a box, in pixels from the top left."""
        left, bottom, right, top = self.bounds
        columns = (np.array(bounds[::2]) - left) / (right - left) * self.size[0]
        rows = (top - np.array(bounds[1::2])) / (top - bottom) * self.size[1]
        return columns[0], rows[1], columns[1], rows[0]

    def covered_by(self, geometry: shapely.Geometry) -> Mask:
        shapely.prepare(geometry)
        return shapely.intersects_xy(geometry, *self.metres(*np.ogrid[: self.size[1], : self.size[0]]))


class Ink(NamedTuple):
    mask: Mask
    frame: Frame


def highest(values: NDArray, reach: int) -> NDArray:
    """The highest value within `reach` pixels of each. A mask grows by that much."""
    return _filtered(values, cv2.MORPH_DILATE, reach)


def lowest(values: NDArray, reach: int) -> NDArray:
    return _filtered(values, cv2.MORPH_ERODE, reach)


def _filtered(values: NDArray, operation: int, reach: int) -> NDArray:
    numbers = values.astype(np.uint8) if values.dtype == bool else values
    return cv2.morphologyEx(numbers, operation, np.ones((2 * reach + 1,) * 2, np.uint8)).astype(
        values.dtype, copy=False
    )


def chroma_of(colours: Levels) -> Levels:
    """How far each pixel is from grey."""
    red, green, blue = np.moveaxis(colours, -1, 0)
    return np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)


def components_with(mask: Mask, seeds: Mask) -> Mask:
    """The connected parts of a mask that hold a seed."""
    count, labels = cv2.connectedComponents(mask.astype(np.uint8))
    return mask & (np.bincount(labels[seeds], minlength=count) > 0)[np.asarray(labels, int)]


def inked(strength: Levels, peak: Levels, sure: Mask, reach: int) -> Mask:
    """Each mark with a `sure` pixel, out to half its `peak`, so that blur does not join it to its neighbours."""
    # JPEG scatters fainter specks over a block's width around each mark.
    return components_with(strength > 0.45 * peak, sure & (strength > 0.4 * highest(strength, 4 * reach)))
