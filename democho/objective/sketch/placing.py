"""Move and turn the groups of a drawing to where a swarm's robots are. Points are complex numbers here."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from scipy.optimize import linear_sum_assignment

from democho.core.geometry import Points
from democho.objective.sketch.ground import Ground
from democho.objective.sketch.parts import Part

Complex = NDArray[np.complexfloating]
KEPT = 0.85  # of a group's robots, that it is fitted to; the others may be stragglers
TURNS, ROUNDS = 12, 10
DISTINCT = 0.2  # metres between two groups, centre to centre of their robots: room for a robot to pass


class Pose(NamedTuple):
    """A turn about the origin, and then a shift."""

    turn: complex = 1
    shift: complex = 0

    def apply(self, points: Points) -> Points:
        return _points(_complex(points) * self.turn + self.shift)

    def undo(self, points: Points) -> Points:
        return _points((_complex(points) - self.shift) / self.turn)


class Placer:
    def __init__(self, parts: list[Part], swarm: Points, ground: Ground) -> None:
        self._parts, self._ground = parts, ground
        self._owners = np.argmin([part.tree.query(swarm)[0] for part in parts], axis=0)
        self._swarm = swarm
        drawn = [shapely.distance(a.region, b.region) / 2 for a, b in combinations(parts, 2)]
        self.gap = min([DISTINCT, *drawn])  # that the groups must keep
        self._remembered = lru_cache(512)(self._poses)  # the distance and the verdict ask about the same runs

    def poses(self, swarm: Points) -> list[Pose]:
        """One for each part."""
        return self._remembered(swarm.astype(float).tobytes())

    def _poses(self, packed: bytes) -> list[Pose]:
        swarm = np.frombuffer(packed).reshape(-1, 2)
        clusters = _clusters(swarm, np.array([part.robots for part in self._parts]))
        costs = [[self._unlikeness(part, cluster) for cluster in clusters] for part in self._parts]
        poses = [Pose()] * len(self._parts)
        for k, chosen in zip(*linear_sum_assignment(costs), strict=True):
            poses[k] = _fitted(self._parts[k], _complex(clusters[chosen]))
        return poses

    def places(self, poses: list[Pose]) -> Points:
        """The drawn places at those poses, with the groups kept apart and brought to their colours."""
        groups = [pose.apply(self._swarm[self._owners == k]) for k, pose in enumerate(poses)]
        for group, part in zip(groups, self._parts, strict=True):
            if part.colour and len(group):
                ways = shapely.shortest_line(shapely.points(group), self._ground.colours[part.colour])
                group[:] = shapely.get_coordinates(ways)[1::2]
        for first, second in combinations([group for group in groups if len(group)], 2):
            way = np.exp(1j * np.angle(_complex(second).mean() - _complex(first).mean()))
            for _ in range(ROUNDS):
                short = self.gap - np.abs(_complex(first)[:, None] - _complex(second)).min()
                if short < 0.005:
                    break
                first -= _points(way * short / 2)
                second += _points(way * short / 2)
        return np.concatenate(groups)

    def _unlikeness(self, part: Part, cluster: Points) -> float:
        size = abs(len(cluster) - part.robots) / len(self._swarm)
        width = abs(_complex(cluster).std() - _complex(part.samples).std())
        return size + width + bool(part.colour and self._ground.colour_under(cluster) != part.colour)


def _clusters(swarm: Points, dues: Points) -> list[Points]:
    """The largest clusters by single linkage, at the level where their sizes are most like the dues."""
    count, wanted = len(swarm), np.sort(dues)[::-1]
    if len(dues) == 1 or count <= len(dues):
        return [swarm] if len(dues) == 1 else list(swarm[:, None])
    labels, best, least = np.arange(count), np.arange(count), np.inf
    for step, (first, second) in enumerate(linkage(swarm, "single")[: count - len(dues), :2]):
        labels = np.where((labels == first) | (labels == second), count + step, labels)
        sizes = np.sort(np.bincount(labels))[::-1][: len(dues)]
        if (misfit := (np.abs(sizes - wanted) / np.sqrt(wanted + 1)).sum()) < least:
            best, least = labels, misfit
    return [swarm[best == label] for label in np.argsort(-np.bincount(best), kind="stable")[: len(dues)]]


def _fitted(part: Part, robots: Complex) -> Pose:
    """By trimmed iterative closest points, from several turns."""
    samples, kept = _complex(part.samples), max(min(3, len(robots)), round(KEPT * len(robots)))
    centre = robots.mean()
    if part.is_round:
        for _ in range(4):
            centre = robots[np.argsort(np.abs(robots - centre))[:kept]].mean()
        return Pose(1, centre - samples.mean())
    turns = np.exp(2j * np.pi * np.arange(TURNS) / TURNS)[:, None]
    seen = (robots - centre) / turns + samples.mean()  # the robots on the drawing, for each turn
    for _ in range(2 * ROUNDS):
        away, nearest = part.tree.query(_points(seen))
        near = np.argsort(away, axis=1)[:, :kept]
        ours, theirs = (np.take_along_axis(points, near, 1) for points in (seen, samples[nearest]))
        here, there = ours.mean(1, keepdims=True), theirs.mean(1, keepdims=True)
        turn = np.exp(1j * np.angle(((theirs - there) * (ours - here).conj()).sum(1, keepdims=True)))
        seen, turns = (seen - here) * turn + there, turns / turn
    off = np.sort(part.tree.query(_points(seen))[0], axis=1)[:, :kept].mean(1)
    # Among fits that hold the robots equally well, the best leaves least of the drawing bare.
    bare = np.abs(seen[:, :, None] - samples[:: -(-len(samples) // 64)]).min(1).mean(1)
    best = (off + bare / 2).argmin()
    return Pose(turns[best, 0], robots[0] - seen[best, 0] * turns[best, 0])


def _complex(points: Points) -> Complex:
    return points[..., 0].astype(float) + 1j * points[..., 1]


def _points(numbers: Complex) -> Points:
    return np.stack([numbers.real, numbers.imag], -1)
