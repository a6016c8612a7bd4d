"""A learned objective in plain sentences."""

from statistics import median
from typing import NamedTuple

from democho.objective import terms
from democho.objective.terms import PACKED, Goal, LearnedObjective, Term

FRACTIONS = {1 / 10: "a tenth", 1 / 5: "a fifth", 1 / 4: "a quarter", 1 / 3: "a third", 1 / 2: "half"}
FRACTIONS |= {2 / 3: "two thirds", 3 / 4: "three quarters", 4 / 5: "four fifths", 9 / 10: "nine in ten"}
ONE_SHARE = 0.15  # a target wider than this is said as a range
PLACES = {terms.LIGHT: "the brightest spot", terms.WALLS: "the walls", terms.OWN_CENTRE: "the swarm's own centre"}


class TermWording(NamedTuple):
    landmark: str
    text: str
    share: float  # of the goal's weight
    emphasis: float


class GoalWording(NamedTuple):
    heading: str  # such as "At the end" or "Or, at 20 s"
    sentence: str
    terms: list[TermWording]


def word_objective(objective: LearnedObjective) -> list[GoalWording]:
    found, seen = [], set()
    for goal in objective.goals:
        when = f"at {goal.time:g} s" if goal.time else "at the end"
        when = f"in {goal.mission}, {when}" if goal.mission else when
        heading = f"Or, {when}" if when in seen else when[0].upper() + when[1:]
        seen.add(when)
        total = sum(sum(term.weights) for term in goal.terms)
        worded = [TermWording(t.landmark, _phrase(t, goal), sum(t.weights) / total, t.emphasis) for t in goal.terms]
        found.append(GoalWording(heading, _sentence(goal), worded))
    return found


def sentences(objective: LearnedObjective) -> list[str]:
    return [f"{goal.heading}: {goal.sentence}." for goal in word_objective(objective)]


def _sentence(goal: Goal) -> str:
    floors = sorted(filter(None, map(goal.term, terms.FLOORS)), key=lambda term: -term.most[0])
    on_floors = [_phrase(term, goal) for term in floors]
    if len(floors) == 2 and floors[1].least[0] and 0.99 < floors[0].least[0] + floors[1].most[0] < 1.01:
        on_floors[1] = f"the rest on {_colour(floors[1])}"
    others = [_phrase(term, goal) for term in goal.terms if term.emphasis and term.landmark not in terms.FLOORS]
    return "; ".join(filter(None, [", ".join(on_floors), *others, "the place is free" * goal.anywhere]))


def _phrase(term: Term, goal: Goal) -> str:
    typical = (median(term.least) + median(term.most)) / 2
    match term.landmark:
        case terms.BLACK | terms.WHITE:
            return f"{_shares(term.least[0], term.most[0])} on {_colour(term)}"
        case terms.DRAWN_PLACE:
            return "at the drawn place, which no landmark explains"
        case terms.EVEN_SPREAD:
            return "shared over it as drawn" if goal.term(terms.DRAWN_PLACE) else "evenly spread"
        case terms.NEAREST_ROBOT:
            return _apart(median(term.least), median(term.most))
        case terms.OWN_GROUP:
            return f"in {len(goal.areas)} groups" if len(goal.areas) > 1 else "in a group"
    place = PLACES.get(term.landmark) or f"your landmark {term.landmark.removeprefix(terms.OWN_LANDMARK)}"
    low, high = 100 * min(term.least), 100 * max(term.most)
    if low < 100 * PACKED:
        return f"within {max(high, 5):.0f} cm of {place}"
    return (
        f"about {100 * typical:.0f} cm from {place}" if high - low < 5 else f"{low:.0f} to {high:.0f} cm from {place}"
    )


def _colour(term: Term) -> str:
    return term.landmark.removesuffix(" floor")


def _apart(least: float, most: float) -> str:
    if (typical := (least + most) / 2) < PACKED:
        return "closely packed"
    return (
        f"about {100 * typical:.0f} cm apart" if most < 2 * least else f"{100 * least:.0f} to {100 * most:.0f} cm apart"
    )


def _shares(least: float, most: float) -> str:
    if most - least > ONE_SHARE:
        return f"{least:.0%} to {most:.0%}"
    share = round((least + most) / 2, 2)
    if share in (0, 1):
        return "all" if share else "none"
    nearest = min(FRACTIONS, key=lambda fraction: abs(fraction - share))
    return f"about {FRACTIONS[nearest]}" if abs(nearest - share) < 0.03 else f"about {share:.0%}"
