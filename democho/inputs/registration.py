"""Find the template in a picture, by its markers or its edges, and straighten it."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from democho.figures.template import MARKERS, draw_view, marker_corners
from democho.inputs.raster import Bounds, Frame, Levels, Mask, chroma_of, highest, lowest
from democho.mission import Mission
from democho.mission.view import view_bounds

Picture = NDArray[np.uint8]  # rows, columns, and red, green and blue
Corners = NDArray[Any]  # columns and rows from the picture's top left corner

# Each as a share of the lightest level nearby, so that shadows do not matter.
WALL_SHADE, SURROUND_SHADE = 0.8, 0.955
BLURRED_WALL_SHADE = 0.85  # between the wall's line, when blurred, and the grey floor at 0.9
WALL_SEEN = 0.95  # the share of the walls that has to be in place
MARKED_SLACK, UNMARKED_SLACK = 7, 3  # pixels of 1,000 that the walls may be out by; paper is never quite flat
MOST_TILT = 25  # degrees, without markers
OUTLINES = 6  # tried, from the largest: the desk, the paper and the template come before the wall


class View:
    """What the template of a mission shows between its markers."""

    def __init__(self, mission: Mission) -> None:
        self.image = draw_view(mission)
        self.levels = np.asarray(self.image, np.float32)
        self.frame = Frame(view_bounds(mission), self.image.size)
        self.arena = mission.arena.geometry
        self.inside = self.frame.covered_by(self.arena)
        inner = shapely.union_all([wall.geometry for wall in mission.walls]).boundary
        visible = lowest(self.levels, 1) < WALL_SHADE * highest(self.levels, 5)
        lines = (self._along(line) for line in (self.arena.boundary, inner) if line)
        self.walls = [line & visible & (self.levels < WALL_SHADE * 255) for line in lines]

    def _along(self, line: shapely.Geometry) -> Mask:
        mask = np.zeros(self.levels.shape, np.uint8)
        for part in shapely.get_parts(line):
            pixels = np.array([self.frame.pixels((x, y, x, y))[:2] for x, y in part.coords])
            cv2.polylines(mask, [pixels.astype(np.int32)], False, 1)
        return mask > 0


class Straightened(NamedTuple):
    """A picture, pixel for pixel over the view."""

    colours: Levels
    seen: Mask  # what the picture was not cropped short of
    slack: int  # pixels by which its lines may be out of place, or blurred


def find_markers(picture: Picture) -> dict[int, Corners]:
    """The corners of each of the template's markers that is in sight, by its number."""
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.adaptiveThreshWinSizeMin, settings.adaptiveThreshWinSizeMax = 11, 51  # the defaults miss blurred ones
    settings.adaptiveThreshWinSizeStep = 20
    settings.perspectiveRemovePixelPerCell, settings.perspectiveRemoveIgnoredMarginPerCell = 10, 0.3
    settings.minMarkerDistanceRate = 0.03  # or the edge of the paper, on a dark desk, hides the marker beside it
    corners, numbers, _ = cv2.aruco.ArucoDetector(MARKERS, settings).detectMarkers(picture)
    found = zip(np.ravel(numbers).tolist() if corners else [], corners, strict=True)
    return {int(number): np.reshape(marker, (4, 2)) + 0.5 for number, marker in found if number < 4}


def turn_of(marker: Corners) -> float:
    """Degrees counter-clockwise."""
    across, down = marker[1] + marker[2] - marker[0] - marker[3]
    return round(-math.degrees(math.atan2(down, across)) / 90) * 90 % 360


def by_markers(picture: Picture, markers: dict[int, Corners], view: View) -> Straightened | None:
    known = marker_corners(view.frame.size)[list(markers)].reshape(-1, 2)
    return _straighten(picture, np.concatenate(list(markers.values())), known, view, MARKED_SLACK)


def by_edges(picture: Picture, view: View) -> Iterator[Straightened]:
    """Each way in which a nearly upright picture without markers may hold the view, likeliest first."""
    whole = _corners((0, 0, *view.frame.size))
    if found := _straighten(picture, _corners((0, 0, picture.shape[1], picture.shape[0])), whole, view, 0):
        yield found
    for seen, known in _edges(picture, view):
        found = _straighten(picture, seen, known, view, UNMARKED_SLACK)
        if found and not _is_ink(found, view.walls[0]):
            yield found


def _edges(picture: Picture, view: View) -> Iterator[tuple[Corners, Corners]]:
    """What may be the corners of the view, or of the box around the wall, each with where the view has them."""
    grey = cv2.GaussianBlur(np.minimum.reduce(cv2.split(picture)).astype(np.float32), (0, 0), 0.8)
    lightest = highest(grey, 4)
    for edge in _outlines(grey < SURROUND_SHADE * lightest):
        if (corners := _as_sheet(edge)) is not None:
            yield corners, _corners((0, 0, *view.frame.size))
    box = _corners(view.frame.pixels(view.arena.buffer(1.5 * view.frame.pixel).bounds))  # half the line's width
    # Against the first, a black patch continues the wall. Against the second, the edge of a shadow does not.
    for paper in lightest, lowest(lightest, 4):
        for wall in _outlines(grey < WALL_SHADE * paper):
            yield _corners((*wall.min(axis=0), *wall.max(axis=0) + 1)), box


def _is_ink(found: Straightened, wall: Mask) -> bool:
    """A shape drawn on a blank page may have the outline of the arena, but not the grey of its wall."""
    shades = (lowest(found.colours, found.slack) / np.maximum(highest(found.colours, 30), 1))[wall]
    return bool(np.median(shades) < 0.25 or np.median(chroma_of(shades)) > 0.15)


def _corners(box: Bounds) -> Corners:
    left, top, right, bottom = box
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)


def _outlines(mask: Mask) -> list[Corners]:
    outlines = cv2.findContours(lowest(highest(mask, 1), 1).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    largest = sorted(outlines, key=lambda outline: -math.prod(cv2.boundingRect(outline)[2:]))[:OUTLINES]
    return [outline.reshape(-1, 2) for outline in largest if min(cv2.boundingRect(outline)[2:]) > 10]


def _as_sheet(outline: Corners) -> Corners | None:
    """Its four corners, clockwise from the top left, if it has four and it is plain which is the top."""
    hull = cv2.convexHull(outline)
    if len(hull) < 4:
        return None
    corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2) + 0.5
    if len(corners) != 4 or cv2.contourArea(corners) > 1.03 * cv2.contourArea(hull):
        return None
    across, down = (corners - corners.mean(axis=0)).T
    corners = corners[np.argsort(np.arctan2(down, across))]
    rightwards = np.roll(corners, -1, axis=0) - corners
    level = rightwards[:, 0] / np.hypot(*rightwards.T)
    return np.roll(corners, -level.argmax(), axis=0) if level.max() > math.cos(math.radians(MOST_TILT)) else None


def _straighten(picture: Picture, seen: Corners, known: Corners, view: View, most_slack: int) -> Straightened | None:
    """None unless the walls are then where the view has them."""
    scale = math.sqrt(shapely.multipoints(seen).convex_hull.area / shapely.multipoints(known).convex_hull.area)
    homography = cv2.findHomography(seen - 0.5, known - 0.5)[0]
    if homography is None or scale < 0.15:  # the wall's line would be under half a pixel wide
        return None
    colours = cv2.warpPerspective(picture, homography, view.frame.size, borderMode=cv2.BORDER_REPLICATE)
    in_sight = cv2.warpPerspective(np.ones(picture.shape[:2], np.uint8), homography, view.frame.size) > 0
    darkest = np.minimum.reduce(cv2.split(colours))
    # Ink may hide the wall: a stroke has paper beside it, and a filled region is darker than any shadow.
    paper = np.maximum(highest(darkest, 30), np.percentile(darkest[::8, ::8], 90) / 3)
    for slack in range(most_slack + 1):
        dark = lowest(darkest, slack) < BLURRED_WALL_SHADE * paper
        if all(np.sum(dark[line]) >= WALL_SEEN * line.sum() for line in view.walls):
            if np.mean(in_sight[view.inside]) < 0.995:
                return None
            return Straightened(colours.astype(np.float32), in_sight, slack + math.ceil(1.5 * max(1 / scale, 1)))
    return None
