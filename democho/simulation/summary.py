"""A few figures on how episodes ended."""

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from democho.core.geometry import nearest_peer
from democho.mission.colours import COLOURS, colour_of
from democho.simulation.results import Episodes
from democho.simulation.simulator import Simulator

OBJECTIVES = {
    "robots-in-region": "robots in the target region",
    "time-in-region": "robot-ticks in the target region",
    "fullest-region": "share of the swarm in the fullest region",
    "coverage": "coverage score",
    "surface-and-perimeter": "surface and perimeter score",
    "covering-network": "m² covered by the largest network",
    "foraging": "items delivered to the nest",
}


class Summary:
    """The mean and spread of each figure, over the first `most` episodes that it is given."""

    def __init__(
        self, simulator: Simulator, objective: Callable[[Episodes], NDArray] | None, episodes: int, seed: int, most: int
    ) -> None:
        self.episodes, self.seed = episodes, seed
        self._mission, self._floor, self._objective, self._most = simulator.mission, simulator.floor, objective, most
        self._floors = {colour: colour_of(self._floor.shades) == COLOURS.index(colour) for colour in ("black", "white")}
        self._floors = {colour: raster for colour, raster in self._floors.items() if raster.any()}
        self._count = 0
        self._moments: dict[tuple[str, int], NDArray] = defaultdict(lambda: np.zeros(2))

    def add(self, episodes: Episodes) -> Episodes:
        """Returns the episodes, to pass them on."""
        if (count := min(len(episodes), self._most - self._count)) > 0:
            self._count += count
            for figure, values in self._figures(episodes).items():
                self._moments[figure] += values[:count].sum(dtype=float), np.square(values[:count], dtype=float).sum()
        return episodes

    def _figures(self, episodes: Episodes) -> dict[tuple[str, int], NDArray]:
        """By name and number of decimals."""
        positions = episodes.positions
        columns, rows = np.moveaxis(((positions - self._floor.origin) / self._floor.pixel).astype(int), -1, 0)
        figures = {(f"robots on {colour}", 1): raster[rows, columns].sum(1) for colour, raster in self._floors.items()}
        if self._mission.robots > 1:
            figures["distance to the nearest peer (m)", 3] = nearest_peer(positions, 0).mean(1)
        figures["mean x (m)", 3], figures["mean y (m)", 3] = positions.mean(1).T
        if self._objective and self._mission.objective:
            figures[OBJECTIVES[self._mission.objective.kind], 2] = self._objective(episodes)
        return figures

    @property
    def figures(self) -> dict[str, tuple[float, float | None]]:
        """The mean and the standard deviation, by name. One episode has no deviation."""
        count, found = self._count, {}
        for (name, _), (total, squares) in self._moments.items():
            spread = math.sqrt(max(squares - total**2 / count, 0) / (count - 1)) if count > 1 else None
            found[name] = float(total / count), spread
        return found

    def __repr__(self) -> str:
        mission, count = self._mission, self._count
        what = f"{_plural(self.episodes, 'episode')} of {_plural(mission.robots, 'robot')}"
        lines = [f"{mission.name}: {what} for {mission.seconds:g} s, seed {self.seed}"]
        over = f" of the first {count:,}" if count < self.episodes else ""
        lines.append("At the end:" if count == 1 else f"At the end (mean ± standard deviation{over}):")
        for (name, decimals), (mean, spread) in zip(self._moments, self.figures.values(), strict=True):
            deviation = "" if spread is None else f" ± {spread:,.{decimals}f}"
            lines.append(f"  {name:<34}{mean:>z10,.{decimals}f}{deviation}")
        return "\n".join(lines)


def _plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
