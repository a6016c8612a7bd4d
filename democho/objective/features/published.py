"""Demo-Cho's features: for each patch, and for the nearest peer, one value per robot."""

import math

import numpy as np
import shapely

from democho.core.geometry import nearest_peer
from democho.mission import Circle, Patch, Rectangle, Wall
from democho.objective.features.interface import Block, Vectors, nearness
from democho.objective.sketch import Sketch

SHAPE_ORDER = ("circle", "rectangle", "polygon")


class PublishedFeatures:
    def __init__(self, sketch: Sketch) -> None:
        mission = sketch.mission
        self._walls = mission.walls
        self._patches = sorted(mission.patches, key=lambda patch: SHAPE_ORDER.index(patch.shape))
        self._scale = math.ceil(sketch.grid.diameter)
        names = [f"{patch.colour} {patch.shape} {mission.patches.index(patch) + 1}" for patch in self._patches]
        self._grid, self._own = sketch.grid, list(sketch.landmarks.values())
        names += sketch.landmarks
        self.blocks = [Block(name, time, mission.robots) for time in sketch.times for name in (*names, "nearest robot")]
        self.expert = np.concatenate([self._at(np.stack(stage.swarms)).mean(0) for stage in sketch.stages])

    def __call__(self, snapshots: Vectors) -> Vectors:
        return np.concatenate([self._at(positions) for positions in snapshots.swapaxes(0, 1)], axis=1)

    def _at(self, positions: Vectors) -> Vectors:
        points = positions[..., 0] + 1j * positions[..., 1]
        distances = [self._to_patch(patch, points) for patch in self._patches]
        distances += [way[self._grid.nodes(positions)] for way in self._own]
        distances.append(nearest_peer(positions, self._scale))
        # Robots are interchangeable, so a block lists them from the nearest to the farthest.
        return nearness(np.concatenate([np.sort(distance) for distance in distances], axis=1), self._scale)

    def _to_patch(self, patch: Patch, points: np.ndarray) -> Vectors:
        nearest = _nearest_point(patch, points)
        distance = np.abs(nearest - points)
        for wall in self._walls:
            distance[_crosses(wall, points, nearest) & (distance > 1e-6)] = self._scale
        return distance


def _turn(box: Rectangle | Wall) -> complex:
    return complex(np.exp(1j * math.radians(box.angle)))


def _nearest_point(patch: Patch, points: np.ndarray) -> np.ndarray:
    """Points are complex numbers."""
    if isinstance(patch, Circle):
        offset = points - complex(*patch.centre)
        return complex(*patch.centre) + offset * (patch.radius / np.maximum(np.abs(offset), patch.radius))
    if isinstance(patch, Rectangle):
        local = (points - complex(*patch.centre)) / _turn(patch)
        x, y = (side / 2 for side in patch.size)
        return complex(*patch.centre) + (local.real.clip(-x, x) + 1j * local.imag.clip(-y, y)) * _turn(patch)
    lines = shapely.shortest_line(patch.geometry, shapely.points(points.real, points.imag))
    x, y = shapely.get_coordinates(lines)[::2].T
    return (x + 1j * y).reshape(points.shape)


def _crosses(wall: Wall, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """No axis separates the segment from the box: neither of the box's own, nor the segment's normal."""
    middle, half = ((start + end) / 2 - complex(*wall.centre)) / _turn(wall), (end - start) / 2 / _turn(wall)
    x, y = (side / 2 for side in wall.size)
    return (
        (np.abs(middle.real) < x + np.abs(half.real))
        & (np.abs(middle.imag) < y + np.abs(half.imag))
        & (np.abs((middle * half.conj()).imag) < x * np.abs(half.imag) + y * np.abs(half.real))
    )
