"""The likely reason why a swarm falls short of a sketch."""

from typing import NamedTuple

import numpy as np
import shapely

from democho.assessment.sensing import Senses
from democho.core.geometry import Points, nearest_peer
from democho.mission.space import start_space
from democho.objective.sketch import Sketch, Stage
from democho.objective.sketch.points import ROOMY

CRUISING_SPEED = 0.07  # m/s: 60% of the top speed
NEARLY_ALL = 0.85


class Reason(NamedTuple):
    text: str
    needs_cues: bool = False


def likely_reason(sketch: Sketch, stage: Stage, positions: Points | list[Points]) -> Reason:
    """`positions` are those of the runs that were judged, with shape (runs, robots, 2)."""
    if too_far := _too_far(sketch, stage):
        return Reason(too_far)
    senses = Senses(sketch)
    if lack := senses.lack(stage):
        return Reason(f"{lack} Cues would mark it: a floor patch of its own, or a light.", needs_cues=True)
    return Reason(_shortfall(senses, stage, positions))


def _too_far(sketch: Sketch, stage: Stage) -> str | None:
    grid, space = sketch.grid, start_space(sketch.mission)
    marks = grid.nodes(np.concatenate(stage.swarms))
    starts = np.flatnonzero(shapely.contains_xy(space, *grid.points.T))
    starts = starts if len(starts) else grid.nodes(shapely.get_coordinates(space))
    ways = grid.distance_to(marks)[starts]
    if (walled_off := np.mean(ways == 2 * grid.diameter)) > 1 - NEARLY_ALL:
        return f"About {walled_off:.0%} of the robots start walled off from the sketch. Open a way, or move the start."
    way = max(np.median(ways), np.median(grid.distance_to(starts)[marks]))
    if way > CRUISING_SPEED * stage.time:
        return f"Robots start about {way:.1f} m from the sketch, too far to go in {stage.time:g} s. Allow more time."
    return None


def _shortfall(senses: Senses, stage: Stage, positions: Points | list[Points]) -> str:
    """For a sketch that robots can reach and sense."""
    arrived = float(stage.arrived(positions).mean())
    if arrived >= NEARLY_ALL:
        return (
            f"{arrived:.0%} of the robots reach the drawn area, but they are spread over it otherwise than drawn. "
            "All robots follow the same rules, and none knows which places are taken."
        )
    only = f"Only {arrived:.0%} of the robots are in the drawn area at {stage.time:g} s"
    colour = senses.colour_under(stage)
    if colour and (on_colour := senses.share_on(colour, np.concatenate(positions))) > arrived + 1 - NEARLY_ALL:
        if len(stage.alternatives) > 1:
            return (
                f"{only}: the swarm splits between the places that the demonstrations offer. "
                "Robots agree on one only by hearing each other, so more time or a longer search may help."
            )
        return (
            f"{only}, though {on_colour:.0%} are on {colour} floor: a robot cannot tell the drawn part from the "
            f"rest. Draw over all the {colour} floor, or remove what is not drawn on."
        )
    if (apart := float(np.median(nearest_peer(stage.swarms[0][None], ROOMY)))) < 0.95 * ROOMY and arrived > 1 / 3:
        return (
            f"{only}. The sketch packs them {100 * apart:.0f} cm apart, nearer than they willingly come, "
            "and the first to arrive keep the others out. A roomier place or fewer robots would help."
        )
    if not colour:
        return f"{only}. On grey floor a robot cannot tell when it is there; a patch under the sketch would tell it."
    light = "" if senses.lights else ", a light beside it"
    return f"{only}; the others have not found it. More time, a larger patch{light} or a longer search would help."
