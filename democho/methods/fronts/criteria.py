"""What a front trades against what."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from democho.controller import StateMachine
from democho.methods.simplify import size
from democho.mission import Noise
from democho.mission.noise import pseudo_reality
from democho.objective.sketch import Sketch
from democho.simulation import Episodes

Table = NDArray[np.floating]
SIZE = "states and transitions"


class Criteria:
    """The distance from each stage of a sequence; or the distance, that in pseudo-reality, and the machine's size."""

    def __init__(self, sketch: Sketch, kind: str) -> None:
        self._stages, self._by_stage = sketch.stages, kind == "stages"
        self.noises = [sketch.mission.noise]  # each trial is run under all of these
        if self._by_stage:
            self.axes = tuple(f"cm from the sketch at {time:g} s" for time in sketch.times)
        else:
            self.noises.append(pseudo_reality(sketch.mission.noise))
            self.axes = ("cm from the sketch", "cm from the sketch in pseudo-reality", SIZE)

    def distances(self, episodes: Episodes) -> Table:
        table = np.column_stack([100 * s.distance(episodes.snapshots[:, k]) for k, s in enumerate(self._stages)])
        return table if self._by_stage else table.mean(1, keepdims=True)

    def costs(self, controllers: Sequence[StateMachine], distances: Callable[[Noise], Table]) -> Table:
        """Shape (controllers, axes)."""
        sizes = [] if self._by_stage else [[size(controller) for controller in controllers]]
        return np.column_stack([*map(distances, self.noises), *sizes])
