"""Whether one run shows the drawing. This is geometry alone, and docs/verdict.md gives the reasoning."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import bdtrc

from democho.assessment.stretches import LEAST_SHARE, Stretches
from democho.core.geometry import Points
from democho.objective.sketch import Alternative, Part, Stage
from democho.objective.sketch.placing import Pose
from democho.objective.sketch.points import SNUG
from democho_sim import ROBOT_RADIUS

ON_THE_SHAPE = 0.8  # of the swarm, in a hit
STRICTEST = 0.95  # the same, for a shape so large that scattered robots would often pass
BY_LUCK = 0.01  # how often they may
BESIDE = 0.05  # metres from a part, within which a robot's centre is on it
CROWD = 8  # robots at a patch's edge, of which some would have their centres on it
LOOSER = 0.25  # how much wider than drawn a gathering may be, where no patch gives it an edge
# A part's count may be off by a quarter, or as far as robots that choose at random often are; never by over a fifth
# of the swarm.
SHARE_OFF, DEVIATIONS, SWARM_OFF = 0.25, 2.5, 0.2
ASKED = 0.75  # robots; a part with a smaller due may stay empty
SPARE_PARTS = 10  # among so many parts one may be short, as one robot in ten may straggle
SCATTERED_ROBOTS = 2000  # in all the swarms that stand for chance


@dataclass(frozen=True)
class Fit:
    """One run beside one alternative. Parts are given by their numbers."""

    target: "Target"
    poses: list[Pose]
    on: NDArray[np.bool_]  # for each robot that was seen
    counts: NDArray[np.intp]  # robots on each part
    short: list[int]
    overfull: list[int]
    bare: dict[int, Points]  # the stretch that a part lacks, where it is in the run
    merged: bool  # groups that were drawn apart are not apart
    avoided: bool = False

    @property
    def enough(self) -> bool:
        return bool(self.on.sum() >= self.target.needed)

    @property
    def hit(self) -> bool:
        return self.enough and not (self.short or self.overfull or self.bare or self.merged or self.avoided)


class Target:
    """The pass mark for one alternative."""

    def __init__(self, alternative: Alternative) -> None:
        self.alternative, self.robots = alternative, len(alternative.swarms[0])
        self._parts = parts = alternative.parts
        self._dues = np.array([part.robots for part in parts])
        self.tolerances = [_tolerance(part) for part in parts]
        self._zones = shapely.buffer([part.region for part in parts], self.tolerances, quad_segs=4)
        shapely.prepare([*self._zones, *(part.region for part in parts)])
        self._colours = {
            part.colour: alternative.ground.colours[part.colour].buffer(ROBOT_RADIUS, quad_segs=4)
            for part in parts
            if part.colour and alternative.free
        }

    @cached_property
    def scattered(self) -> Points:
        """Swarms dropped at random over the arena, always the same."""
        count = int(np.clip(SCATTERED_ROBOTS // self.robots, 8, 64))
        return np.random.default_rng(0).choice(self.alternative.grid.points, (count, self.robots))

    @cached_property
    def chance(self) -> float:
        """The share of scattered robots that are on the shape."""
        if self.alternative.free:
            return float(np.mean([self._members(swarm, self._poses(swarm)).any(0) for swarm in self.scattered]))
        return float(shapely.contains_xy(shapely.union_all(self._zones), *self.alternative.grid.points.T).mean())

    @cached_property
    def beyond_luck(self) -> int:
        """The fewest robots on the shape that a scattered swarm seldom has."""
        return int(np.count_nonzero(bdtrc(np.arange(-1, self.robots), self.robots, self.chance) > BY_LUCK))

    @cached_property
    def needed(self) -> int:
        least, most = (math.ceil(share * self.robots - 1e-9) for share in (ON_THE_SHAPE, STRICTEST))
        return min(max(least, self.beyond_luck), most)

    @cached_property
    def _stretches(self) -> list[Stretches]:
        marks = np.concatenate(self.alternative.swarms[: 1 if self.alternative.free else 5])
        own = (marks[shapely.contains_xy(zone, *marks.T)] for zone in self._zones)
        return [Stretches(part, on if len(on) else marks) for part, on in zip(self._parts, own, strict=True)]

    def fit(self, swarm: Points) -> Fit:
        poses = self._poses(swarm)
        members = self._members(swarm, poses)
        bare = {}
        for k, pose in enumerate(poses):
            if members[k].any() and (stretch := self._stretches[k].bare(pose.undo(swarm[members[k]]))) is not None:
                bare[k] = pose.apply(stretch)
        merged = self.alternative.free and self._merged([swarm[own] for own in members])
        return Fit(self, poses, members.sum(0) > 0, members.sum(1), *self._unfair(members), bare, merged)

    def _poses(self, swarm: Points) -> list[Pose]:
        return self.alternative.placer.poses(swarm) if self.alternative.free else [Pose()] * len(self._parts)

    def _members(self, swarm: Points, poses: list[Pose]) -> NDArray[np.bool_]:
        """Shape (parts, robots). A robot is on two parts only where they overlap."""
        inside, near = np.zeros((2, len(poses), len(swarm)), bool)
        for k, (part, pose) in enumerate(zip(self._parts, poses, strict=True)):
            seen = pose.undo(swarm) if self.alternative.free else swarm
            inside[k], near[k] = (shapely.contains_xy(region, *seen.T) for region in (part.region, self._zones[k]))
            if part.colour in self._colours:
                near[k] &= shapely.contains_xy(self._colours[part.colour], *swarm.T)
                inside[k] &= near[k]
            if (
                not part.is_line
                and near[k].sum() >= min(CROWD, max(3, self.robots / 2))
                and inside[k].sum() < near[k].sum() / 4
            ):
                near[k] = inside[k]  # they stand around the area, and not on it
        return np.where(inside.any(0), inside, near)

    def _unfair(self, members: NDArray[np.bool_]) -> tuple[list[int], list[int]]:
        """The parts with too small a share of the robots that are on the shape, and those with too large a one."""
        shares = self._dues / self._dues.sum()
        dues = shares * max(members.any(0).sum(), 1)
        off = np.maximum(SHARE_OFF * dues, DEVIATIONS * np.sqrt(dues * (1 - shares)))
        off = np.minimum(off, max(SWARM_OFF * self.robots, 1)) + 1e-6
        short = (members.sum(1) < np.maximum(dues - off, LEAST_SHARE * dues - 1e-6)) & (self._dues >= ASKED)
        overfull = (members & (members.sum(0) == 1)).sum(1) > dues + off
        if short.sum() <= len(dues) // SPARE_PARTS and self._dues[short].sum() <= self.robots / SPARE_PARTS:
            short[:] = False
        return np.flatnonzero(short).tolist(), np.flatnonzero(overfull).tolist()

    def _merged(self, groups: list[Points]) -> bool:
        pairs = combinations([group for group in groups if len(group)], 2)
        return any(cdist(first, second).min() < self.alternative.placer.gap for first, second in pairs)


def _tolerance(part: Part) -> float:
    beside = max(BESIDE, LOOSER * part.depth * part.is_gathering)
    if part.colour and not part.is_line:
        beside = ROBOT_RADIUS  # some of the robot is on the patch
    # A part too small for its robots is widened until it holds them.
    lack, edge = max(part.robots * SNUG**2 - part.region.area, 0), part.region.length
    return max(beside, (math.sqrt(edge**2 + 4 * math.pi * lack) - edge) / (2 * math.pi))


class PassMarks:
    """The pass marks of a stage."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.targets = [Target(alternative) for alternative in stage.alternatives]

    def fits(self, swarms: Points | Sequence[Points]) -> list[Fit]:
        """Each run beside the alternative that it meets, or else comes nearest to meeting."""
        best = (max((target.fit(swarm) for target in self.targets), key=_merit) for swarm in swarms)
        return [replace(fit, avoided=bool(no)) for fit, no in zip(best, self.stage.is_avoided(swarms), strict=True)]

    @cached_property
    def by_chance(self) -> tuple[float, list[Fit]]:
        """The median distance of scattered swarms, and their fits."""
        scattered = self.targets[0].scattered
        return float(np.median(self.stage.distance(scattered))), self.fits(scattered)


def _merit(fit: Fit) -> tuple[bool, float]:
    return fit.hit, fit.on.sum() / fit.target.robots - fit.target.chance
