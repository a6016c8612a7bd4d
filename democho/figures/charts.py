"""What charts for papers have in common."""

import io

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def plain(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e0e3ea", linewidth=0.7)
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=9)
    return axes


def figure_files(figure: Figure, stem: str) -> dict[str, bytes]:
    """By file name: a PNG, and a PDF with the TrueType fonts that publishers ask for."""
    figure.savefig(png := io.BytesIO(), format="png", dpi=160)
    figure.set_layout_engine("none")  # it has been laid out
    # A font that was added for another script may not be TrueType, so then all are embedded as outlines.
    with matplotlib.rc_context({"pdf.fonttype": 42 if len(matplotlib.rcParams["font.family"]) == 1 else 3}):
        figure.savefig(pdf := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
    return {f"{stem}.png": png.getvalue(), f"{stem}.pdf": pdf.getvalue()}
