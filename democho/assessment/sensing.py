"""Whether anything that a robot can sense marks the place that a sketch shows."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from democho.core.geometry import Points
from democho.mission import Mission
from democho.mission.colours import COLOURS, colour_at
from democho.mission.floor import compile_floor
from democho.objective.sketch import Sketch, Stage
from democho.objective.sketch.points import ROOMY, as_swarm, spacing

Nodes = NDArray[np.bool_]
GREY = COLOURS.index("grey")
BESIDE = 0.15  # metres from a patch or a wall, within which a mark is taken to mean it
LIKE = 0.3  # of the way from a redrawing to an even spread
BETWEEN = 0.5  # of the marks' spacing
ON_THE_SHAPE = 0.9  # of a guess's robots
UNMARKED = (
    "Nothing that a robot can sense marks the place that was drawn. Robots have no map: they know only the colour of "
    "the floor under them, the way to a light, and the walls and robots around them."
)
WALL = "Only a wall marks the place that was drawn. Robots steer away from walls, and cannot choose to stop at one."
PART = "The sketch covers only part of the {} floor, and nothing that a robot can sense tells it which part."
AMBIGUOUS = "The place that was drawn has the same colour as another, and nothing lets a robot tell the two apart."


class Senses:
    """The parts of an arena that robots can tell apart: by colour, by walls, and as the ends towards and from a light.

    A place is marked if a swarm spread evenly over such a part would look like the sketch.
    """

    def __init__(self, sketch: Sketch, cued: Mission | None = None) -> None:
        """`cued` is the sketch's mission with other patches or lights."""
        self._mission, self._grid = cued or sketch.mission, sketch.grid
        self._floor = compile_floor(self._mission)
        self._colours = colour_at(self._floor, self._grid.points)
        self.lights = [light.position for light in self._mission.lights if light.intensity]

    def share_on(self, colour: str, points: Points | None = None) -> float:
        """Of the points, or by default of the arena."""
        colours = self._colours if points is None else colour_at(self._floor, points)
        return float(np.mean(colours == COLOURS.index(colour)))

    def colour_under(self, stage: Stage) -> str | None:
        """Black or white, if most of the sketch is on it."""
        marks = np.concatenate(stage.swarms)
        return next((colour for colour in ("black", "white") if self.share_on(colour, marks) > 0.5), None)

    def lack(self, stage: Stage) -> str | None:
        """Why robots cannot tell the drawn place from others, or None if they can."""
        everywhere = np.ones(len(self._colours), bool)
        even = stage.distance(self._spread(everywhere, self._mission.robots)[None])[0]
        near = max(1.25 * stage.redraw_distance, stage.redraw_distance + LIKE * (even - stage.redraw_distance))
        swarms, colour = [each.swarms[0] for each in stage.alternatives], self.colour_under(stage)
        # Marks far apart on a patch mean the patch, although a guess may stand between them.
        between = BETWEEN * np.median(spacing(swarms[0])) if colour else 0

        def is_guessed(own_patches: bool) -> bool:
            guesses = np.array([guess for swarm in swarms for guess in self._guesses(swarm, own_patches)])
            allowed = near + between * (stage.arrived(guesses) >= ON_THE_SHAPE)
            return bool((stage.distance(guesses) <= allowed).any())

        if is_guessed(own_patches=False):
            return None
        if is_guessed(own_patches=True):
            return None if len(swarms) > 1 else AMBIGUOUS
        if colour:
            return PART.format(colour)
        return WALL if np.median(self._grid.clearance[self._grid.nodes(swarms[0])]) < ROOMY / 2 else UNMARKED

    def _guesses(self, swarm: Points, own_patches: bool) -> Iterator[Points]:
        """Swarms that robots could form by their senses alone, with the sketch's share on each colour."""
        grid, nodes = self._grid, self._grid.nodes(swarm)
        colours = self._colours[nodes]
        parts = []
        for colour in {0, 2} & set(colours):
            beside = grid.distance_to(np.flatnonzero(self._colours == colour))[nodes] < BESIDE
            if np.count_nonzero(beside & (colours == GREY)) <= np.count_nonzero(colours == colour):
                colours = np.where(beside & (colours == GREY), colour, colours)
        for colour in np.unique(colours):
            part, marks = self._colours == colour, swarm[colours == colour]
            if own_patches and colour != GREY:
                part = grid.joined_to(part, grid.nodes(marks))
            parts.append([self._spread(narrowed, len(marks)) for narrowed in self._narrowings(part, marks)])
        return (np.concatenate(guess) for guess in zip(*parts, strict=True))

    def _narrowings(self, part: Nodes, marks: Points) -> Iterator[Nodes]:
        yield part
        yield part & (self._grid.clearance < BESIDE) if (self._grid.clearance[part] < BESIDE).any() else part
        room = max(1, int(np.square(spacing(marks)).sum() / self._grid.cell**2))
        if self.lights:
            way = cdist(self._grid.points, self.lights).min(1)
            for end in way, -way:
                yield part & (end <= np.sort(end[part])[:room][-1])

    def _spread(self, part: Nodes, count: int) -> Points:
        return as_swarm(self._grid.points[part], count, self._grid)
