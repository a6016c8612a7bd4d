"""Credit the change in an objective's score from one decision to the next to the robots that caused it.

Robots are moved to their new places in turn, and each is paid what its move does to the score. The objective's own
stage measures the swarm after every turn, so the rewards add up to the whole change, whatever the terms are.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from democho.objective.features.gaps import ArenaTables, GoalTables, measure
from democho.simulation.agents import X, Y
from democho_sim import WIDTH, Array
from democho_sim.compilation import compiled, stage
from democho_sim.layout import aligned

# Each turn costs a measurement of the whole swarm. So in a larger swarm several robots move in one turn, and share its
# reward by how far each went.
MOST_TURNS = 32
NOWHERE = 1e3  # metres: where robots are before they are first seen, so that all of them have then moved


class Alternatives(NamedTuple):
    """The goals that are due at one time. They lie end to end, so that the same compiled code takes any number."""

    tables: GoalTables
    starts: Array  # (goals + 1, tables): where each goal begins in each table
    weights: Array  # (terms, 2): of the gaps under and over


def alternatives(goals: Sequence[GoalTables], weights: Sequence[Array]) -> Alternatives:
    starts = np.cumsum([[0] * len(GoalTables._fields), *([*map(len, goal)] for goal in goals)], axis=0)
    tables = GoalTables(*map(np.concatenate, zip(*goals, strict=True)))
    return Alternatives(tables, starts, np.concatenate(weights))


class Turns(NamedTuple):
    """Swarms that wait to be measured together. A lane holds one as it is after a turn."""

    size: int  # robots in a turn
    episodes: Array  # (lanes,)
    firsts: Array  # (lanes,): the first robot of the turn
    costs: Array  # (lanes,)
    swarms: Array  # this and the rest are what `measure` takes
    scratch: Array
    values: Array
    gaps: Array


class RewardTracker(NamedTuple):
    arena: ArenaTables
    goals: Alternatives
    turns: Turns
    places: Array  # (episodes, 2 × robots): x and y for each
    costs: Array  # (episodes,): of the swarms at those places
    steps: Array  # (episodes, robots): how far each went to get there
    rewards: Array  # (agents,): what `assign_rewards` last gave


def new_tracker(arena: ArenaTables, goals: Alternatives, episodes: int, robots: int) -> RewardTracker:
    """Its first rewards only set the starting point, and mean nothing."""
    terms, room, _ = goals.tables.targets.shape
    turns = Turns(
        size=-(-robots // MOST_TURNS),
        episodes=np.zeros(WIDTH, np.int64),
        firsts=np.zeros(WIDTH, np.int64),
        costs=np.zeros(WIDTH),
        swarms=aligned(1, 2 * robots, WIDTH),
        scratch=aligned(1, robots, WIDTH),
        values=aligned(terms, room, WIDTH),
        gaps=aligned(1, 2 * terms, WIDTH),
    )
    places, steps = np.full((episodes, 2 * robots), NOWHERE, np.float32), np.zeros((episodes, robots), np.float32)
    return RewardTracker(arena, goals, turns, places, np.zeros(episodes), steps, np.zeros(steps.size, np.float32))


def state_of(tracker: RewardTracker) -> tuple[Array, ...]:
    return tracker.places, tracker.costs


@compiled
def assign_rewards(tracker: RewardTracker, seen: Array) -> None:
    (episodes, robots), turns, lane = tracker.steps.shape, tracker.turns, 0
    for episode in range(episodes):
        places = tracker.places[episode]
        for first in range(0, robots, turns.size):
            if _move(tracker, seen, episode, first):
                turns.episodes[lane], turns.firsts[lane] = episode, first
                for k in range(len(places)):
                    turns.swarms[0, k, lane] = places[k]
                lane += 1
            if lane == WIDTH or (lane and episode == episodes - 1 and first + turns.size >= robots):
                _measure_costs(tracker.arena, tracker.goals, turns)
                for waiting in range(lane):
                    _reward_turn(tracker, turns.episodes[waiting], turns.firsts[waiting], turns.costs[waiting])
                lane = 0


@stage
def _move(tracker: RewardTracker, seen: Array, episode: int, first: int) -> bool:
    """Take the robots of one turn to where they are seen. Returns whether any of them has moved."""
    places, steps, moved = tracker.places[episode], tracker.steps[episode], False
    for robot in range(first, min(first + tracker.turns.size, len(steps))):
        agent = episode * len(steps) + robot
        dx, dy = seen[agent, X] - places[2 * robot], seen[agent, Y] - places[2 * robot + 1]
        places[2 * robot], places[2 * robot + 1] = seen[agent, X], seen[agent, Y]
        steps[robot], tracker.rewards[agent] = math.sqrt(dx * dx + dy * dy), 0.0
        moved |= steps[robot] > 0
    return moved


@stage
def _measure_costs(arena: ArenaTables, goals: Alternatives, turns: Turns) -> None:
    """In each lane, the least cost among the goals."""
    for goal in range(len(goals.starts) - 1):
        start, end = goals.starts[goal], goals.starts[goal + 1]
        measure(arena, _between(goals.tables, start, end), turns.swarms, turns.scratch, turns.values, turns.gaps, 0)
        weights, gaps = goals.weights[start[0] : end[0]], turns.gaps[0]
        for lane in range(WIDTH):
            cost = 0.0
            for term in range(len(weights)):
                cost += weights[term, 0] * gaps[2 * term, lane] + weights[term, 1] * gaps[2 * term + 1, lane]
            turns.costs[lane] = min(cost, turns.costs[lane]) if goal else cost


@stage
def _between(tables: GoalTables, start: Array, end: Array) -> GoalTables:
    return GoalTables(
        tables[0][start[0] : end[0]],
        tables[1][start[1] : end[1]],
        tables[2][start[2] : end[2]],
        tables[3][start[3] : end[3]],
        tables[4][start[4] : end[4]],
        tables[5][start[5] : end[5]],
    )


@stage
def _reward_turn(tracker: RewardTracker, episode: int, first: int, cost: float) -> None:
    steps, total = tracker.steps[episode, first : first + tracker.turns.size], 0.0
    for step in steps:
        total += step
    for k in range(len(steps)):
        tracker.rewards[episode * tracker.steps.shape[1] + first + k] = (
            (tracker.costs[episode] - cost) * steps[k] / total
        )
    tracker.costs[episode] = cost
