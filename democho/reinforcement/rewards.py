"""The reward that demonstrations give: the features that a robot can be rewarded for, and their weights as trackers."""

import math
from collections.abc import Sequence

import numpy as np

from democho.core.errors import InputError
from democho.objective.features.interface import LandmarkWeights, Vectors, nearness
from democho.objective.features.landmarks import LandmarkFeatures
from democho.objective.sketch import Sketch
from democho.reinforcement.reward_tracker import RewardTracker, new_tracker
from democho_sim import TICKS_PER_SECOND, Array

PEER, COVER = "nearest robot", "cover of the sketch"
PLACES_AT_A_TIME = 4096


class RobotFeatures:
    """The default method's features, less the cover of the sketch: that block ranks places, not robots."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch, self._all = sketch, LandmarkFeatures(sketch)
        every = self._all.blocks
        self.blocks = [block for block in every if block.landmark != COVER]
        self._columns = np.repeat([block.landmark != COVER for block in every], [block.size for block in every])
        self.expert = self._all.expert[self._columns]
        self._lattice, self._fields = self._sample()

    def __call__(self, snapshots: Vectors) -> Vectors:
        return self._all(snapshots)[:, self._columns]

    def compare(self, snapshots: Vectors) -> Vectors:
        """For each episode, its mismatch with the sketch and then its features."""
        features, mismatches = self._all.compare(snapshots)
        return np.column_stack([mismatches.mean(1), features[:, self._columns]])

    def _sample(self) -> tuple[Array, Array]:
        """A lattice over the arena, and on it each block's value for a swarm that stands all in one place."""
        grid, size, stages = self._sketch.grid, self.blocks[0].size, len(self._sketch.stages)
        parts = np.array_split(grid.points.astype(np.float32), math.ceil(len(grid.points) / PLACES_AT_A_TIME))
        values = np.concatenate([self(np.tile(part[:, None, None], (1, stages, size, 1)))[:, ::size] for part in parts])
        low, high = grid.points.min(0) - grid.cell, grid.points.max(0) + 1.5 * grid.cell
        points = np.stack(np.meshgrid(*map(np.arange, low, high, [grid.cell] * 2), indexing="ij"), -1)
        return np.array([*low, 1 / grid.cell], np.float32), values[grid.nodes(points)].astype(np.float32)

    def reward(self, weights: Sequence[LandmarkWeights], *, per_robot: bool = False) -> "Reward":
        """With `per_robot`, scaled so that a robot stands to gain or lose about 1 in all."""
        given = {(block.landmark, block.time): block.weights for block in weights}
        for landmark, time, size in self.blocks:
            if len(given.get((landmark, time), ())) != size:
                raise InputError(
                    f"The weights do not fit this mission: it needs {size} for {landmark!r} at {time:g} s. "
                    "Take them from a design of it by democho, q-learning or cacla."
                )
        shares = np.diff(np.arange(size + 1) * self._sketch.mission.robots // size)
        table = np.repeat([given[block[:2]] for block in self.blocks] / shares, shares, axis=1).astype(np.float32)
        stages = []
        for time in self._sketch.times:
            own = [k for k, block in enumerate(self.blocks) if block.time == time]
            own.sort(key=lambda k: self.blocks[k].landmark == PEER)
            scale = (np.abs(table[own]).mean(1).sum() or 1) if per_robot else 1
            stages.append((time, np.ascontiguousarray(self._fields[..., own[:-1]]), table[own] / scale))
        return Reward(stages, self._lattice, self._sketch.grid.diameter)


class Reward:
    """Each stage of a sequence sets the reward until its own time."""

    def __init__(self, stages: list[tuple[float, Array, Array]], lattice: Array, diameter: float) -> None:
        self._stages, self._lattice, self._diameter = stages, lattice, diameter

    def trackers(self, episodes: int) -> list[tuple[int, RewardTracker]]:
        """For one batch: each stage's last tick, and its tracker."""
        decay = -math.log(nearness(np.ones(1), self._diameter)[0])
        return [
            (
                round(TICKS_PER_SECOND * time),
                new_tracker(fields, self._lattice, weights, decay, self._diameter, episodes),
            )
            for time, fields, weights in self._stages
        ]
