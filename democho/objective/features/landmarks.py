"""Features that see any sketch: floor colours, lights, walls, peers and the sketch itself are all landmarks."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from democho.core.geometry import Points
from democho.mission.colours import COLOURS, colour_at, colour_of
from democho.mission.floor import compile_floor
from democho.objective.features.comparison import SketchTables, Surroundings
from democho.objective.features.drivers import compare_swarms
from democho.objective.features.interface import Block, Vectors, nearness
from democho.objective.sketch import Sketch, Stage
from democho.objective.sketch.grid import FloorGrid
from democho.objective.sketch.points import representatives, spacing
from democho.simulation.world import pixels_of, square_cells

RANKS = 10  # values in a block; each is the mean over an equal share of the swarm
ANCHORS = 24  # places of the sketch at which its cover is measured
BESIDE_A_COLOUR = 0.3  # what the edge of a patch is worth, where standing on it is worth 1
# A colour counts for more, the less chance explains how the marks seek or avoid it. Outdoing them costs nothing.
COLOUR_WEIGHT = 15
NO_LANDMARK = 2**16 - 1


class LandmarkFeatures:
    """One block for each landmark at each demonstrated time. Distances go around obstacles."""

    def __init__(self, sketch: Sketch, *, device: str = "cpu") -> None:
        arena = _ArenaLandmarks(sketch)
        names = [*arena.names, "sketch", "cover of the sketch"]
        ranks = min(RANKS, sketch.mission.robots)
        self._compare = partial(compare_swarms, device, arena.surroundings, ranks)
        self.blocks = [Block(name, time, ranks) for time in sketch.times for name in names]
        self._drawings, experts = [], []
        for stage in sketch.stages:
            drawings = _drawings(stage, sketch.grid, len(names) * ranks)
            means = np.array([self._mean(drawings, k, each.swarms) for k, each in enumerate(stage.alternatives)])
            self._drawings.append(drawings._replace(means=means, costs=arena.costs(means, ranks)))
            experts.append(np.average(means, axis=0, weights=[len(each.swarms) for each in stage.alternatives]))
        self.expert = np.concatenate(experts)

    def __call__(self, snapshots: Vectors) -> Vectors:
        return self.compare(snapshots)[0]

    def compare(self, snapshots: Vectors) -> tuple[Vectors, Vectors]:
        """The features, and each episode's mismatch at each stage, with shape (episodes, stages).

        The mismatch is a sum over landmarks of the mean |φ − μ_E|, for the alternative that makes it least.
        """
        stages = [self._compare(drawings, snapshots[:, k]) for k, drawings in enumerate(self._drawings)]
        return np.concatenate([rows[:, 1:] for rows in stages], 1), np.stack([rows[:, 0] for rows in stages], 1)

    def _mean(self, drawings: SketchTables, k: int, swarms: list[Points]) -> Vectors:
        """Of one alternative's demonstrations, each measured against that alternative."""
        return self._compare(SketchTables(*(table[k : k + 1] for table in drawings)), np.array(swarms))[:, 1:].mean(0)


class _ArenaLandmarks:
    def __init__(self, sketch: Sketch) -> None:
        grid, floor = sketch.grid, compile_floor(sketch.mission)
        colours = colour_at(floor, grid.points)
        present = [k for k in (COLOURS.index("black"), COLOURS.index("white")) if (colours == k).any()]
        fields = {
            f"{COLOURS[k]} floor": BESIDE_A_COLOUR
            * nearness(grid.distance_to(np.flatnonzero(colours == k)), grid.diameter)
            for k in present
        }
        self._by_chance = [np.where(colours == k, 1, fields[f"{COLOURS[k]} floor"]).mean() for k in present]
        if lights := [light.position for light in sketch.mission.lights if light.intensity]:
            way = cdist(grid.points, lights).min(1)
            fields["light"] = nearness(way - way.min(), 2 * grid.diameter)
        fields["walls"] = nearness(grid.clearance, grid.diameter)
        fields |= {name: nearness(way, grid.diameter) for name, way in sketch.landmarks.items()}
        self.names = [*fields, "nearest robot"]
        landmarks = np.full(len(COLOURS), NO_LANDMARK, np.uint16)
        landmarks[present] = range(len(present))
        (left, bottom), (columns, rows) = grid.origin - grid.cell / 2, grid.nearest.shape
        self.surroundings = Surroundings(
            cells=square_cells(left, bottom, grid.cell, columns, rows),
            nodes=grid.nearest.T.astype(np.uint32).ravel(),
            fields=np.array(list(fields.values()), np.float32).view(np.uint32),
            pixels=pixels_of(floor),
            colours=landmarks[colour_of(np.arange(256))][floor.shades].ravel(),
            diameter=np.float32(grid.diameter),
            decay=np.float32(np.log2(nearness(np.ones(1), grid.diameter))[0]),
        )

    def costs(self, means: Vectors, ranks: int) -> Vectors:
        """Of falling short of each of the alternatives' mean features, and of going over."""
        costs = np.ones((*means.shape, 2), np.float32)
        for k, by_chance in enumerate(self._by_chance):
            block = slice(k * ranks, (k + 1) * ranks)
            lead = means[:, block].mean(1)[:, None, None] - by_chance
            costs[:, block] = (1 + COLOUR_WEIGHT * lead**2) * ((lead > 0) == [True, False])
        return costs


def _drawings(stage: Stage, grid: FloorGrid, features: int) -> SketchTables:
    """Each alternative as two landmarks: how near each robot is to it, and how well each part of it is covered."""
    count = len(stage.alternatives)
    tables = np.zeros((count, len(grid.points), 1 + ANCHORS), np.float32)
    anchors, wanted = np.zeros(count, np.int64), np.ones((count, ANCHORS, 2), np.float32)
    for k, alternative in enumerate(stage.alternatives):
        swarms = alternative.swarms
        marks, apart = np.concatenate(swarms), float(np.median(spacing(swarms[0])))
        off = np.maximum(alternative.way - 0.2 * apart, 0)
        # The near scale rewards the last few centimetres; the far one shows the way from across the arena.
        tables[k, :, 0] = (nearness(off, grid.diameter / 4) + nearness(off, 2 * grid.diameter)) / 2
        anchors[k] = used = max(RANKS, min(ANCHORS, len(marks)))
        ways = grid.distance_to_each(representatives(marks, used))
        tables[k, :, 1 : 1 + used] = np.exp(ways / -min(1.5 * apart, grid.diameter / 8))
        drawn = tables[k, grid.nodes(np.array(swarms)), 1:]
        wanted[k] = np.stack([drawn.sum(1), drawn.max(1)], -1).mean(0) + 1e-9
    means, costs = np.zeros((count, features), np.float32), np.zeros((count, features, 2), np.float32)
    return SketchTables(tables.reshape(count, -1).view(np.uint32), anchors, wanted, means, costs)
