"""Draw one of democho's own SVG diagrams with matplotlib, so that it can be saved as a PDF with embedded fonts."""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch, Patch, PathPatch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

NARROWER = 0.88  # matplotlib's font is wider than the system fonts that the diagrams are laid out for
ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}
PATH_CODES = {"moveTo": Path.MOVETO, "lineTo": Path.LINETO, "qCurveTo": Path.CURVE3}
MARGIN = 2  # units, for the lines on the edge
Style = Mapping[str, str]


def svg_figure(svg: str, inches: float) -> Figure:
    """`inches` is its width. It knows groups, text, rectangles, circles, and paths of lines and quadratic curves."""
    root = fromstring(svg)
    left, top, width, height = map(float, root.attrib["viewBox"].split())
    unit = inches / (width + 2 * MARGIN)
    figure = Figure(figsize=(inches, (height + 2 * MARGIN) * unit))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(left - MARGIN, left + width + MARGIN))
    axes.set_ylim(top + height + MARGIN, top - MARGIN)
    axes.set_axis_off()
    _draw(axes, root, {}, axes.transData, 72 * unit)
    return figure


def _draw(axes: Axes, element: Element, inherited: Style, place: Transform, points: float) -> None:
    """`points` is the size of one of the SVG's units."""
    tag, style = element.tag.rpartition("}")[2], {**inherited, **element.attrib}
    if tag in ("svg", "g"):
        shift = element.get("transform", "translate(0 0)").removeprefix("translate(").removesuffix(")")
        passed = {key: value for key, value in style.items() if key.startswith(("fill", "font"))}
        for child in element:
            _draw(axes, child, passed, Affine2D().translate(*map(float, shift.split())) + place, points)
    elif tag == "text" and element.text:
        x, y = _numbers(style, "x", "y")
        axes.text(
            x,
            y,
            element.text,
            transform=place,
            color=style["fill"],
            size=float(style["font-size"]) * points * NARROWER,
            weight="bold" if "font-weight" in style else "normal",
            ha=ALIGNMENTS[style.get("text-anchor", "start")],
        )
    elif tag in ("rect", "circle", "path") and style.get("opacity") != "0":
        shape, thickness = _shape(tag, style), float(style.get("stroke-width", 1)) * points
        shape.set(transform=place, linewidth=thickness, fc=_paint(style, "fill"), ec=_paint(style, "stroke"))
        axes.add_artist(shape)


def _shape(tag: str, style: Style) -> Patch:
    if tag == "circle":
        x, y, radius = _numbers(style, "cx", "cy", "r")
        return Circle((x, y), radius)
    if tag == "rect":
        x, y, width, height, corner = _numbers(style, "x", "y", "width", "height", "rx")
        return FancyBboxPatch((x, y), width, height, boxstyle=f"round,pad=0,rounding_size={corner}")
    parse_path(style["d"], pen := RecordingPen())
    steps = [(point, PATH_CODES[verb]) for verb, points in pen.value for point in points]
    return PathPatch(Path(*zip(*steps, strict=True)))


def _paint(style: Style, part: str) -> tuple[float, float, float, float]:
    return to_rgba(style.get(part, "none"), float(style.get(f"{part}-opacity", style.get("opacity", 1))))


def _numbers(style: Style, *keys: str) -> list[float]:
    return [float(style.get(key, 0)) for key in keys]
