"""Ink on a view from straight above that another program drew, with its own greys and with the marks in colour."""

import numpy as np
import shapely
from PIL import Image
from scipy import ndimage

from democho.figures.template import BLACK, GREY, WHITE
from democho.inputs.raster import CLEAR, FAINT, Frame, Ink, Levels, Mask, chroma_of, highest, inked, lowest
from democho.inputs.registration import WALL_SEEN, View
from democho.mission import Mission
from democho.mission.view import light_spots

COMPARED_PIXELS = 400  # along the longer side, when asking whether a picture shows the arena
OUTLINE_CONTRAST = 30
PLAIN = 8  # levels by which a plain background may vary


def top_view_ink(picture: Image.Image, view: View, mission: Mission) -> Ink | None:
    crop, frame = picture.crop(_largest_thing(picture)), Frame.over(view.arena.bounds, COMPARED_PIXELS)
    grey, chroma = _levels(crop, frame.size)
    uncoloured = highest(chroma, 1) < FAINT
    if not _has_the_wall(np.abs(grey - background(picture)), uncoloured, frame, view.arena):
        return None
    if not _has_the_floor(grey, uncoloured & frame.covered_by(view.arena.buffer(-3 * frame.pixel)), frame, view):
        return None
    frame = Frame.over(view.arena.bounds, max(view.frame.size))
    return Ink(_coloured_marks(crop, frame, mission), frame)


def background(picture: Image.Image) -> int:
    grey = np.asarray(picture.convert("L"))
    return int(np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])))


def _levels(picture: Image.Image, size: tuple[int, int]) -> tuple[Levels, Levels]:
    """How light each pixel is, and how far from grey."""
    scaled = picture.resize(size, Image.Resampling.BILINEAR)
    return np.asarray(scaled.convert("L"), np.float32), chroma_of(np.asarray(scaled, np.float32))


def _largest_thing(picture: Image.Image) -> tuple[int, int, int, int]:
    """The box around the widest connected thing that stands out from the picture's background."""
    standing_out = np.abs(np.asarray(picture.convert("L"), np.int16) - background(picture)) > OUTLINE_CONTRAST
    # A thin outline breaks up where it is slanted, so near pieces count as one.
    labels = ndimage.label(highest(standing_out, 2))[0] * standing_out
    boxes = [(columns.start, rows.start, columns.stop, rows.stop) for rows, columns in ndimage.find_objects(labels)]
    return max(boxes, key=lambda box: (box[2] - box[0]) * (box[3] - box[1]), default=(0, 0, *picture.size))


def _has_the_wall(contrast: Levels, uncoloured: Mask, frame: Frame, arena: shapely.Geometry) -> bool:
    """Something is drawn all along the wall, and nothing grey beyond it. A tilt or perspective fails one or both."""
    wall = frame.covered_by(arena.boundary.buffer(frame.pixel))
    beyond = uncoloured & ~frame.covered_by(arena.buffer(3 * frame.pixel))
    is_drawn = np.mean(highest(contrast > PLAIN, 2)[wall]) >= WALL_SEEN
    # A coloured shape is not an arena, though the thin line of a wall may be in colour.
    is_a_mark = np.mean(uncoloured[frame.covered_by(arena.buffer(-7 * frame.pixel).boundary.buffer(frame.pixel))]) < 0.2
    return bool(is_drawn and not is_a_mark and np.sum(contrast[beyond] > PLAIN) <= 0.03 * beyond.sum())


def _has_the_floor(grey: Levels, bare: Mask, frame: Frame, view: View) -> bool:
    """Each of the floor's tones only has to be even, and black the darkest."""
    expected = view.image.resize(frame.size, Image.Resampling.NEAREST, view.frame.pixels(frame.bounds))
    tones = np.asarray(expected) // 16
    seen = {tone: np.median(grey[bare & (tones == tone)]) for tone in np.unique(tones[bare])}
    for tone, level in seen.items():
        # Resizing and compression leave narrower fringes than this along edges.
        if lowest(np.pad(bare & (tones == tone) & (np.abs(grey - level) > CLEAR), 1), 3).any():
            return False
    black, plain, white = (seen.get(tone // 16, np.nan) for tone in (BLACK, GREY, WHITE))
    return not (black > plain - CLEAR or black > white - CLEAR or abs(plain - white) < 15)


def _coloured_marks(picture: Image.Image, frame: Frame, mission: Mission) -> Mask:
    _, chroma = _levels(picture, frame.size)
    hue = np.asarray(picture.resize(frame.size).convert("HSV").getchannel("H"))
    arena = mission.arena.geometry
    # Yellow is a lamp where the mission has one, and may be one that is switched off outside the arena.
    lamps = shapely.MultiPoint(light_spots(mission)).buffer(0.3) | (arena.envelope - arena)
    chroma[frame.covered_by(lamps) & (hue > 25) & (hue < 50)] = 0
    walls = shapely.union_all([arena.boundary, *(wall.geometry for wall in mission.walls)])
    on_walls = frame.covered_by(walls.buffer(3 * frame.pixel))
    if np.mean(chroma[on_walls] > FAINT) > 0.3:  # the walls themselves are in colour
        chroma[frame.covered_by(walls.buffer(12 * frame.pixel))] = 0
    reach = 2 * int(np.ceil(max(frame.size[0] / picture.width, 1))) + 1
    return inked(chroma, np.maximum(highest(chroma, reach), CLEAR), chroma > CLEAR, reach)
