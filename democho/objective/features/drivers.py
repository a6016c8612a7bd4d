"""Measure many swarms against a goal, on either device."""

from importlib import import_module

import numpy as np

from democho.objective.features.gaps import ArenaTables, GoalTables, measure
from democho_sim import WIDTH, Array
from democho_sim.compilation import compiled
from democho_sim.layout import Grid


def gaps_of(device: str, arena: ArenaTables, goal: GoalTables, positions: Array) -> Array:
    """From positions of shape (swarms, robots, 2) to gaps of shape (swarms, 2 × terms): under, over, under, …"""
    if device == "cuda":
        return import_module("democho.objective.features.cuda_driver").gaps_of(arena, goal, positions)
    return _by_swarm(_on_the_cpu(arena, goal, positions)[1], len(positions))


def values_of(arena: ArenaTables, goal: GoalTables, positions: Array) -> Array:
    """What the targets are compared with, from the lowest up: shape (swarms, terms, values)."""
    values = _on_the_cpu(arena, goal, positions)[0]
    grouped = values.reshape(-1, goal.targets[..., 0].size, WIDTH)
    return _by_swarm(grouped, len(positions)).reshape(len(positions), *goal.targets.shape[:2])


def _on_the_cpu(arena: ArenaTables, goal: GoalTables, positions: Array) -> tuple[Array, Array]:
    (count, robots, _), (terms, room, _) = positions.shape, goal.targets.shape
    groups = -(-count // WIDTH)
    swarms = np.resize(positions.astype(np.float32), (groups, WIDTH, 2 * robots)).swapaxes(1, 2).copy()
    scratch, values, gaps = (
        np.zeros((*shape, WIDTH), np.float32)
        for shape in ((groups, robots), (groups * terms, room), (groups, 2 * terms))
    )
    _measure_groups(arena, goal, swarms, scratch, values, gaps)
    return values, gaps


def _by_swarm(grouped: Array, count: int) -> Array:
    return grouped.swapaxes(1, 2).reshape(-1, grouped.shape[1])[:count]


@compiled
def _measure_groups(
    arena: ArenaTables, goal: GoalTables, swarms: Array, scratch: Array, values: Array, gaps: Array
) -> None:
    for group in range(len(swarms)):
        measure(arena, goal, swarms, scratch, values, gaps, group)


def prepare(device: str) -> None:
    """Compile now, or load from the cache."""
    grid, words, halves = Grid(*np.ones(5, np.float32)), np.zeros((1, 1), np.uint32), np.zeros(1, np.uint16)
    reals = np.ones((1, 3, 2), np.float32)
    goal = GoalTables(np.zeros((1, 2), np.int64), words, reals, np.ones((1, 3), np.float32), halves, reals[0, 0])
    for each in {"cpu", device}:
        gaps_of(each, ArenaTables(grid, words[0], grid, halves, np.float32(1)), goal, reals)
