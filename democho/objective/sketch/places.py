"""Landmarks that a user's function names."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import shapely

from democho.core.errors import InputError
from democho.core.geometry import Points
from democho.objective.sketch.grid import FloorGrid


def ways_to(places: Mapping[str, Any], grid: FloorGrid) -> dict[str, Points]:
    """For each place, the way to it from every node, around obstacles."""
    if not isinstance(places, Mapping):
        raise InputError('a landmarks function has to return places by name, such as {"door": [(0.5, 0)]}.')
    return {f"own landmark {name}": grid.distance_to(_nodes(name, place, grid)) for name, place in places.items()}


def _nodes(name: str, place: Any, grid: FloorGrid) -> np.ndarray:
    try:
        shape = place if isinstance(place, shapely.Geometry) else shapely.MultiPoint(np.atleast_2d(place))
    except (ValueError, TypeError):
        shape = shapely.Point()
    if not np.isfinite(shape.bounds).all():
        raise InputError(f"the landmark {name!r} has to be a shapely geometry or a list of (x, y) points.")
    away = shapely.distance(shape, shapely.points(grid.points))
    # A point or a line may fall between the nodes, or outside the arena.
    return np.flatnonzero(away <= max(away.min(), 0.75 * grid.cell))
