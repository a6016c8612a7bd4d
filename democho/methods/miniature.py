"""A large swarm's mission with few robots at the same density, where a search costs a fiftieth as much."""

import math
from typing import NamedTuple

import numpy as np
import shapely

from democho.controller import Module, StateMachine
from democho.controller.extended import MOMENT
from democho.core.errors import InputError
from democho.mission import Demonstration
from democho.mission.checks import check_mission
from democho.mission.scaling import scaled_arena
from democho.objective.sketch import Sketch
from democho.objective.sketch.alternatives import MOST_COMPARED
from democho.objective.sketch.points import representatives
from democho.optimisers import Space
from democho.optimisers.space import legal

ROBOTS = 24  # the driver for small swarms runs these, and a group of a tenth of the swarm is still two robots
LARGE = 64  # robots, from which an episode costs over ten times as much as its miniature's
SHORTEST = 20  # seconds, which a robot needs for its turns at obstacles, however small the arena


class Miniature(NamedTuple):
    sketch: Sketch
    pace: float  # its time, as a share of the mission's

    def enlarged(self, machine: StateMachine, space: Space) -> StateMachine:
        """For the mission itself, where every time in the run comes later."""

        def later(module: Module, values: tuple[float, ...]) -> tuple[float, ...]:
            return (legal(space.narrowed(MOMENT), values[0] / self.pace),) if module.parameters == (MOMENT,) else values

        return space.tidy([state.with_values(later) for state in machine.states])


def miniature_of(sketch: Sketch) -> Miniature | None:
    """None for a small swarm, or where robots, which keep their size, no longer fit the doors or the start."""
    mission = sketch.mission
    if mission.robots < LARGE:
        return None
    factor = math.sqrt(ROBOTS / mission.robots)
    pace = min(max(factor, SHORTEST / mission.seconds), 1)  # so that robots cross the arena as often
    fields = scaled_arena(mission, factor) | {"robots": ROBOTS, "seconds": round(pace * mission.seconds, 1)}
    if mission.fixed_starts:
        starts = shapely.multipoints([start[:2] for start in mission.fixed_starts]).convex_hull.buffer(0.1, quad_segs=2)
        fields["start_regions"] = [
            {"shape": "polygon", "corners": (factor * np.array(starts.exterior.coords)).tolist()}
        ]
    demonstrations = [
        Demonstration(
            points=(factor * representatives(swarm, ROBOTS)).tolist(),
            time=min(pace * stage.time, fields["seconds"]),
            anywhere=shown.anywhere,
        )
        for stage in sketch.stages
        for shown, swarm in zip(stage.wanted[:MOST_COMPARED], stage.swarms, strict=False)
    ]
    try:
        small = mission.replace(**fields, fixed_starts=(), objective=None, demonstrations=())
        check_mission(small)
    except (InputError, ValueError):
        return None
    found = Sketch(small.replace(demonstrations=demonstrations))
    return Miniature(found, pace) if _rooms(found) == _rooms(sketch) else None


def _rooms(sketch: Sketch) -> int:
    """The separate pieces of floor that hold a twentieth of it or more."""
    areas = shapely.area(shapely.get_parts(sketch.grid.space))
    return int((areas > areas.sum() / 20).sum())
