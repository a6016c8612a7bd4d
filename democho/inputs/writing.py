"""Tell words on a picture from the dots, crosses and rings that stand for robots."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from democho.inputs.raster import Levels, Mask

TALLEST_LETTER = 1.6  # widest dots; a larger letter has room for robots, so it is a drawing
LETTER_GAP = 0.5  # of a letter's size; the letters of a word are closer than this
DENT = 0.17  # of a blob's size; a dot or a ring has no dent this deep, and a cross has four
THIN = 0.2  # of a blob's size; no pixel of a letter is deeper inside it than this
SLENDER = 0.65  # of the dots' radius; writing among them is thinner than this
WINDING = 1.8  # the outline of joined letters is this many times as long as a band stretched round them


class Blob(NamedTuple):
    """Connected ink. `corner` is the row and column in the picture at which `mask` starts."""

    mask: Mask
    corner: NDArray[np.int64]

    @property
    def size(self) -> int:
        return max(self.mask.shape)

    @property
    def depth(self) -> Levels:
        """How far each pixel is from the nearest one without ink."""
        return cv2.distanceTransform(np.pad(self.mask, 1).astype(np.uint8), cv2.DIST_L2, 0)[1:-1, 1:-1]

    @property
    def centre(self) -> NDArray[np.float64]:
        return self.corner + np.argwhere(self.mask).mean(axis=0)


def find_writing(blobs: list[Blob], widest_dot: float) -> set[int]:
    """The indices of the blobs that are part of a word or a label."""
    found = {index for index, blob in enumerate(blobs) if _is_joined_writing(blob, widest_dot)}
    small = np.flatnonzero([blob.size <= TALLEST_LETTER * widest_dot for blob in blobs])
    if not len(small):
        return found
    letters = np.array([_is_letter(blobs[index]) for index in small])
    words = _close_together([blobs[index] for index in small])
    lengths = np.bincount(words)
    # Some letters, such as o, x and l, look like marks, so a third of a word is enough.
    is_word = (lengths > 1) & (3 * np.bincount(words, letters) >= lengths)
    found.update(small[is_word[words]].tolist())
    # A letter alone, or a word that blur has made a smudge, may be an untidy mark, but not among solid dots.
    depths = [blobs[index].depth.max() for index in small if not _is_thin(blobs[index])]
    if len(depths) > max(2, letters.sum() - 1):  # two dots may be the eyes of a face
        slender = SLENDER * np.median(depths)
        for index, is_letter in zip(small.tolist(), letters, strict=True):
            width, length = _sides(blobs[index])
            if length <= widest_dot and blobs[index].depth.max() < slender and (is_letter or length > 2 * width):
                found.add(index)
    return found


def _sides(blob: Blob) -> list[float]:
    """The width and the length of the smallest rectangle around it, at any angle."""
    return sorted(cv2.minAreaRect(_outline(blob))[1])


def _outline(blob: Blob) -> NDArray:
    return cv2.findContours(blob.mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0][0]


def _is_thin(blob: Blob) -> bool:
    return bool(blob.depth.max() < THIN * blob.size + 0.5)


def _is_letter(blob: Blob) -> bool:
    outline = _outline(blob)
    if len(outline) < 4 or not _is_thin(blob):
        return False
    # In order, since OpenCV refuses a hull that is not, as where a thin line is passed twice.
    dents = cv2.convexityDefects(outline, np.sort(cv2.convexHull(outline, returnPoints=False), axis=0))
    return dents is not None and bool(0 < np.sum(dents[..., 3] / 256 > max(DENT * blob.size, 1.5)) < 4)


def _is_joined_writing(blob: Blob, widest_dot: float) -> bool:
    outline, (height, length) = _outline(blob), _sides(blob)
    winding = cv2.arcLength(outline, True) > WINDING * cv2.arcLength(cv2.convexHull(outline), True)
    return winding and height <= widest_dot and length > 1.5 * height


def _close_together(blobs: Sequence[Blob]) -> NDArray[np.int32]:
    """A number for each blob, which it shares with those as close to it as the letters of a word."""
    corners, shapes = np.array([blob.corner for blob in blobs]), np.array([blob.mask.shape for blob in blobs])
    boxes = shapely.box(*corners.T, *(corners + shapes).T)
    pairs = shapely.STRtree(boxes).query(boxes, "dwithin", LETTER_GAP * shapes.max(axis=1))
    return connected_components(coo_array((np.ones(pairs.shape[1]), tuple(pairs))), directed=False)[1]
