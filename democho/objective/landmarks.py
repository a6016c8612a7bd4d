"""An arena's landmarks, as tables over the nodes of its grid."""

from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from democho.core.geometry import Points
from democho.mission import Area
from democho.mission.colours import COLOURS, colour_at
from democho.mission.floor import compile_floor
from democho.objective.sketch import Sketch
from democho.objective.terms import FLOORS, LIGHT, WALLS
from democho_sim import ROBOT_RADIUS

Nodes = NDArray[np.intp]
SHADE = {floor: COLOURS.index(floor.removesuffix(" floor")) for floor in FLOORS}
GREY = COLOURS.index("grey")


class Landmarks:
    def __init__(self, sketch: Sketch) -> None:
        self.mission, self.grid, self._own = sketch.mission, sketch.grid, sketch.landmarks
        self.floor = compile_floor(self.mission)
        self.colours = colour_at(self.floor, self.grid.points)

    @cached_property
    def distances(self) -> dict[str, Points]:
        """Metres from every node to each landmark that the arena has. Ways to a floor go around obstacles."""
        found = {
            floor: self.grid.distance_to(np.flatnonzero(self.colours == shade))
            for floor, shade in SHADE.items()
            if (self.colours == shade).any()
        }
        if lights := [light.position for light in self.mission.lights_on]:
            way = cdist(self.grid.points, lights).min(1)
            found[LIGHT] = way - way.min()  # from the brightest spot, so that it means the same in another arena
        return found | {WALLS: self.grid.clearance} | self._own

    def nodes_in(self, area: Area) -> Nodes:
        """Where a robot can stand on the area or touch it. There are none if it lies in a wall or outside."""
        for region in area.geometry, area.geometry.buffer(max(ROBOT_RADIUS, self.grid.cell)):
            if len(nodes := np.flatnonzero(shapely.contains_xy(region, *self.grid.points.T))):
                break
        return nodes
