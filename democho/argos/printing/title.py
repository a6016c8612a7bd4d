"""A heading that holds a user's name, in whatever script."""

import logging

import numpy as np
from reportlab.lib.units import mm

from democho.argos.printing.document import ENCODING, Colour, Document
from democho.argos.rendering import without_controls

MOST_LETTERS = 80  # a heading has room for fewer, unless they are very narrow
NO_FONT = "[U+…] stands for a character that no font on this computer has. Install a font for it, and export again."


def write_title(document: Document, x: float, y: float, title: str, size: float, colour: Colour, room: float) -> None:
    """It is cut short to fit in `room` millimetres."""
    title = without_controls(title)
    if title.encode(ENCODING, "replace").decode(ENCODING) != title:
        _draw_outlines(document, x, y, title, size, colour, room)
        return
    fitting = (text for text in _shortened(list(title)) if document.width(text, size) <= room)
    document.text(x, y, next(fitting), size, colour)


def _draw_outlines(
    document: Document, x: float, y: float, title: str, size: float, colour: Colour, room: float
) -> None:
    """A character that no font has is given by its Unicode number, and the page says so."""
    from matplotlib.font_manager import FontProperties
    from matplotlib.path import Path
    from matplotlib.textpath import TextToPath

    from democho.figures.fonts import fonts_for

    families, missing = fonts_for(title)
    if missing:
        document.text(x, y + 1.3 * size / mm, NO_FONT, size / 2, colour)
        logging.getLogger(__name__).warning("In the heading of a PDF: %s", NO_FONT)
    letters = [f"[U+{ord(letter):04X}]" if letter in missing else letter for letter in title]
    font, converter = FontProperties(family=families, size=size), TextToPath()
    widths = ((text, converter.get_text_width_height_descent(text, font, False)[0]) for text in _shortened(letters))
    fitting = next(text for text, width in widths if width / mm <= room)
    points, codes = converter.get_text_path(font, fitting)
    rings = Path(points, codes).to_polygons()
    document.fill_rings(
        [np.multiply(ring, size / mm / converter.FONT_SCALE) + np.array([x, y]) for ring in rings], colour
    )


def _shortened(letters: list[str]) -> list[str]:
    counts = range(min(len(letters), MOST_LETTERS), -1, -1)
    return ["".join(letters[:kept]) + "…" * (kept < len(letters)) for kept in counts]
