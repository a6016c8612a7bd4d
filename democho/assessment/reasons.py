"""Why runs fall short of a sketch, as far as the runs themselves show it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from democho.assessment.fit import Fit
from democho.assessment.sensing import Senses
from democho.controller import CHOCOLATE, ModuleSet
from democho.core.geometry import Points
from democho.objective.sketch import Part, Sketch, Stage
from democho_sim import ROBOT_RADIUS

STILL = 0.03  # metres; a tracker's jitter, or a nudge from another robot
CLOSE = 0.15  # metres from the drawing: about the second row of a queue
EXPLAINS = 0.5  # of the robots that are off the drawing, for a finding to be the reason
UNKNOWN = "These runs do not show why more robots are not on the drawing."


class Reason(NamedTuple):
    text: str
    needs_cues: bool = False


class JudgedRun(NamedTuple):
    positions: Points
    fit: Fit
    earlier: Points | None = None  # the same robots from the start on, with shape (moments, robots, 2)


def reason_for(sketch: Sketch, stage: Stage, runs: Sequence[JudgedRun], modules: ModuleSet = CHOCOLATE) -> Reason:
    """One reason, for the commonest way in which the runs miss. `modules` are those that the controller may use."""
    missed = [run for run in runs if not run.fit.hit]
    fault = Counter(_fault(run.fit) for run in missed).most_common(1)[0][0]
    missed = [run for run in missed if _fault(run.fit) == fault]
    if fault == "too few":
        return _why_off(sketch, stage, missed, modules)
    where = "In this run," if len(runs) == 1 else f"In {len(missed)} of the {len(runs)} runs,"
    if fault == "avoided":
        return Reason(f"{where} the swarm is more like a demonstration to avoid than like any that is wanted.")
    if fault == "merged":
        return Reason(f"{where} the groups run together, although they were drawn apart.")
    fits = [run.fit for run in missed]
    finding = _unfair_share(fits) if fault == "shares" else _bare_stretch(fits)
    return Reason(f"{where} enough robots are on the drawing, but {finding}")


def _fault(fit: Fit) -> str:
    if fit.avoided:
        return "avoided"
    if fit.merged or not fit.enough:
        return "merged" if fit.enough else "too few"
    return "shares" if fit.short or fit.overfull else "stretch"


def _unfair_share(fits: list[Fit]) -> str:
    target, k = Counter((fit.target, k) for fit in fits for k in fit.short or fit.overfull).most_common(1)[0][0]
    counts = sorted(fit.counts[k] for fit in fits if fit.target is target and k in (fit.short or fit.overfull))
    part, count = target.alternative.parts[k], counts[len(counts) // 2]
    name = "one group" if target.alternative.free else f"the part {_place(part)}"
    has = "is empty" if count == 0 else f"has {count}"
    often = "" if len(fits) == 1 else "most often "
    return f"they are not shared out as drawn: {often}{name} {has}, where the drawing has {part.robots:.0f}."


def _place(part: Part) -> str:
    x, y = part.samples.mean(0).round(2) + 0
    return f"{f'on {part.colour} ' if part.colour else ''}around ({x:g}, {y:g})"


def _bare_stretch(fits: list[Fit]) -> str:
    if len(fits) > 1:
        return "they bunch up and leave a stretch of it with few or none."
    x, y = next(iter(fits[0].bare.values())).mean(0).round(2) + 0
    return f"the stretch around ({x:g}, {y:g}) has few or none."


def _why_off(sketch: Sketch, stage: Stage, runs: list[JudgedRun], modules: ModuleSet) -> Reason:
    robots = sketch.mission.robots
    off = np.mean([robots - run.fit.on.sum() for run in runs])
    lost = np.mean([robots - len(run.positions) for run in runs])

    def told(count: float, finding: str) -> Reason:
        some = "all" if round(count) >= round(off) else f"{count:.0f}"
        return Reason(
            f"Of the robots that are off the drawing ({off:.0f}{' on average' * (len(runs) > 1)}), {some} {finding}"
        )

    def first(findings: Iterator[tuple[str, list[NDArray[np.bool_] | None]]]) -> Reason | None:
        for finding, marked in findings:
            counts = [(mask & ~run.fit.on).sum() for run, mask in zip(runs, marked, strict=True) if mask is not None]
            if counts and np.mean(counts) >= EXPLAINS * off:
                return told(float(np.mean(counts)), finding)
        return None

    if lost >= EXPLAINS * off:
        return told(float(lost), "were not tracked. A robot that was not seen does not count as being on it.")
    lack = Senses(sketch, modules).lack(stage)
    cues = f"{lack} Cues would mark it: a floor patch of its own, or a light."
    if still := first(_stillness(runs)):
        # With nothing to steer by, standing still scores as well as wandering, so a design may end that way.
        return Reason(f"{still.text} {cues}", needs_cues=True) if lack else still
    if found := first(_hindrances(sketch, stage, runs)):
        return found
    if lack:
        return Reason(cues, needs_cues=True)
    return first(_whereabouts(sketch, stage, runs)) or Reason(UNKNOWN)


def _stillness(runs: list[JudgedRun]) -> Iterator[tuple[str, list[NDArray[np.bool_] | None]]]:
    moved = [
        None if run.earlier is None else np.linalg.norm(run.earlier - run.positions, axis=2).max(0) for run in runs
    ]
    yield (
        "are still where they started, as if they never moved.",
        [None if way is None else way < STILL for way in moved],
    )


def _hindrances(
    sketch: Sketch, stage: Stage, runs: list[JudgedRun]
) -> Iterator[tuple[str, list[NDArray[np.bool_] | None]]]:
    """Findings that no cue would change, each with the robots of each run that it is true of."""
    grid = sketch.grid
    if not any(alternative.free for alternative in stage.alternatives):
        way = np.min([alternative.way for alternative in stage.alternatives], axis=0)
        yield (
            "are walled off from it. Open a way, or move the start.",
            [way[grid.nodes(run.positions)] == 2 * grid.diameter for run in runs],
        )
        reach = sketch.mission.noise.top_speed * stage.time
        yield (
            f"started too far from it to arrive in {stage.time:g} s, even at top speed. Allow more time.",
            [None if run.earlier is None else way[grid.nodes(run.earlier[0])] > reach for run in runs],
        )
    for other in sketch.stages:
        if other is not stage:
            shape = shapely.union_all([each.shape for each in other.alternatives if not each.free])
            yield f"are at the place that was drawn for {other.time:g} s.", _gathered_in(shape, sketch, runs)


def _whereabouts(
    sketch: Sketch, stage: Stage, runs: list[JudgedRun]
) -> Iterator[tuple[str, list[NDArray[np.bool_] | None]]]:
    fixed = shapely.union_all([alternative.shape for alternative in stage.alternatives if not alternative.free])
    if len(stage.alternatives) > 1:
        yield "are where another demonstration shows them: the swarm splits.", _gathered_in(fixed, sketch, runs)
    drawn_on = {part.colour for alternative in stage.alternatives for part in alternative.parts}
    for colour, floor in sketch.ground.colours.items():
        finding = f"are on other {colour} floor: the swarm splits." if colour in drawn_on else f"are on {colour} floor."
        yield finding, _gathered_in(floor.difference(fixed.buffer(2 * ROBOT_RADIUS)), sketch, runs)
    around = fixed.buffer(CLOSE).difference(fixed)
    yield f"are just outside it, within {100 * CLOSE:.0f} cm.", _gathered_in(around, sketch, runs)
    if sketch.mission.robots * np.pi * CLOSE**2 < sketch.ground.floor.area / 2:  # or any robot has company
        yield "have gathered somewhere else.", [_in_company(run) for run in runs]


def _in_company(run: JudgedRun) -> NDArray[np.bool_]:
    """The robots with two others close by that are off the drawing too."""
    return (cdist(run.positions, run.positions[~run.fit.on]) < CLOSE).sum(1) > 2


def _gathered_in(region: shapely.Geometry, sketch: Sketch, runs: list[JudgedRun]) -> list[NDArray[np.bool_] | None]:
    """It is no evidence that robots are in a region so large that many would be there by chance."""
    if not 0 < region.area < EXPLAINS / 1.5 * sketch.ground.floor.area:
        return [None] * len(runs)
    reach = region.buffer(ROBOT_RADIUS, quad_segs=3)
    return [shapely.contains_xy(reach, *run.positions.T) for run in runs]
