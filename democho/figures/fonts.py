"""Fonts for users' names, in whatever script."""

from contextlib import suppress
from functools import cache
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

USUAL_FAMILY = "DejaVu Sans"  # comes with matplotlib, and has Greek, Cyrillic, Hebrew and Arabic


class Fonts(NamedTuple):
    families: list[str]  # for matplotlib, which tries them in turn for each character
    missing: frozenset[str]  # the characters that no font on this computer has


def fonts_for(text: str) -> Fonts:
    """The usual font, and as few of the computer's others as the text needs."""
    usual = FT2Font(font_manager.findfont(USUAL_FAMILY))
    families, missing = [USUAL_FAMILY], _lacking(usual, frozenset(filter(str.isprintable, text)))
    while missing:
        font = min(_installed(), key=lambda font: len(_lacking(font, missing)), default=usual)
        if _lacking(font, missing) == missing:
            break
        font_manager.fontManager.addfont(str(font.fname))  # matplotlib's list misses those installed since it was made
        families.append(font.family_name)
        missing = _lacking(font, missing)
    return Fonts(families, missing)


def _lacking(font: FT2Font, characters: frozenset[str]) -> frozenset[str]:
    return frozenset(character for character in characters if not font.get_char_index(ord(character)))


@cache
def _installed() -> list[FT2Font]:
    """Upright ones first. Bitmap fonts cannot be drawn, and a Last Resort font has only boxes."""
    fonts = []
    for path in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):
            fonts.append(FT2Font(path))
    usable = (font for font in fonts if font.scalable and "LastResort" not in font.family_name.replace(" ", ""))
    return sorted(usable, key=lambda font: font.style_name not in ("Regular", "Book"))
