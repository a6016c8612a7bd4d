"""Take a learned objective to an arena or a swarm that it was not learned in."""

import shapely
from shapely import affinity

from democho.core.errors import InputError
from democho.mission import Area, Demonstration, Mission
from democho.mission.space import open_floor
from democho.objective import terms
from democho.objective.landmarks import Landmarks
from democho.objective.sketch.points import as_swarm, representatives
from democho.objective.spread import regions_of, spread
from democho.objective.terms import Goal, LearnedObjective, Term

OUTLINE_ERROR = 0.003  # metres by which a stored outline may leave the drawn one
PLACES_TRIED = 64  # for a shape whose place is free


def goals_in(objective: LearnedObjective, landmarks: Landmarks) -> dict[int, Goal]:
    """By number, the goals that this arena allows, sized for its swarm. Every time must keep one."""
    mission, numbers = landmarks.mission, objective.goals_for(landmarks.mission.name)
    if not numbers:
        raise InputError(f"The objective has no goal for the mission {mission.name!r}. Remove `mission` from one.")
    lacks = {number: _lack(objective.goals[number], landmarks) for number in numbers}
    met = {objective.goals[number].time for number in numbers if not lacks[number]}
    if lack := next((lacks[number] for number in numbers if objective.goals[number].time not in met), None):
        raise InputError(f"The objective does not fit the mission {mission.name!r}: {lack}")
    growth = (mission.robots / objective.robots) ** 0.5  # a swarm as dense takes this much more room each way
    return {number: _resized(objective.goals[number], growth) for number in numbers if not lacks[number]}


def _lack(goal: Goal, landmarks: Landmarks) -> str | None:
    if goal.time and goal.time > landmarks.mission.seconds:
        return f"it has a goal at {goal.time:g} s, and the mission ends at {landmarks.mission.seconds:g} s."
    for term in goal.terms:
        if not term.emphasis or term.landmark in landmarks.distances:
            continue
        if term.landmark in terms.FLOORS and term.least[0]:
            return f"it wants robots on {term.landmark}, and the arena has none. Add a patch, or edit that term."
        if term.landmark == terms.LIGHT:
            return "it places robots by a light, and the arena has none. Add one, or switch that term off."
        if term.landmark.startswith(terms.OWN_LANDMARK):
            return f"it needs your {term.landmark!r}. From Python, pass the same `landmarks` function."
    if goal.term(terms.DRAWN_PLACE) and not all(len(landmarks.nodes_in(area)) for area in goal.areas):
        return "it wants robots at a drawn place, part of which is outside this arena or in a wall. Draw it again here."
    return None


def _resized(goal: Goal, growth: float) -> Goal:
    def resized(term: Term) -> Term:
        if term.landmark == terms.OWN_CENTRE:
            return term.model_copy(update={k: tuple(growth * x for x in getattr(term, k)) for k in ("least", "most")})
        return term.model_copy(update={"within": growth * term.within}) if term.within else term

    if growth == 1 or not goal.anywhere:
        return goal
    areas = [
        a
        for area in goal.areas
        for a in as_areas(affinity.scale(area.geometry, growth, growth, origin=(0, 0)), area.share)
    ]
    return goal.model_copy(update={"terms": tuple(map(resized, goal.terms)), "areas": tuple(areas)})


def as_areas(region: shapely.Geometry, share: float | None) -> list[Area]:
    """The pieces of a region, which divide its share by their size."""
    error = max(OUTLINE_ERROR, region.length / 20_000)
    pieces = [piece for piece in shapely.get_parts(shapely.set_precision(region.simplify(error), 0.001)) if piece.area]
    total = sum(piece.area for piece in pieces)
    return [
        Area(
            corners=piece.exterior.coords[:-1],
            holes=tuple(hole.coords[:-1] for hole in piece.interiors),
            share=share and min(max(round(share * piece.area / total, 4), 1e-4), 1),
        )
        for piece in pieces
    ]


def with_implied_sketch(objective: LearnedObjective, landmarks: Landmarks) -> Mission:
    """The mission, with the demonstrations that the objective's targets imply there. No weight plays a part."""
    return landmarks.mission.replace(
        demonstrations=[_implied(g, landmarks) for g in goals_in(objective, landmarks).values()]
    )


def _implied(goal: Goal, landmarks: Landmarks) -> Demonstration:
    robots, regions = landmarks.mission.robots, regions_of(goal, landmarks)
    if goal.term(terms.DRAWN_PLACE):
        return Demonstration(areas=goal.areas, time=goal.time)
    if not goal.anywhere:
        return Demonstration(
            points=as_swarm(spread(regions, robots, landmarks), robots, landmarks.grid).round(3).tolist(),
            time=goal.time,
        )
    # The shape is shown where most of it lies on floor that the goal allows.
    shape, floor = shapely.union_all([area.geometry for area in goal.areas]), open_floor(landmarks.mission)
    allowed = shapely.multipoints(landmarks.grid.points[[node for region in regions for node in region.nodes]])
    shifts = [(0, 0), *(representatives(shapely.get_coordinates(allowed), PLACES_TRIED) - shape.centroid.coords[0])]
    shift = max(
        shifts, key=lambda shift: shapely.contains(affinity.translate(shape, *shift), shapely.get_parts(allowed)).sum()
    )
    moved = [(affinity.translate(area.geometry, *shift).intersection(floor), area.share) for area in goal.areas]
    if not all(region.area for region, _ in moved):
        raise InputError(f"The objective's shape does not fit in the arena of {landmarks.mission.name!r}.")
    return Demonstration(areas=tuple(a for part in moved for a in as_areas(*part)), time=goal.time, anywhere=True)
