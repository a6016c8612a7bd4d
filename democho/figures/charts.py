"""What charts for papers have in common."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from democho.core.files import replacing


def plain(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e0e3ea", linewidth=0.7)
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=9)
    return axes


def save_figure(figure: Figure, stem: Path) -> None:
    """As PNG, and as PDF with the TrueType fonts that publishers ask for."""
    with replacing(stem.with_name(f"{stem.name}.png")) as scratch:
        figure.savefig(scratch, dpi=160)
    figure.set_layout_engine("none")  # it has been laid out
    with replacing(stem.with_name(f"{stem.name}.pdf")) as scratch, matplotlib.rc_context({"pdf.fonttype": 42}):
        figure.savefig(scratch, metadata={"CreationDate": None})
