"""Where a goal wants the swarm in an arena: the floor that its terms allow, and robots spread evenly over it."""

from typing import NamedTuple

import numpy as np

from democho.core.geometry import Points
from democho.objective.landmarks import GREY, SHADE, Landmarks, Nodes
from democho.objective.sketch.points import ROOMY, representatives
from democho.objective.terms import DRAWN_PLACE, FLOORS, Goal, Term


class Region(NamedTuple):
    nodes: Nodes
    share: float  # of the swarm


def regions_of(goal: Goal, landmarks: Landmarks) -> list[Region]:
    if goal.term(DRAWN_PLACE):
        return [Region(landmarks.nodes_in(area), area.share or area.geometry.area) for area in goal.areas]
    return [_narrowed(region, goal, landmarks) for region in _by_colour(goal, landmarks)]


def _by_colour(goal: Goal, landmarks: Landmarks) -> list[Region]:
    """Floor that no term names takes the robots that the others leave."""
    terms = {SHADE[floor]: term for floor in FLOORS if (term := goal.term(floor))}
    shares = {shade: (term.least[0] + term.most[0]) / 2 for shade, term in terms.items()}
    regions = [Region(np.flatnonzero(landmarks.colours == shade), share) for shade, share in shares.items()]
    rest = Region(
        np.flatnonzero(~np.isin(landmarks.colours, [*terms]) | (landmarks.colours == GREY)), 1 - sum(shares.values())
    )
    wanted = [region for region in (*regions, rest) if len(region.nodes) and region.share > 1e-3]
    return wanted or [Region(np.arange(len(landmarks.colours)), 1)]


def bands_of(goal: Goal, landmarks: Landmarks) -> list[Term]:
    """The terms that ask for a distance from the light, the walls or a user's own landmark."""
    return [term for name in landmarks.distances if name not in FLOORS and (term := goal.term(name))]


def _narrowed(region: Region, goal: Goal, landmarks: Landmarks) -> Region:
    """The part within the bands; or the nearest part, if that has too little room."""
    nodes, outside = region.nodes, np.zeros(len(region.nodes))
    for term in bands_of(goal, landmarks):
        distance = landmarks.distances[term.landmark][nodes]
        outside += np.maximum(np.maximum(min(term.least) - distance, distance - max(term.most)), 0)
    room = int(region.share * landmarks.mission.robots * (ROOMY / landmarks.grid.cell) ** 2 / 2)
    return region._replace(nodes=nodes[outside <= np.sort(outside)[min(room, len(nodes) - 1)]])


def spread(regions: list[Region], count: int, landmarks: Landmarks) -> Points:
    """So many points, with each region's share of them spread evenly over it."""
    shares = np.cumsum([0, *(region.share for region in regions)])
    counts = np.diff(np.round(count * shares / shares[-1]).astype(int))
    pairs = zip(regions, counts.tolist(), strict=True)
    return np.concatenate([representatives(landmarks.grid.points[r.nodes], n) for r, n in pairs if n])
