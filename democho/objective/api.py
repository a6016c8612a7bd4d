"""Score any positions by a learned objective."""

from pathlib import Path

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from democho.core.arguments import checked, described
from democho.core.errors import InputError
from democho.inputs import load_mission
from democho.mission import Mission
from democho.objective.file import load_objective
from democho.objective.landmarks import Landmarks
from democho.objective.scoring import Gaps
from democho.objective.sketch import Sketch
from democho.objective.terms import LearnedObjective


@checked
def score(
    objective: LearnedObjective | str | Path,
    mission: Mission | str | Path,
    positions: ArrayLike,
    time: float | None = None,
) -> NDArray[np.float64]:
    """A score for each swarm of `positions`, which has shape (swarms, robots, 2) or (robots, 2). 0 is as drawn.

    The swarms are taken to have arrived and stayed. `time` picks a step of a sequence; by default, the last.
    """
    objective = objective if isinstance(objective, LearnedObjective) else load_objective(objective)
    mission = load_mission(mission)
    swarms = _swarms(positions, mission)
    gaps = Gaps(objective, Landmarks(Sketch(mission.replace(demonstrations=()))))
    due = [stage for stage in gaps.stages if time is None or abs(stage - time) < 0.05]
    if not due:
        raise InputError(
            f"The objective has no goal at {time:g} s, only at {', '.join(f'{t:g} s' for t in gaps.stages)}."
        )
    return gaps.score_at(objective, due[-1], swarms).astype(float) + 0


def _swarms(positions: ArrayLike, mission: Mission) -> NDArray[np.float64]:
    wanted = f"Give an x and a y for each of the {mission.robots} robots"
    try:
        swarms = np.array(positions, float, ndmin=3)
    except (TypeError, ValueError):
        raise InputError(
            f"score: `positions` takes an array of numbers, not {described(positions)}. {wanted}, "
            "as the `.positions` of a simulation do."
        ) from None
    if swarms.shape[1:] != (mission.robots, 2) or not len(swarms):
        raise InputError(f"{wanted}. The shape here is {swarms.shape}.")
    if not np.isfinite(swarms).all():
        raise InputError(f"{wanted}. Some values here are missing or not finite.")
    if shapely.contains_xy(mission.arena.geometry, *swarms.T).mean() < 0.5:
        raise InputError(f"{wanted}, in metres. Most of these positions are outside the arena.")
    return swarms
