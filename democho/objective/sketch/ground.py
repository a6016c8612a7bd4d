"""The black and the white floor of an arena, as shapes."""

import numpy as np
import shapely

from democho.core.geometry import Points
from democho.mission import Mission
from democho.mission.colours import COLOURS, colour_of
from democho.mission.floor import compile_floor
from democho.mission.shapes import Colour
from democho.mission.space import open_floor

MOST_PIXELS = 400  # a side, of the raster that is traced
MOSTLY = 0.75  # of some points, from which they are said to be on a colour


class Ground:
    def __init__(self, mission: Mission) -> None:
        self.floor = open_floor(mission)
        raster = compile_floor(mission)
        step = -(-max(raster.shades.shape) // MOST_PIXELS)
        colours, pixel = colour_of(raster.shades[step // 2 :: step, step // 2 :: step]), step * raster.pixel
        self.colours: dict[Colour, shapely.Geometry] = {
            colour: _traced(colours == COLOURS.index(colour), raster.origin, pixel).intersection(self.floor)
            for colour in ("black", "white")
        }

    def colour_under(self, points: Points) -> Colour | None:
        shares = {colour: shapely.contains_xy(floor, *points.T).mean() for colour, floor in self.colours.items()}
        return next((colour for colour, share in shares.items() if share >= MOSTLY), None)


def _traced(pixels: np.ndarray, origin: tuple[float, float], size: float) -> shapely.Geometry:
    rows, columns = np.nonzero(np.diff(pixels, axis=1, prepend=False, append=False))
    runs = shapely.union_all(shapely.box(columns[::2], rows[::2], columns[1::2], rows[::2] + 1))
    return shapely.transform(runs.simplify(0.9), lambda corners: corners * size + origin)
