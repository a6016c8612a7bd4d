"""A mission's own objective, from tracked positions."""

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.assessment.motion import FAR_AWAY
from democho.core.geometry import Points
from democho.inputs.tracks.run import NEAR, TrackedRun
from democho.mission import Mission
from democho.objective.mission_scores import Scorer
from democho.simulation import Episodes
from democho.simulation.watching import Forage
from democho_sim import TICKS_PER_SECOND


def tracked_score(scorer: Scorer, mission: Mission, run: TrackedRun, end: Points) -> float | None:
    """None if the objective needs more of the run than was tracked. A robot scores nothing while it is not seen."""
    if scorer.region is None:
        if np.isnan(end).all():
            return None
        apart = FAR_AWAY * np.arange(1.0, mission.robots + 1)[:, None].repeat(2, axis=1)
        seen = end[~np.isnan(end[:, 0])]
        swarms = np.concatenate([seen, apart])[None, : mission.robots].astype(np.float32)
        return float(scorer(Episodes(swarms, swarms[:, None]))[0])
    if not run.is_whole or run.times[0] > NEAR or run.times[-1] < mission.seconds - NEAR:
        return None
    track = _by_tick(run, mission.ticks)
    if isinstance(scorer.region, Forage):
        return float(_deliveries(_inside(scorer.region.sources, track), _inside(scorer.region.nest, track)))
    return float(_inside(scorer.region, track).sum())


def _by_tick(run: TrackedRun, ticks: int) -> Points:
    """Each robot's nearest reading after each tick, or NaN if that is more than a second away."""
    times, found = np.arange(1, ticks + 1) / TICKS_PER_SECOND, np.full((ticks, len(run.robots), 2), np.nan)
    for robot, seen in enumerate(run.seen.T):
        samples = np.flatnonzero(seen)
        nearest = samples[np.interp(times, run.times[samples], np.arange(len(samples))).round().astype(int)]
        is_near = np.abs(run.times[nearest] - times) <= NEAR
        found[is_near, robot] = run.positions[nearest[is_near], robot]
    return found


def _inside(region: shapely.Geometry, track: Points) -> NDArray[np.bool_]:
    return shapely.intersects_xy(region, track[..., 0], track[..., 1])


def _deliveries(in_a_source: NDArray[np.bool_], in_the_nest: NDArray[np.bool_]) -> int:
    """Among each robot's ticks in either place, those in the nest that follow one in a source."""
    visits = (nest[source | nest] for source, nest in zip(in_a_source.T, in_the_nest.T, strict=True))
    return sum(int(np.sum(at_the_nest[1:] & ~at_the_nest[:-1])) for at_the_nest in visits)
