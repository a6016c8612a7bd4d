"""What charts for papers have in common."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# With no date, and fixed names for an SVG's parts, the same figure always gives the same file.
METADATA = {"png": None, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def plain(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e0e3ea", linewidth=0.7)
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=9)
    return axes


@contextmanager
def plain_text(families: list[str]) -> Iterator[None]:
    """For figures with users' names in them, which are never read as formulas. `fonts_for` gives the families."""
    with matplotlib.rc_context({"text.parse_math": False, "font.family": families}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # `fonts_for` tells which
        yield


def figure_files(figure: Figure, stem: str, other: str = "png") -> dict[str, bytes]:
    """By file name: a PNG or an SVG, and a PDF with the TrueType fonts that publishers ask for."""
    # A font that was added for another script may not be TrueType, so then all are embedded as outlines.
    fonttype, files = 42 if len(matplotlib.rcParams["font.family"]) == 1 else 3, {}
    with matplotlib.rc_context({"pdf.fonttype": fonttype, "svg.hashsalt": stem}):
        for kind in other, "pdf":
            figure.savefig(stream := io.BytesIO(), format=kind, dpi=160, metadata=METADATA[kind])
            figure.set_layout_engine("none")  # it has been laid out
            files[f"{stem}.{kind}"] = stream.getvalue()
    return files
