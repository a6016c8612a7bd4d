"""Turn an arena and a goal into the arrays from which gaps are measured."""

import numpy as np

from democho.core.geometry import Points
from democho.mission.colours import COLOURS, colour_of
from democho.objective import terms
from democho.objective.features.gaps import ANCHORS, CENTRE, COVER, FIELD, FULL, GROUP, PEER, ArenaTables, GoalTables
from democho.objective.landmarks import SHADE, Landmarks
from democho.objective.sketch.points import ROOMY, spacing
from democho.objective.spread import regions_of, spread
from democho.objective.terms import Goal, Term
from democho.simulation.world import pixels_of, square_cells

KINDS = {terms.NEAREST_ROBOT: PEER, terms.OWN_CENTRE: CENTRE, terms.OWN_GROUP: GROUP, terms.EVEN_SPREAD: COVER}
# A robot this share of the arena's diameter from its target is half wrong. So every gap runs from 0 to 1, the last
# centimetres count most, and a robot across the arena still gains by coming nearer.
HALF_WRONG = 1 / 8
# A robot is on a floor or not. Off it, it has up to this much for being near, which shows a search the way.
BESIDE_A_FLOOR = 0.3
NO_COLOUR = len(COLOURS)


def arena_tables(landmarks: Landmarks) -> ArenaTables:
    grid, floor = landmarks.grid, landmarks.floor
    (left, bottom), (columns, rows) = grid.origin - grid.cell / 2, grid.nearest.shape
    return ArenaTables(
        cells=square_cells(left, bottom, grid.cell, columns, rows),
        nodes=grid.nearest.T.astype(np.uint32).ravel(),
        pixels=pixels_of(floor),
        colours=colour_of(np.arange(256)).astype(np.uint16)[floor.shades].ravel(),
        diameter=np.float32(grid.diameter),
    )


def goal_tables(goal: Goal, landmarks: Landmarks) -> GoalTables:
    robots, half_wrong = landmarks.mission.robots, HALF_WRONG * landmarks.grid.diameter
    targets = np.zeros((len(goal.terms), max(robots, ANCHORS), 2), np.float32)
    for own, term in zip(targets, goal.terms, strict=True):
        own[: count_of(term, robots)] = _target(term, count_of(term, robots))
    scales = [(0, 1, t.within or 0) if t.landmark in terms.SHARES else (1, half_wrong, 0) for t in goal.terms]
    return GoalTables(
        np.array([(KINDS.get(t.landmark, FIELD), SHADE.get(t.landmark, NO_COLOUR)) for t in goal.terms], np.int64),
        np.array([_field(term, goal, landmarks) for term in goal.terms], np.float32).view(np.uint32),
        targets,
        np.array(scales, np.float32),
        *_anchors(goal, landmarks),
    )


def count_of(term: Term, robots: int) -> int:
    """Of the term's values."""
    return ANCHORS if term.landmark == terms.EVEN_SPREAD else robots


def _target(term: Term, count: int) -> Points:
    """The least and the most for each rank: shape (count, 2)."""
    if term.landmark in terms.FLOORS:
        above = np.arange(count)[::-1] + 0.5
        return np.c_[above < term.least[0] * count, np.where(above < term.most[0] * count, 1, BESIDE_A_FLOOR)]
    ranks, given = np.linspace(0, 1, count), np.linspace(0, 1, len(term.least))
    return np.c_[np.interp(ranks, given, term.least), np.interp(ranks, given, term.most)]


def _field(term: Term, goal: Goal, landmarks: Landmarks) -> Points:
    grid = landmarks.grid
    if term.landmark == terms.DRAWN_PLACE and term.emphasis:
        return grid.distance_to(np.concatenate([region.nodes for region in regions_of(goal, landmarks)]))
    if (distance := landmarks.distances.get(term.landmark)) is None:
        return np.zeros(len(grid.points))
    return BESIDE_A_FLOOR / (1 + distance / (HALF_WRONG * grid.diameter)) if term.landmark in SHADE else distance


def _anchors(goal: Goal, landmarks: Landmarks) -> tuple[np.ndarray, np.ndarray]:
    grid = landmarks.grid
    if not any(term.landmark == terms.EVEN_SPREAD for term in goal.terms):
        return np.zeros(0, np.uint16), np.zeros(0, np.float32)
    regions = regions_of(goal, landmarks)
    swarm = spread(regions, landmarks.mission.robots, landmarks)
    # A robot covers the floor about as far as its neighbours, but not across the arena.
    reach = min(1.5 * max(float(np.median(spacing(swarm))), ROOMY), HALF_WRONG * grid.diameter)
    nearness = np.exp(grid.distance_to_each(spread(regions, ANCHORS, landmarks)) / -reach)
    crowds = nearness[grid.nodes(swarm)].sum(0) + 1e-6
    if not goal.term(terms.DRAWN_PLACE):  # a robot on the wrong floor covers nothing
        wanted = landmarks.colours[np.concatenate([region.nodes for region in regions])]
        nearness[~np.isin(landmarks.colours, wanted)] = 0
    return np.round(FULL * nearness).astype(np.uint16).ravel(), crowds.astype(np.float32)
