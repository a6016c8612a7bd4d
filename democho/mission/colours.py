"""The floor as the robots tell it: black, grey or white."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.mission.floor import Floor, compile_floor
from democho.mission.model import Mission
from democho_sim.robot import BLACK_BELOW, WHITE_ABOVE

COLOURS = ("black", "grey", "white")  # that a robot tells apart, in the order of the simulator's codes
DARKEST_GREY, LIGHTEST_GREY = math.ceil(255 * BLACK_BELOW), math.floor(255 * WHITE_ABOVE)  # as shades


def colour_at(floor: Floor, points: NDArray[np.floating]) -> NDArray[np.intp]:
    """Indices into COLOURS, for points of shape (..., 2)."""
    pixels = ((points - np.array(floor.origin, points.dtype)) / floor.pixel).astype(np.intp)
    rows, columns = floor.shades.shape
    return colour_of(floor.shades[pixels[..., 1].clip(0, rows - 1), pixels[..., 0].clip(0, columns - 1)])


def colour_of(shades: NDArray[np.integer]) -> NDArray[np.intp]:
    return (shades >= DARKEST_GREY).astype(np.intp) + (shades > LIGHTEST_GREY)


def colours_on(mission: Mission) -> set[str]:
    """The colours that occur inside the arena."""
    floor = compile_floor(mission)
    points = np.stack(np.meshgrid(*(axis[::4] for axis in floor.axes())), -1)
    inside = shapely.contains_xy(mission.arena.geometry, points[..., 0], points[..., 1])
    return {COLOURS[k] for k in np.unique(colour_at(floor, points[inside]))}
