"""Tell the ink on a picture from the arena under it."""

import cv2
import numpy as np
from PIL import Image, ImageOps

from democho.core.errors import InputError
from democho.figures.template import BLACK, GREY, SURROUND, WHITE
from democho.inputs.lighting import SHRINK, Lighting, even_out
from democho.inputs.raster import CLEAR, Ink, Levels, Mask, chroma_of, components_with, highest, inked, lowest
from democho.inputs.registration import Straightened, View, by_edges, by_markers, find_markers, turn_of
from democho.inputs.top_view import background, top_view_ink
from democho.mission import Mission

QUARTER_TURNS = (0, 90, 180, 270)
FAINTEST = 20  # levels that surely are ink on the grey floor, in a picture without noise
NEUTRAL = 14  # levels of chroma that a grey may have
BLOT = 7  # pixels from a blot's centre to its edge; resizing and compression leave narrower fringes
WIDE_BLOT = 25  # the same, in a photograph, where a pencilled dot is as grey as a black patch
DARKEST_PRINT = 72  # a black patch in a photograph is lighter than this, and a black pen darker
PALEST_PAINT = 135  # a wide blot of a paler grey may as well be a shadow
MOST_BEYOND = 0.15  # the share of what is well beyond the wall that strokes may run over
MOST_OVERSHOOT = 0.6  # more than this along most edges is ink that follows the wall
SHADOW_EDGE = 1.1  # the factor by which light changes within a dot's width there
PEN_SHADE = 0.85  # in a photograph, ink shows if it is darker than this share of the floor


class AnotherFloorError(InputError):
    """The walls are the mission's, and the floor may not be."""


def find_ink(picture: Image.Image, mission: Mission, rotation: float | None) -> Ink:
    """`picture` is the mission's template with ink on it, or any view from above with marks in colour."""
    view, markers = View(mission), find_markers(np.asarray(picture))
    if len(markers) < 3 and len(mirrored := find_markers(np.asarray(ImageOps.mirror(picture)))) >= 3:
        picture, markers = ImageOps.mirror(picture), mirrored  # as a phone's front camera takes it
    if len(markers) < 3:
        turns = {turn_of(marker) for marker in markers.values()}
        return _without_markers(picture, view, mission, turns.pop() if rotation is None and turns else rotation)
    if found := by_markers(np.asarray(picture), markers, view):
        return _template_ink(found, even_out(found, view.levels), view)
    raise InputError(
        "the picture does not show this mission's walls. If the mission has changed, draw on a new template. "
        "For a photograph, lay the paper flat, and keep all of it in sight and in focus."
    )


def _without_markers(picture: Image.Image, view: View, mission: Mission, rotation: float | None) -> Ink:
    """With no rotation given, the picture is upright if it can be, and otherwise the floor has to settle it."""
    matches, refusals = {}, []
    for angle in QUARTER_TURNS if rotation is None else (rotation,):
        turned = picture.rotate(-angle, Image.Resampling.BILINEAR, expand=True, fillcolor=(background(picture),) * 3)
        try:
            if ink := _unmarked_template_ink(turned, view, mission):
                matches[angle] = ink
        except AnotherFloorError as refusal:
            refusals.append(refusal)
        if 0 in matches:
            break
    if len(matches) > 1:
        angles = " or ".join(f"{angle}°" for angle in matches)
        raise InputError(f"the picture is turned by {angles} counter-clockwise. Turn it upright, or give the rotation.")
    if matches:
        return matches.popitem()[1]
    if refusals:
        raise refusals[0]
    described = f", turned by {rotation:g}° counter-clockwise" if rotation else ""
    raise InputError(
        f"the picture does not show this mission's walls and floor{described}. Draw on the mission's template, and "
        "keep the arena and the four corner squares in the picture. In any other view from straight above, the marks "
        "have to be in colour and the whole wall in sight; if it is at a slant, turn it upright or give the rotation."
    )


def _unmarked_template_ink(picture: Image.Image, view: View, mission: Mission) -> Ink | None:
    for found in by_edges(np.asarray(picture), view):
        lighting = even_out(found, view.levels)
        if not _is_askew(lighting.steps, view):
            try:
                return _template_ink(found, lighting, view)
            except AnotherFloorError:
                if ink := top_view_ink(picture, view, mission):
                    return ink
                raise
    return top_view_ink(picture, view, mission)


def _is_askew(steps: Mask, view: View) -> bool:
    """A round arena fits at any angle, but the template's own edges then cut across the corners beyond the wall."""
    beyond = cv2.resize((~highest(view.inside, 2 * SHRINK)).astype(np.uint8), steps.shape[::-1]) > 0
    beyond[:4] = beyond[-4:] = beyond[:, :4] = beyond[:, -4:] = False
    quarters = [np.array_split(half, 2, axis=1) for half in np.array_split(steps & beyond, 2)]
    return sum(quarter.sum() > max(steps.shape) / 8 for half in quarters for quarter in half) >= 3


def _template_ink(found: Straightened, lighting: Lighting, view: View) -> Ink:
    colours = lighting.colours if lighting.is_exact else cv2.GaussianBlur(lighting.colours, (0, 0), 0.7)
    slack = found.slack + 2 * (not lighting.is_exact)  # for a camera's blur and sharpening
    grey, chroma = cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY), chroma_of(colours)
    low, high = _bare_levels(grey, lighting, slack)
    reach = 2 * slack + 1
    _check_floor(grey, (chroma < NEUTRAL) & view.inside, low, high, lighting, view)
    # Beside real ink, JPEG leaves a pale halo. In a photograph, what is lighter than the paper is glare.
    may_be_pale = view.inside & ~highest(np.maximum(low - grey, chroma) > CLEAR, reach + slack) & lighting.is_exact
    # Ink takes away a share of the light, so on a black patch a smaller change means as much.
    boost = GREY / low
    darker, others = (low - grey) * boost, np.maximum(np.where(may_be_pale, (grey - high) * boost, 0), chroma)
    strength = np.maximum(darker, others) * lowest(np.pad(found.seen, 1), reach)[1:-1, 1:-1]
    strength[highest((view.levels < SURROUND - 10) & ~highest(view.inside, 6), 12) & ~view.inside] = 0  # lamps
    # The peak is that of the ink nearby on this pixel's own floor, for a dot may lie half on a patch.
    peak = np.maximum((low - lowest(np.where(darker > 0, grey, WHITE), reach)) * boost, highest(others, reach))
    faintest = _faintest(grey, lighting)
    # JPEG rings beside the template's own lines, so ink there has to be stronger or wider.
    needed = np.where(highest(high - low > FAINTEST, 12), 2.2 * faintest * np.maximum(boost, 1), faintest)
    sure = (strength > needed) | (lowest(strength, 2) > faintest)
    mask = inked(strength, np.maximum(peak, 1.3 * faintest), sure, reach)
    _check_surround(mask, view)
    _check_shadows(mask, strength, chroma, lighting, view)
    if lighting.is_exact:
        return Ink(_across_edges(mask, grey, lighting.expected, 4 * reach), view.frame)
    darkest_floor = np.where(lighting.doubt > SHADOW_EDGE, low, lighting.expected)
    _check_pen(grey, mask & (chroma < NEUTRAL), darkest_floor, view)
    return Ink(mask, view.frame)


def _bare_levels(grey: Levels, lighting: Lighting, slack: int) -> tuple[Levels, Levels]:
    """The darkest and the lightest that each pixel could be without ink."""
    low, high = lowest(lighting.expected, slack), highest(lighting.expected, slack)
    # Cameras and scanners sharpen, which overshoots on both sides of every edge by a share of its contrast.
    contrast, edges = highest(high, 4) - lowest(low, 4), high - low > CLEAR
    shares = highest(np.maximum(low - grey, grey - high), slack + 4)[edges] / contrast[edges]
    overshoot = contrast * min(1.5 * float(np.percentile(shares, 70).clip(0)), MOST_OVERSHOOT) if edges.any() else 0
    return np.maximum(low - overshoot, low / 2) / lighting.doubt, (high + overshoot) * lighting.doubt


def _across_edges(mask: Mask, grey: Levels, expected: Levels, reach: int) -> Mask:
    """Grey ink is between the floor's tones where they meet, so a mark there is completed from its own level."""
    alike = np.abs(grey - lowest(np.where(mask, grey, WHITE), reach)) < 4
    return components_with(mask | (alike & (np.abs(grey - expected) > 12)), mask)


def _faintest(grey: Levels, lighting: Lighting) -> float:
    """The least strength that is surely ink, given the picture's noise."""
    if lighting.is_exact:
        return FAINTEST
    noise = np.median(np.abs(grey - cv2.blur(grey, (9, 9)))[::SHRINK, ::SHRINK])
    return 1.5 * FAINTEST + 6 * float(noise)


def _check_floor(grey: Levels, neutral: Mask, low: Levels, high: Levels, lighting: Lighting, view: View) -> None:
    """Refuse a blot with the grey of a patch, since it may be the floor of another mission."""
    darker, lighter = neutral & (grey < 0.92 * low), neutral & (grey > 1.08 * high)
    if lighting.is_exact:
        floor_like = np.any([np.abs(grey - tone) <= 10 for tone in (BLACK, GREY, SURROUND, WHITE)], axis=0)
        blots = lowest((darker | lighter) & floor_like, BLOT) | lowest(darker & (grey > PALEST_PAINT), WIDE_BLOT)
    else:
        blots = lowest(lighter, BLOT) | lowest(darker & (grey > DARKEST_PRINT), WIDE_BLOT)
    if blots.any():
        x, y = view.frame.metres(*np.argwhere(blots)[blots.sum() // 2])
        raise AnotherFloorError(
            f"the picture does not show this mission's floor at ({x:.2f}, {y:.2f}). If the mission has changed, draw "
            "on a new template. If that is ink, use black or a colour. If it is glare or a shadow, change the light."
        )


def _check_surround(mask: Mask, view: View) -> None:
    beyond = ~highest(view.inside, 15)
    if np.sum(mask & beyond) > MOST_BEYOND * beyond.sum():
        raise InputError(
            "something covers much of the picture outside the arena, such as paint, a hand or a deep shadow. "
            "Draw inside the arena, and photograph the paper alone and in even light."
        )


def _check_shadows(mask: Mask, strength: Levels, chroma: Levels, lighting: Lighting, view: View) -> None:
    """At the edge of a shadow, a mark that is much greyer than the pen may be a piece of the shadow."""
    pen = np.percentile(strength[mask], 90) if mask.any() else 0
    doubtful = highest(lighting.doubt > SHADOW_EDGE, 30) & (chroma < CLEAR) & (strength < 0.6 * pen)
    if (pieces := lowest(mask & ~components_with(mask, mask & ~doubtful), 1) & view.inside).any():
        x, y = view.frame.metres(*np.argwhere(pieces)[0])
        raise InputError(f"at ({x:.2f}, {y:.2f}), ink cannot be told from a shadow. Photograph it again in even light.")


def _check_pen(grey: Levels, grey_ink: Mask, low: Levels, view: View) -> None:
    """Refuse a pen that would not show on a dark part of the floor beside what it drew."""
    solid = lowest(grey_ink, 4)
    if solid.any() and (lowest(PEN_SHADE * low < np.median(grey[solid]), 4) & highest(solid, 60) & view.inside).any():
        raise InputError(
            "the ink is too pale to be told from a black patch or a shadow, so some of it may not show. "
            "Draw in black or a colour, and photograph it in even light."
        )
