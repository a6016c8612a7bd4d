"""Find the arena in a picture, and tell the ink from the floor."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from democho.core.errors import InputError
from democho.figures.template import BLACK, GREY, SURROUND, WHITE, draw_template
from democho.mission import Mission
from democho.mission.view import light_spots, view_bounds

Mask = NDArray[np.bool_]
Levels = NDArray[np.int16]
Bounds = tuple[float, float, float, float]

QUARTER_TURNS = (0, 90, 180, 270)
COMPARED_PIXELS = 300  # along the longer side, when asking whether a picture shows the arena
OUTLINE_CONTRAST = 30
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
        return left + (columns + 0.5) * (right - left) / self.size[0], top - (rows + 0.5) * (top - bottom) / self.size[
            1
        ]

    def covered_by(self, geometry: shapely.Geometry) -> Mask:
        shapely.prepare(geometry)
        return shapely.intersects_xy(geometry, *self.metres(*np.ogrid[: self.size[1], : self.size[0]]))


class Ink(NamedTuple):
    mask: Mask
    frame: Frame


def find_ink(picture: Image.Image, mission: Mission, rotation: float | None) -> Ink:
    """`picture` is the mission's template with ink on it, or any view from above with marks in colour."""
    template = draw_template(mission)
    if found := _upright(picture, rotation, lambda turned: _as_template(turned, template, mission)):
        frame = Frame(view_bounds(mission), template.size)
        return Ink(_template_ink(found, template, frame.covered_by(mission.arena.geometry)), frame)
    if found := _upright(picture, rotation, lambda turned: _as_top_view(turned, template, mission)):
        frame = Frame.over(mission.arena.geometry.bounds, max(template.size))
        return Ink(_top_view_ink(found, frame, mission), frame)
    turned = "" if rotation is None else f", turned by {rotation:g}° counter-clockwise"
    raise InputError(
        f"the picture does not show this mission's walls and floor{turned}. Draw in black or a colour on the picture "
        "from `democho template`. In any other view from above, the marks have to be in colour "
        "and the whole wall in sight; if it is turned by other than quarter turns, give --rotation."
    )


def _upright(
    picture: Image.Image, rotation: float | None, recognise: Callable[[Image.Image], Image.Image | None]
) -> Image.Image | None:
    """The recognised part, turned back. With no rotation given, the floor has to settle it."""
    matches = {}
    for angle in QUARTER_TURNS if rotation is None else (rotation,):
        turned = picture.rotate(-angle, Image.Resampling.BILINEAR, expand=True, fillcolor=(_background(picture),) * 3)
        if part := recognise(turned):
            if angle == 0:
                return part
            matches[angle] = part
    if len(matches) > 1:
        angles = " or ".join(f"{angle}°" for angle in matches)
        raise InputError(f"the picture is turned by {angles} counter-clockwise. Say which with --rotation.")
    return next(iter(matches.values()), None)


def _background(picture: Image.Image) -> int:
    grey = np.asarray(picture.convert("L"))
    return int(np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])))


def _levels(picture: Image.Image, size: tuple[int, int]) -> tuple[Levels, Levels]:
    """How light each pixel is, and how far from grey."""
    scaled = picture.resize(size, Image.Resampling.BILINEAR).convert("RGB")
    red, green, blue = (np.asarray(band, np.int16) for band in scaled.split())
    chroma = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    return np.asarray(scaled.convert("L"), np.int16), chroma


def _largest_thing(picture: Image.Image, contrast: int = OUTLINE_CONTRAST) -> tuple[int, int, int, int]:
    """The box around the widest connected thing that stands out from the picture's background."""
    standing_out = np.abs(np.asarray(picture.convert("L"), np.int16) - _background(picture)) > contrast
    # A thin outline breaks up where it is slanted, so near pieces count as one.
    labels = ndimage.label(ndimage.maximum_filter(standing_out, 5))[0] * standing_out
    boxes = [(columns.start, rows.start, columns.stop, rows.stop) for rows, columns in ndimage.find_objects(labels)]
    return max(boxes, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]), default=(0, 0, *picture.size))


def _has_a_blot(differs: Mask) -> bool:
    """Is there more than the fringes that resizing and compression leave along edges?"""
    return bool(ndimage.minimum_filter(differs, 5, mode="constant").any())


def _crops(picture: Image.Image, template: Image.Image) -> Iterator[Image.Image]:
    """What the template would be if the picture is all of it, holds it on a larger canvas, or was cropped from it."""
    yield picture
    yield picture.crop(_largest_thing(picture, 12))
    seen, known = (np.reshape(_largest_thing(image), (2, 2)) for image in (picture, template))
    scale = (seen[1] - seen[0]) / (known[1] - known[0])
    if 0.1 < scale.min() <= scale.max() < 4:
        canvas = Image.new("RGB", np.round(scale * template.size).astype(int).tolist(), (SURROUND,) * 3)
        canvas.paste(picture, np.round(scale * known[0] - seen[0]).astype(int).tolist())
        yield canvas


def _as_template(picture: Image.Image, template: Image.Image, mission: Mission) -> Image.Image | None:
    frame = Frame.over(view_bounds(mission), COMPARED_PIXELS)
    expected, _ = _levels(template, frame.size)
    inside = frame.covered_by(mission.arena.geometry)
    wall = ndimage.maximum_filter(inside, 3) & ndimage.maximum_filter(~inside, 3)
    for crop in _crops(picture, template):
        grey, chroma = _levels(crop, frame.size)
        difference, neutral = np.abs(grey - expected), chroma < 12
        # The wall's line pins the picture down: a crop of even a few pixels moves it.
        bare_wall = wall & neutral & (ndimage.minimum_filter(grey, 5) > BLACK - 12)
        in_place = np.sum(difference[bare_wall] > FAINT) <= 0.1 * bare_wall.sum()
        floor_like = np.any([np.abs(grey - tone) <= 6 for tone in (BLACK, GREY, SURROUND, WHITE)], axis=0)
        another_floor = _has_a_blot(inside & neutral & floor_like & (difference > 12))
        if in_place and np.mean(difference[~inside & ~wall] > 12) < 0.2 and not another_floor:
            return crop
    return None


def _template_ink(picture: Image.Image, template: Image.Image, inside: Mask) -> Mask:
    grey, chroma = _levels(picture, template.size)
    expected, _ = _levels(template, template.size)
    blur = 2 * int(np.ceil(1.5 * max(template.width / picture.width, template.height / picture.height, 1))) + 1
    darker, lighter = ndimage.minimum_filter(expected, blur) - grey, grey - ndimage.maximum_filter(expected, blur)
    # Beside real ink, JPEG leaves a pale halo. Outside the arena, a lamp may have been cropped away.
    lighter[~inside | (ndimage.maximum_filter(np.maximum(darker, chroma), 3 * blur) > CLEAR)] = 0
    strength = np.maximum(np.maximum(darker, lighter), chroma)
    strength[:blur] = strength[-blur:] = strength[:, :blur] = strength[:, -blur:] = 0
    return _inked(strength, blur)


def _inked(strength: Levels, blur: int) -> Mask:
    """Each mark out to where it has faded by half, so that blur does not join it to its neighbours."""
    peak = ndimage.maximum_filter(strength, 2 * blur + 1)
    faint = strength > np.maximum(FAINT, 0.45 * peak)
    labels, _ = ndimage.label(faint, np.ones((3, 3)))
    # JPEG scatters fainter specks over a block's width around each mark.
    sure = strength > np.maximum(CLEAR, 0.4 * ndimage.maximum_filter(strength, 8 * blur + 1))
    return faint & np.isin(labels, np.unique(labels[sure]))


def _as_top_view(picture: Image.Image, template: Image.Image, mission: Mission) -> Image.Image | None:
    """Other programs have their own greys, so each of the floor's tones only has to be even, and black the darkest."""
    arena, crop = mission.arena.geometry, picture.crop(_largest_thing(picture))
    frame = Frame.over(arena.bounds, COMPARED_PIXELS)
    grey, chroma = _levels(crop, frame.size)
    uncoloured = ndimage.maximum_filter(chroma, 3) < FAINT
    drawn = ndimage.maximum_filter(np.abs(grey - _background(picture)) > 8, 7)
    if np.mean(drawn[frame.covered_by(arena.boundary.buffer(frame.pixel))]) < 0.95:
        return None
    inside = frame.covered_by(arena.buffer(-2 * frame.pixel))
    tones = np.where(inside, _template_over(frame, template, mission) // 16, -1)
    seen = {tone: np.median(grey[uncoloured & (tones == tone)]) for tone in np.unique(tones[uncoloured & inside])}
    if any(_has_a_blot(uncoloured & (tones == tone) & (np.abs(grey - level) > CLEAR)) for tone, level in seen.items()):
        return None
    black, plain, white = (seen.get(tone // 16, np.nan) for tone in (BLACK, GREY, WHITE))
    return None if black > plain - CLEAR or black > white - CLEAR or abs(plain - white) < 15 else crop


def _template_over(frame: Frame, template: Image.Image, mission: Mission) -> Levels:
    left, bottom, right, top = view_bounds(mission)
    x, y = np.array(frame.bounds[::2]), np.array(frame.bounds[1::2])
    (x0, x1), (y1, y0) = (x - left) / (right - left) * template.width, (top - y) / (top - bottom) * template.height
    return np.asarray(template.resize(frame.size, Image.Resampling.NEAREST, (x0, y0, x1, y1)), np.int16)


def _top_view_ink(picture: Image.Image, frame: Frame, mission: Mission) -> Mask:
    _, chroma = _levels(picture, frame.size)
    hue = np.asarray(picture.resize(frame.size).convert("HSV").getchannel("H"))
    # Yellow is a lamp where the mission has one, and may be one that is switched off outside the arena.
    lamps = shapely.MultiPoint(light_spots(mission)).buffer(0.3) | (
        mission.arena.geometry.envelope - mission.arena.geometry
    )
    chroma[frame.covered_by(lamps) & (hue > 25) & (hue < 50)] = 0
    walls = shapely.union_all([mission.arena.geometry.boundary, *(wall.geometry for wall in mission.walls)])
    on_walls = frame.covered_by(walls.buffer(3 * frame.pixel))
    if np.mean(chroma[on_walls] > FAINT) > 0.3:  # the walls themselves are in colour
        chroma[frame.covered_by(walls.buffer(12 * frame.pixel))] = 0
    return _inked(chroma, 2 * int(np.ceil(max(frame.size[0] / picture.width, 1))) + 1)
