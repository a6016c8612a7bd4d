"""The changes to an arena, in a few sentences. The mission file has every coordinate."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import shapely

from democho.methods.cues.fitting import NARROWEST
from democho.methods.cues.layouts import Layout
from democho.mission import Light, Mission, Patch

MOST_LISTED = 3  # patches of one colour that get a sentence each


def changes(before: Mission, after: Mission, layout: Layout) -> Iterator[str]:
    for colour, same in groupby(after.patches[len(before.patches) :], lambda patch: patch.colour):
        patches = list(same)
        if layout.rail and colour != layout.colour:
            yield _rail(patches)
        elif layout.seats:
            yield _seats(patches, " on top" * bool(layout.rail))
        elif len(patches) > MOST_LISTED:
            yield f"Lay {len(patches)} {colour} patches under the sketch, together {_extent(patches)}."
        else:
            yield from (f"Lay a {colour} patch under the sketch, {_extent([patch])}." for patch in patches)
    yield from (_lamp(lamp, before) for lamp in layout.lamps)


def _extent(patches: Sequence[Patch]) -> str:
    left, bottom, right, top = shapely.total_bounds([patch.geometry for patch in patches])
    x, y = np.round([(left + right) / 2, (bottom + top) / 2], 2) + 0
    return f"{100 * (right - left):.0f} × {100 * (top - bottom):.0f} cm, centred on ({x:g}, {y:g})"


def _rail(patches: Sequence[Patch]) -> str:
    rail = f"a {patches[0].colour} line" if len(patches) == 1 else f"{len(patches)} {patches[0].colour} lines"
    return (
        f"Lay {rail} along the sketch for robots to follow, at least {100 * NARROWEST:.0f} cm wide, "
        f"within {_extent(patches)}."
    )


def _seats(patches: Sequence[Patch], where: str) -> str:
    widths = sorted({round(200 * shapely.maximum_inscribed_circle(p.geometry, 1e-4).length) for p in patches})
    across = f"{widths[0]} to {widths[-1]}" if len(widths) > 1 else widths[0]
    shape = "disc" if all(patch.shape == "circle" for patch in patches) else "piece"
    seats = f"{len(patches)} {patches[0].colour} {shape}{'s' * (len(patches) > 1)}"
    return f"Lay {seats}{where}, {across} cm wide: one wherever a robot is to stand."


def _lamp(lamp: Light, mission: Mission) -> str:
    x, y = lamp.position
    where = "over the arena" if shapely.intersects_xy(mission.arena.geometry, x, y) else "outside the walls"
    return (
        f"Put a light {where} at ({x:g}, {y:g}), {100 * lamp.height:.0f} cm above the floor, "
        f"with an intensity of {lamp.intensity:g}."
    )
