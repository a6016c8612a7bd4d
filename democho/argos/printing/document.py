"""A PDF, drawn in millimetres from the bottom left corner of its page.

Every design writes one, so this uses ReportLab: matplotlib takes half a second to import and set up.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import shapely
from PIL import Image
from reportlab.lib.colors import toColor
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from democho.argos.rendering import without_controls
from democho.mission.shapes import Point

FONT, ENCODING = "Helvetica", "cp1252"  # every PDF reader has this font, with the letters of this code page
CAPITAL_HEIGHT = 0.72  # of the font's size
Colour = str | float  # "#rrggbb", or a grey from 0 (black) to 1 (white), which a printer makes with black ink alone
Bounds = tuple[float, float, float, float]  # left, bottom, right and top


class Document:
    """Fonts' sizes and lines' widths are in points."""

    def __init__(self, size: Point, title: str) -> None:
        self._file = io.BytesIO()
        self._canvas = Canvas(self._file, (size[0] * mm, size[1] * mm), invariant=True)
        self._canvas.setTitle(without_controls(title))
        self._canvas.setViewerPreference("PrintScaling", "None")

    def finish(self) -> bytes:
        self._canvas.save()
        return self._file.getvalue()

    def end_page(self) -> None:
        self._canvas.showPage()

    @contextmanager
    def defining(self, name: str, bounds: Bounds) -> Iterator[None]:
        """What is drawn inside is stored once, for any number of pages to `place`."""
        self._canvas.beginForm(name, *(side * mm for side in bounds))
        yield
        self._canvas.endForm()

    def place(self, name: str, x: float = 0, y: float = 0, scale: float = 1) -> None:
        self._canvas.saveState()
        self._canvas.transform(scale, 0, 0, scale, x * mm, y * mm)
        self._canvas.doForm(name)
        self._canvas.restoreState()

    @contextmanager
    def within(self, area: shapely.Geometry) -> Iterator[None]:
        self._canvas.saveState()
        self._canvas.clipPath(self._path(_rings(area), close=True), stroke=0)
        yield
        self._canvas.restoreState()

    def fill(self, area: shapely.Geometry, colour: Colour) -> None:
        self.fill_rings(_rings(area), colour)

    def fill_rings(self, rings: Sequence[Iterable[Point]], colour: Colour) -> None:
        """A ring within another is a hole."""
        if rings:
            self._set_colour(colour)
            self._canvas.drawPath(self._path(rings, close=True), stroke=0, fill=1)

    def outline(self, area: shapely.Geometry, colour: Colour, width: float, dashes: Sequence[float] = ()) -> None:
        if rings := _rings(area):
            self._stroke(self._path(rings, close=True), colour, width, dashes)

    def lines(self, lines: Iterable[Iterable[Point]], colour: Colour, width: float) -> None:
        self._stroke(self._path(lines, close=False), colour, width)

    def image(self, image: Image.Image, bounds: Bounds) -> None:
        left, bottom, right, top = (side * mm for side in bounds)
        self._canvas.drawImage(ImageReader(image), left, bottom, right - left, top - bottom)

    def width(self, text: str, size: float) -> float:
        return self._canvas.stringWidth(text, FONT, size) / mm

    def text(self, x: float, y: float, text: str, size: float, colour: Colour, *, align: float = 0) -> None:
        """`y` is the baseline. The text starts at `x` if `align` is 0, and ends there if it is 1."""
        self._set_colour(colour)
        self._canvas.setFont(FONT, size)
        self._canvas.drawString((x - align * self.width(text, size)) * mm, y * mm, text)

    def label(self, x: float, y: float, text: str, size: float, colour: Colour, *, angle: float = 0) -> None:
        """Centred on a point, on white."""
        across, up, padding = self.width(text, size) / 2, CAPITAL_HEIGHT * size / mm / 2, size / mm / 5
        self._canvas.saveState()
        self._canvas.translate(x * mm, y * mm)
        self._canvas.rotate(angle)
        self.fill(shapely.box(-across - padding, -up - padding, across + padding, up + padding), 1)
        self.text(-across, -up, text, size, colour)
        self._canvas.restoreState()

    def _stroke(self, path: PDFPathObject, colour: Colour, width: float, dashes: Sequence[float] = ()) -> None:
        self._set_colour(colour)
        self._canvas.setLineWidth(width)
        self._canvas.setLineJoin(1)  # round
        self._canvas.setDash(list(dashes))
        self._canvas.drawPath(path)

    def _set_colour(self, colour: Colour) -> None:
        if isinstance(colour, str):
            self._canvas.setFillColor(toColor(colour))
            self._canvas.setStrokeColor(toColor(colour))
        else:
            self._canvas.setFillGray(colour)
            self._canvas.setStrokeGray(colour)

    def _path(self, lines: Iterable[Iterable[Point]], *, close: bool) -> PDFPathObject:
        path = self._canvas.beginPath()
        for line in lines:
            for i, (x, y) in enumerate(line):
                (path.lineTo if i else path.moveTo)(x * mm, y * mm)
            if close:
                path.close()
        return path


def _rings(area: shapely.Geometry) -> list[Iterable[Point]]:
    return [ring.coords[:-1] for ring in shapely.get_rings(shapely.get_parts(area))]
