"""Take the light, the printer and the camera out of a picture of the template.

All three multiply what was drawn, so the work is in logarithms. Light varies gently or reaches the edge of the
paper, whereas ink has a sharp outline all round.
"""

from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage

from democho.figures.template import BLACK, GREY, SURROUND, WHITE
from democho.inputs.raster import Levels, Mask, chroma_of, components_with, highest, lowest
from democho.inputs.registration import Straightened

SHRINK = 4  # light is found on a smaller picture, which averages out noise and makes blurred ink sharp again
STEP = 0.06  # the least sharp change that counts; from the grey floor to the surround is 0.11
SAME, SAME_IN_PRINT = 0.06, 0.2  # paper on two sides of a line differs by less than this
DEEPEST_SHADOW, STRONGEST_TINT = -1.3, 0.5  # light may fall to 27%, and a lamp's shadow be filled by blue daylight
NESTED = 4  # rings within rings


class Lighting(NamedTuple):
    colours: Levels  # as under even, white light
    expected: Levels  # the view, in the tones that the picture has for it
    doubt: Levels  # the factor by which a pixel may be darker or lighter, as at the edge of a shadow
    steps: Mask  # sharp changes that the view does not have, on the smaller picture
    is_exact: bool  # the picture has the template's own levels, so it was never on paper


def even_out(picture: Straightened, view: Levels) -> Lighting:
    size = view.shape[::-1]
    flat = picture.seen & (highest(view, picture.slack + 3) - lowest(view, picture.slack + 3) < 8)
    known, tones = _shrunk(flat.astype(np.float32)) > 0.99, _shrunk(view)
    known[[0, -1]] = known[:, [0, -1]] = False  # the edge of the view may show what is beyond it
    colours = np.maximum(_shrunk(picture.colours), 4)
    is_exact = bool(np.median(np.abs(colours - SURROUND).max(axis=2)[known & (tones == SURROUND)]) <= 2)
    is_exact &= bool(np.mean(np.abs(colours - tones[..., None]).max(axis=2)[known] <= 1.5) > 0.2)
    shown = [BLACK, GREY, SURROUND, WHITE]
    curve = shown if is_exact else [_tone(level, colours, tones, known) for level in shown]
    gain = _filled(np.log(colours / np.interp(tones, shown, curve)[..., None]).astype(np.float32), known)
    steps = _steps(gain)
    paper = _paper(gain, steps, known, SAME if is_exact else SAME_IN_PRINT)
    light = cv2.GaussianBlur(_filled(gain, paper), (0, 0), 1)
    level = light.mean(axis=2)
    doubt = np.maximum(level - lowest(level, 3), highest(level, 3) - level)
    return Lighting(
        picture.colours / cv2.resize(np.exp(light), size),
        np.interp(np.arange(256), shown, curve).astype(np.float32)[view.astype(np.uint8)],
        cv2.resize(np.exp(doubt), size),
        steps,
        is_exact,
    )


def _shrunk(levels: Levels) -> Levels:
    return cv2.resize(levels, None, fx=1 / SHRINK, fy=1 / SHRINK, interpolation=cv2.INTER_AREA)


def _filled(values: Levels, known: Mask) -> Levels:
    """Each pixel that is not known takes the value of the nearest that is."""
    return values[tuple(ndimage.distance_transform_edt(~known, return_distances=False, return_indices=True))]


def _tone(level: int, colours: Levels, tones: Levels, known: Mask) -> float:
    """What became of a level, measured against the grey floor beside it. An unlikely change is ink or another floor."""
    grey = known & (np.abs(tones - GREY) < 2)
    beside = known & (np.abs(tones - level) < 2) & highest(grey, 9)
    if level == GREY or not beside.any():
        return level
    changes = np.log(colours / _filled(colours, grey))[beside]
    change = np.median(changes.mean(axis=1))
    # A camera may squeeze the pale tones together, and a printer may double the step to black.
    is_likely = (0.4 if level == BLACK else 0.15) < change / np.log(level / GREY) < 2.1
    return GREY * np.exp(change) if is_likely and np.median(chroma_of(changes)) < STRONGEST_TINT else level


def _steps(gain: Levels) -> Mask:
    near, far = ((highest(gain, reach) - lowest(gain, reach)).max(axis=2) for reach in (1, 4))
    return (near > STEP) & (near > 0.45 * far)


def _paper(gain: Levels, steps: Mask, known: Mask, tolerance: float) -> Mask:
    """Where there is no ink: what reaches the edge of the picture, and what lies just across a line from that."""
    edge = np.ones(steps.shape, bool)
    edge[1:-1, 1:-1] = False
    # Ink and shadows darken, so what is nearly the lightest is paper, in the colour of the light.
    lightness = gain.min(axis=2)
    lit = (lightness >= np.percentile(lightness, 80)) & (lightness <= np.percentile(lightness, 90))
    change = gain - np.median(gain[lit], axis=0)
    bold = (change.mean(axis=2) < DEEPEST_SHADOW) | (chroma_of(change) > STRONGEST_TINT)
    smooth = ~(highest(steps, 1) | highest(bold, 3))  # JPEG smears colour farther than shade
    paper = components_with(smooth, edge if (smooth & edge).any() else lit)
    labels, count = ndimage.label(smooth & ~paper)
    rims = np.where(lowest(smooth, 2), 0, labels)
    for _ in range(NESTED if count and paper.any() else 0):
        differences = np.abs(gain - _filled(gain, paper)).max(axis=2)
        same, total = (np.bincount(rims[mask], minlength=count + 1) for mask in (differences < tolerance, rims > 0))
        joined = (2 * same > total)[labels] & (labels > 0) & ~paper
        if not joined.any():
            break
        paper |= joined
    return paper & known if (paper & known).any() else lit
