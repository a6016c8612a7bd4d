"""Take a learned objective to an arena or a swarm that it was not learned in."""

import shapely
from shapely import affinity

from democho.core.errors import InputError
from democho.mission import Area
from democho.objective import terms
from democho.objective.landmarks import SHADE, Landmarks
from democho.objective.terms import Goal, LearnedObjective, Term

OUTLINE_ERROR = 0.003  # metres by which a stored outline may leave the drawn one
STRAIGHT = (terms.LIGHT, terms.WALLS, terms.NEAREST_ROBOT, terms.OWN_CENTRE)  # other ways may wind round walls
OUT_OF_SCALE = 2  # diameters of the arena; a larger distance was probably typed in centimetres


def goals_in(objective: LearnedObjective, landmarks: Landmarks) -> dict[int, Goal]:
    """By number, the goals that this arena allows, sized for its swarm. Every time must keep one."""
    mission, numbers = landmarks.mission, objective.goals_for(landmarks.mission.name)
    if not numbers:
        raise InputError(f"The objective has no goal for the mission {mission.name!r}. Remove `mission` from one.")
    if {None, mission.seconds} <= {objective.goals[number].time for number in numbers}:
        raise InputError(
            f"The objective has a goal at {mission.seconds:g} s and another at the end, and the mission "
            f"{mission.name!r} leaves no time between them. Make it longer, or edit that goal's `time`."
        )
    lacks = {number: _lack(objective.goals[number], landmarks) for number in numbers}
    met = {objective.goals[number].time for number in numbers if not lacks[number]}
    if lack := next((lacks[number] for number in numbers if objective.goals[number].time not in met), None):
        raise InputError(f"The objective does not fit the mission {mission.name!r}: {lack}")
    growth = (mission.robots / objective.robots) ** 0.5  # a swarm as dense takes this much more room each way
    return {number: _resized(objective.goals[number], growth) for number in numbers if not lacks[number]}


def _lack(goal: Goal, landmarks: Landmarks) -> str | None:
    if goal.time and goal.time > landmarks.mission.seconds:
        return f"it has a goal at {goal.time:g} s, and the mission ends at {landmarks.mission.seconds:g} s."
    for term in (term for term in goal.terms if term.emphasis):
        if term.landmark in terms.FLOORS and term.most[0] < 1 and (landmarks.colours == SHADE[term.landmark]).all():
            return f"it wants robots off the {term.landmark}, and the arena has no other. Edit the floor or that term."
        # A far `most` beside a `least` above 0 only says that there is no upper bound.
        metres = max(term.least) or max(term.most)
        if term.landmark in STRAIGHT and metres > OUT_OF_SCALE * landmarks.grid.diameter:
            return f"its target for {term.landmark!r} is {metres:g} m, far more than the arena. Write 30 cm as 0.3."
        if term.landmark in landmarks.distances:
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
