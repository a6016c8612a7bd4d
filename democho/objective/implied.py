"""The sketch that an objective's targets imply in an arena where nothing was drawn. No weight plays a part."""

import numpy as np
import shapely
from shapely import affinity

from democho.core import limits
from democho.core.errors import InputError
from democho.core.geometry import Points
from democho.mission import Area, Demonstration, Mission
from democho.mission.space import open_floor
from democho.objective import terms
from democho.objective.landmarks import GREY, Landmarks, Nodes
from democho.objective.sketch.grid import FloorGrid
from democho.objective.sketch.points import ROOMY, as_swarm, representatives
from democho.objective.spread import Region, bands_of, regions_of, spread
from democho.objective.terms import Goal, LearnedObjective, Term
from democho.objective.transfer import as_areas, goals_in
from democho_sim import ROBOT_RADIUS

PLACES_TRIED = 64  # for a shape whose place is free
FITS = 2 / 3  # of a free shape, which has to lie in the arena; a crowd may be squeezed, but half a ring is no ring
APART = 2 * ROOMY  # between groups at the least, and twice that where there is room
WIDE_RANGE = 0.3  # of the swarm: a verdict about the middle of a wider target would fail its ends


def with_implied_sketch(objective: LearnedObjective, landmarks: Landmarks) -> Mission:
    goals = [each for goal in goals_in(objective, landmarks).values() for each in _across_its_shares(goal)]
    return landmarks.mission.replace(demonstrations=[_implied(goal, landmarks) for goal in goals])


def _across_its_shares(goal: Goal) -> list[Goal]:
    """The goal itself, and as alternatives the ends of any wide target for a floor."""
    wide = [term for term in filter(None, map(goal.term, terms.FLOORS)) if term.most[0] - term.least[0] > WIDE_RANGE]
    ends = [_with_target(goal, term, end, end) for term in wide for end in (term.most, term.least)]
    return [goal] if goal.term(terms.DRAWN_PLACE) else [goal, *ends]


def _with_target(goal: Goal, term: Term, least: tuple[float, ...], most: tuple[float, ...]) -> Goal:
    changed = term.model_copy(update={"least": least, "most": most})
    return goal.model_copy(update={"terms": tuple(changed if each is term else each for each in goal.terms)})


def _implied(goal: Goal, landmarks: Landmarks) -> Demonstration:
    if goal.term(terms.DRAWN_PLACE):
        return Demonstration(areas=goal.areas, time=goal.time)
    for band in bands_of(goal, landmarks):  # a thinner band falls into crumbs
        goal = _with_target(
            goal, band, (min(band.least) - landmarks.grid.cell,), (max(band.most) + landmarks.grid.cell,)
        )
    regions = regions_of(goal, landmarks)
    if shape := goal.areas if goal.anywhere else _crowd(goal, landmarks.mission.robots):
        regions = [_grey_if_any(region, landmarks) for region in regions]
        placed = _groups(shape, regions, landmarks) if goal.term(terms.OWN_GROUP) else _whole(shape, regions, landmarks)
        return Demonstration(areas=tuple(placed), time=goal.time, anywhere=True)
    return _painted(regions, goal.time, landmarks)


def _crowd(goal: Goal, robots: int) -> tuple[Area, ...]:
    """The shape of a goal that was written by hand, and has targets for the swarm's own shape but no drawing."""
    centre, peer = goal.term(terms.OWN_CENTRE), goal.term(terms.NEAREST_ROBOT)
    if centre:
        inner, outer = min(centre.least), max(centre.most)
    elif peer and max(peer.most) < APART and not goal.term(terms.EVEN_SPREAD):
        inner, outer = 0, max(peer.most) * robots**0.5 / 2
    else:
        return ()
    middle = shapely.Point(0, 0)
    return tuple(as_areas(middle.buffer(outer + ROBOT_RADIUS) - middle.buffer(inner - ROBOT_RADIUS), None))


def _grey_if_any(region: Region, landmarks: Landmarks) -> Region:
    """A free shape that is shown on a patch would have to end on that colour."""
    grey = region.nodes[landmarks.colours[region.nodes] == GREY]
    return region._replace(nodes=grey) if len(grey) else region


def _painted(regions: list[Region], time: float | None, landmarks: Landmarks) -> Demonstration:
    """Paint allows every arrangement on it, where marks would ask for one. Only a speckled floor gets marks."""
    grid, robots, total = landmarks.grid, landmarks.mission.robots, sum(region.share for region in regions)
    outlines = [_outline(region.nodes, grid) for region in regions]
    corners = shapely.get_num_coordinates(shapely.get_parts(outlines))
    if len(corners) > limits.PAINT or corners.max() > limits.CORNERS:
        return Demonstration(
            points=as_swarm(spread(regions, robots, landmarks), robots, grid).round(3).tolist(), time=time
        )
    shares = [region.share / total if len(regions) > 1 else None for region in regions]
    return Demonstration(
        areas=tuple(a for part in zip(outlines, shares, strict=True) for a in as_areas(*part)), time=time
    )


def _outline(nodes: Nodes, grid: FloorGrid) -> shapely.Geometry:
    cells = np.round((grid.points[nodes] - grid.origin) / grid.cell)
    squares = shapely.union_all(shapely.box(*(cells - 0.5).T, *(cells + 0.5).T))
    return shapely.transform(squares.simplify(0.6), lambda corners: corners * grid.cell + grid.origin)


def _whole(areas: tuple[Area, ...], regions: list[Region], landmarks: Landmarks) -> list[Area]:
    allowed = landmarks.grid.points[np.concatenate([region.nodes for region in regions])]
    return _placed(areas, allowed, landmarks.mission)


def _groups(areas: tuple[Area, ...], regions: list[Region], landmarks: Landmarks) -> list[Area]:
    """How far apart groups stand is free, so each is placed by itself, on the floor that has most robots to come."""
    placed, due = list[Area](), [region.share for region in regions]
    for area in sorted(areas, key=lambda area: -(area.share or 0)):
        region = int(np.argmax(due))
        due[region] -= area.share or 1 / len(areas)
        allowed = landmarks.grid.points[regions[region].nodes]
        taken = shapely.union_all([each.geometry for each in placed])
        placed += _placed((area,), allowed, landmarks.mission, taken)
    return placed


def _placed(
    areas: tuple[Area, ...], allowed: Points, mission: Mission, taken: shapely.Geometry | None = None
) -> list[Area]:
    """The areas, moved or turned together to where they hold the most of the allowed points."""
    shape, floor = shapely.union_all([area.geometry for area in areas]), open_floor(mission)
    if taken:
        floor, allowed = floor - taken.buffer(APART), allowed[~shapely.contains_xy(taken.buffer(2 * APART), *allowed.T)]
    x, y = shape.centroid.coords[0]
    places = np.array([(x, y), *(representatives(allowed, PLACES_TRIED) if len(allowed) else ())])

    def moved(region: shapely.Geometry, place: Points, angle: float) -> shapely.Geometry:
        return affinity.translate(affinity.rotate(region, angle, (x, y)), place[0] - x, place[1] - y)

    poses = [(place, angle) for angle in (0, 90) for place in places]
    pose = max(poses, key=lambda pose: shapely.contains_xy(moved(shape, *pose), *allowed.T).sum())
    kept = [moved(area.geometry, *pose).intersection(floor) for area in areas]
    if sum(region.area for region in kept) < FITS * shape.area or not all(region.area for region in kept):
        raise InputError(f"The objective's shape does not fit in the arena of {mission.name!r}. Draw it again there.")
    return [piece for region, area in zip(kept, areas, strict=True) for piece in as_areas(region, area.share)]
