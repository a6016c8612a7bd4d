"""Tracks over an arena, in each of several frames."""

import io
import math
import textwrap
from collections.abc import Sequence

from matplotlib.figure import Figure

from democho.core.geometry import Points
from democho.figures import palette
from democho.figures.arena import draw_arena
from democho.mission import Mission

COLUMNS = 4
PANEL = 3.6  # inches


def frames_picture(mission: Mission, panels: Sequence[tuple[str, Points, Points]]) -> bytes:
    """A PNG. Each panel has a title, all the readings, and the robots' last positions."""
    columns, rows = min(len(panels), COLUMNS), math.ceil(len(panels) / COLUMNS)
    figure = Figure((PANEL * max(columns, 2), PANEL * rows + 0.4), layout="constrained")
    for number, (title, points, ends) in enumerate(panels, 1):
        draw_arena(axes := figure.add_subplot(rows, columns, number), mission)
        axes.plot(*points.T, ".", markersize=1, color=palette.ROBOT, alpha=0.5, markeredgewidth=0, zorder=3)
        axes.plot(*ends.T, "o", markersize=5, color=palette.MARK, markeredgecolor="white", zorder=4)
        axes.set_title(textwrap.fill(title, 46, break_on_hyphens=False), fontsize=10, color=palette.INK)
        if number == 1:  # the tracks as given, however far off they lie
            axes.update_datalim(mission.arena.corners)
            axes.autoscale()
    figure.supxlabel("The tracks are blue, and the robots' last positions are pink.", fontsize=10, color=palette.MUTED)
    figure.savefig(stream := io.BytesIO(), format="png", dpi=110)
    return stream.getvalue()
