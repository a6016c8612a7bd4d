"""Read what demonstrations mean: which landmarks explain them, and the targets that they agree on."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from democho.core.geometry import Points
from democho.mission import Area
from democho.mission.colours import colour_at
from democho.objective import terms
from democho.objective.features.drivers import values_of
from democho.objective.features.tables import arena_tables, count_of, goal_tables
from democho.objective.landmarks import GREY, SHADE, Landmarks
from democho.objective.sketch import Alternative, Sketch, Stage
from democho.objective.sketch.points import ROOMY, spacing
from democho.objective.sketch.transport import Transport
from democho.objective.spread import bands_of, regions_of, spread
from democho.objective.terms import Goal, LearnedObjective, Term
from democho.objective.transfer import as_areas

QUANTILES = np.linspace(0, 1, 5)  # of the robots, at which a target is kept
MOST_READ = 32  # demonstrations of one alternative
SPILL = 0.2  # of a swarm, which may be drawn beside a patch and still mean the patch
AGREED = 0.3  # shares of the swarm that differ by more than this say nothing
# An even spread explains a sketch if its robots are this near the marks: so many spacings of the marks, which two even
# arrangements differ by, and a share of the groups' radius, as people stop short of a patch's edge.
SPACINGS, RADII, LEAST_MARGIN = 0.6, 0.12, 0.05
SPOTS, UNFILLED = 200, 0.3  # of the allowed floor, of which this share may lie beyond that margin from the sketch
HOLES = 0.03  # and this share beyond twice that and a spacing of the marks: a C is no ring
AGREED_METRES, AGREEING = 0.1, 3  # so many demonstrations this alike in a distance are no coincidence


def read_objective(sketches: Sequence[Sketch]) -> LearnedObjective:
    """The terms and their targets, with equal weights. Sketches with no demonstrations add nothing."""
    drawn = [sketch for sketch in sketches if sketch.stages]
    readings = [_goals(sketch) for sketch in drawn]
    # Missions that read alike share their goals. The first reading that needs no coordinates serves any other mission.
    common = min(readings, key=lambda goals: any(goal.term(terms.DRAWN_PLACE) for goal in goals))
    shared, own = common, []
    for sketch, goals in zip(drawn, readings, strict=True):
        if goals is common:
            continue
        if len(goals) == len(shared) and all(map(_alike, goals, shared)):
            shared = list(map(_merged, shared, goals))
        else:
            own += [goal.model_copy(update={"mission": sketch.mission.name}) for goal in goals]
    return LearnedObjective(robots=drawn[readings.index(common)].mission.robots, goals=(*shared, *own))


def _goals(sketch: Sketch) -> list[Goal]:
    """Alternatives that differ on the floor but mean the same, as two even scatters do, are one goal."""
    landmarks, goals = Landmarks(sketch), list[Goal]()
    for goal in (_goal(stage, each, landmarks) for stage in sketch.stages for each in stage.alternatives):
        if (twin := next((k for k, other in enumerate(goals) if _alike(goal, other)), None)) is None:
            goals.append(goal)
        else:
            goals[twin] = _merged(goals[twin], goal)
    return goals


def _goal(stage: Stage, alternative: Alternative, landmarks: Landmarks) -> Goal:
    swarms = np.array(alternative.swarms[:MOST_READ])
    floors = _floor_terms(swarms, landmarks)
    if alternative.free:
        goal = _free_shape(alternative, swarms, [term for term in floors if term.most[0]], landmarks)
    else:
        explaining = (
            g for g in _explanations(floors, swarms, landmarks) if _explains(g, alternative, stage, landmarks)
        )
        found = next(explaining, None)
        goal = _without_what_follows(found, alternative, landmarks) if found else _drawn_place(alternative, floors)
    own = [
        _unmeasured(name) for name in landmarks.distances if name.startswith(terms.OWN_LANDMARK) and not goal.term(name)
    ]
    time = None if stage.time >= round(landmarks.mission.seconds, 1) else stage.time
    return _with_targets(goal.model_copy(update={"time": time, "terms": (*goal.terms, *own)}), swarms, landmarks)


def _floor_terms(swarms: Points, landmarks: Landmarks) -> list[Term]:
    colours, nodes = colour_at(landmarks.floor, swarms), landmarks.grid.nodes(swarms)
    present = [floor for floor in terms.FLOORS if floor in landmarks.distances]
    spilt = colours.copy()
    for floor in sorted(present, key=lambda floor: np.mean(colours == SHADE[floor])):
        if np.mean(colours == SHADE[floor]) > SPILL:
            spilt[(colours == GREY) & (landmarks.distances[floor][nodes] < ROOMY)] = SHADE[floor]
    # Marks that spill over an edge, with none elsewhere on grey, are a full patch.
    full = (spilt != GREY).all(1) & (np.mean(colours == GREY, axis=1) <= 2 * SPILL)
    colours = np.where(full[:, None], spilt, colours)
    found = []
    for floor in present:
        shares = np.mean(colours == SHADE[floor], axis=1)
        goes_without_saying = not shares.any() and (colours != GREY).all()
        if np.ptp(shares) <= AGREED and not goes_without_saying:
            found.append(
                Term(
                    landmark=floor, least=(np.floor(1000 * shares.min() + 1e-6) / 1000,), most=(round(shares.max(), 3),)
                )
            )
    return found


def _unmeasured(landmark: str, within: float | None = None) -> Term:
    return Term(landmark=landmark, least=(0,), most=(0,), within=within)


def _explanations(floors: list[Term], swarms: Points, landmarks: Landmarks) -> Iterator[Goal]:
    """The simplest first: the floor's colours alone, then with the light, the walls or a user's own landmark.

    How close the robots stand follows from the room that these give them, so it is no term.
    """
    yield Goal(terms=(*floors, _unmeasured(terms.EVEN_SPREAD)))
    on_a_patch = any(term.most[0] for term in floors)
    for name in (name for name in landmarks.distances if name not in terms.FLOORS):
        low, high = np.quantile(landmarks.distances[name][landmarks.grid.nodes(swarms)], [0.05, 0.95])
        if not (name == terms.WALLS and on_a_patch and low > 2 * ROOMY):  # that is the patch's place, by coincidence
            yield Goal(terms=(*floors, Term(landmark=name, least=(low,), most=(high,)), _unmeasured(terms.EVEN_SPREAD)))


def _without_what_follows(goal: Goal, alternative: Alternative, landmarks: Landmarks) -> Goal:
    """A swarm that is all on a patch which it fills is evenly spread already, so the patch is all that is meant."""
    floors = tuple(term for term in goal.terms if term.landmark in terms.FLOORS)
    if len(floors) + 1 < len(goal.terms) or sum(term.least[0] for term in floors) < 1 - SPILL:
        return goal
    even = spread(regions_of(goal, landmarks), landmarks.mission.robots, landmarks)
    is_full = len(even) > 2 and np.quantile(spacing(even), 0.9) < terms.PACKED
    return Goal(terms=floors) if is_full and not any(part.is_line for part in alternative.parts) else goal


def _explains(goal: Goal, alternative: Alternative, stage: Stage, landmarks: Landmarks) -> bool:
    """Whether the sketch fills all that the goal allows, about evenly, and nothing to avoid fills it better."""
    regions, first = regions_of(goal, landmarks), alternative.swarms[0]
    apart, colours = float(np.median(spacing(first))), colour_at(landmarks.floor, first)
    radius = np.sqrt(sum(first[colours == c].var(0).sum() * np.mean(colours == c) for c in np.unique(colours)))
    short_of_the_edge = max(RADII * radius, LEAST_MARGIN)
    bare = alternative.way[landmarks.grid.nodes(spread(regions, SPOTS, landmarks))]
    even = Transport([spread(regions, len(first), landmarks)], landmarks.grid)
    distance = np.median(even.distances(alternative.swarms[:MOST_READ]))
    exact = all(part.painted or part.is_line for part in alternative.parts)  # a scatter of marks has a loose edge
    return bool(
        np.mean(bare > short_of_the_edge) <= UNFILLED / (1 + exact)
        and np.mean(bare > (0 if exact else apart) + 2 * short_of_the_edge) <= HOLES
        and distance <= SPACINGS * apart + short_of_the_edge
        and (not stage.avoided or even.distances(stage.avoided).min() > distance)
    )


def _areas(alternative: Alternative) -> tuple[Area, ...]:
    total = sum(part.robots for part in alternative.parts)
    return tuple(area for part in alternative.parts for area in as_areas(part.region, part.robots / total))


def _drawn_place(alternative: Alternative, floors: list[Term]) -> Goal:
    return Goal(
        terms=(*floors, _unmeasured(terms.DRAWN_PLACE), _unmeasured(terms.EVEN_SPREAD)), areas=_areas(alternative)
    )


def _free_shape(alternative: Alternative, swarms: Points, floors: list[Term], landmarks: Landmarks) -> Goal:
    if len(alternative.parts) == 1:
        shape = [_unmeasured(terms.OWN_CENTRE)]
    else:  # how far apart the groups stand is free too
        widest = max(2 * shapely.minimum_bounding_radius(part.region) for part in alternative.parts)
        shape = [_unmeasured(terms.OWN_GROUP, round(max(0.75 * widest, ROOMY), 3))]
    for name in (terms.LIGHT, terms.WALLS) if len(swarms) >= AGREEING and not floors else ():
        if name in landmarks.distances:
            typical = np.median(landmarks.distances[name][landmarks.grid.nodes(swarms)], axis=1)
            shape += [_unmeasured(name)] * bool(np.ptp(typical) < AGREED_METRES)
    shape += [_unmeasured(terms.NEAREST_ROBOT)] * (swarms.shape[1] > 1)
    return Goal(terms=(*floors, *shape), anywhere=True, areas=_areas(alternative))


def _with_targets(goal: Goal, swarms: Points, landmarks: Landmarks) -> Goal:
    """A target spans all the demonstrations, so what varies between them costs nothing."""
    # The even spread is over the floor that the other targets allow, so it is measured again once they are known.
    for _ in range(1 + bool(bands_of(goal, landmarks))):
        values, found = values_of(arena_tables(landmarks), goal_tables(goal, landmarks), swarms), []
        for term, own in zip(goal.terms, values.swapaxes(0, 1), strict=True):
            spans = np.quantile(own[:, : count_of(term, swarms.shape[1])].astype(float), QUANTILES, axis=1).round(3)
            found.append(term if term.landmark in terms.FLOORS else term.model_copy(update=_target(term, spans)))
        goal = goal.model_copy(update={"terms": tuple(found)})
    return goal


def _target(term: Term, spans: Points) -> dict[str, tuple[float, ...]]:
    """`spans` has shape (quantiles, demonstrations). No swarm is too near the drawn place, or spread too evenly."""
    least, most = spans.min(1), spans.max(1)
    if term.landmark == terms.DRAWN_PLACE:
        least = most = np.zeros(1)
    elif term.landmark == terms.EVEN_SPREAD:  # the least even of several scatters is bad luck, and not what was meant
        least, most = spans.mean(1).round(3), np.ones(len(spans))
    return {"least": tuple(least.tolist()), "most": tuple(most.tolist())}


def _alike(one: Goal, other: Goal) -> bool:
    def typical(goal: Goal, landmark: str) -> float:
        return (
            float(np.median(term.most)) if (term := goal.term(landmark)) else 0 if landmark in terms.FLOORS else np.nan
        )

    named = {term.landmark for term in (*one.terms, *other.terms)}
    gaps = {landmark: abs(typical(one, landmark) - typical(other, landmark)) for landmark in named}
    return (
        (one.time, one.anywhere) == (other.time, other.anywhere)
        and terms.DRAWN_PLACE not in named
        and all(gap <= (AGREED if landmark in terms.SHARES else AGREED_METRES) for landmark, gap in gaps.items())
    )


def _merged(one: Goal, other: Goal) -> Goal:
    merged = {term.landmark: term for term in other.terms}
    for term in one.terms:
        twin = merged.get(term.landmark, term)
        span = {"least": tuple(map(min, term.least, twin.least)), "most": tuple(map(max, term.most, twin.most))}
        merged[term.landmark] = term.model_copy(update=span)
    return one.model_copy(update={"terms": tuple(merged.values())})
