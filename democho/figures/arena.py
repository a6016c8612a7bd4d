"""An arena seen from above, to scale."""

from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.image import AxesImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from democho.figures import palette
from democho.mission import FloorImage, Mission
from democho.mission.view import light_spots, view_bounds


def draw_arena(axes: Axes, mission: Mission, *, starts: bool = True, scale: float = 1) -> None:
    """Draw the floor, walls, lights and starts, frame them in metres, and hide the axes' own lines.

    `scale` thins the walls and shrinks the lights, for a small panel.
    """
    floor = draw_shape(axes, mission.arena.geometry, facecolor=palette.FLOOR["grey"], linewidth=0, zorder=0)
    if mission.floor_image:
        _draw_floor_image(axes, mission.floor_image).set_clip_path(floor)
    for patch in mission.patches:
        draw_shape(axes, patch.geometry, facecolor=palette.FLOOR[patch.colour], linewidth=0).set_clip_path(floor)
    if starts:
        _draw_starts(axes, mission)
    walls = shapely.union_all([wall.geometry for wall in mission.walls])
    draw_shape(axes, walls, color=palette.WALL, linewidth=scale, zorder=2)
    draw_shape(axes, mission.arena.geometry, fill=False, edgecolor=palette.WALL, linewidth=2 * scale, zorder=2)
    for x, y in light_spots(mission):
        axes.plot(x, y, marker=(12, 1, 0), markersize=17 * scale, color=palette.LIGHT, markeredgewidth=0, zorder=2)
    left, bottom, right, top = view_bounds(mission)
    axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    axes.set_axis_off()


def draw_shape(axes: Axes, geometry: shapely.Geometry, **style: Any) -> PathPatch:
    """Draw the polygons of a geometry, with their holes. `style` is as for any matplotlib patch."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(geometry)))
    outline = Path.make_compound_path(*(Path(np.asarray(ring.coords), closed=True) for ring in rings))
    patch = PathPatch(outline, **style)
    axes.add_artist(patch)
    return patch


def _draw_floor_image(axes: Axes, image: FloorImage) -> AxesImage:
    (x, y), (width, height) = image.centre, image.size
    return axes.imshow(
        image.shades,
        cmap=LinearSegmentedColormap.from_list("floor", list(palette.FLOOR.values())),
        vmin=0,
        vmax=255,
        origin="upper",
        extent=(x - width / 2, x + width / 2, y - height / 2, y + height / 2),
        zorder=0.5,
    )


def _draw_starts(axes: Axes, mission: Mission) -> None:
    regions = shapely.union_all([region.geometry for region in mission.start_regions])
    inside = regions.intersection(mission.arena.geometry)
    draw_shape(axes, inside, fill=False, edgecolor=palette.START, linewidth=0.9, linestyle=(0, (4, 3)))
    if mission.fixed_starts:
        x, y = np.array([start[:2] for start in mission.fixed_starts]).T
        axes.plot(x, y, "+", markersize=4, color=palette.START, zorder=1)
