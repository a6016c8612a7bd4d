"""The learned objective as a value: what is saved, shown, edited and taken to another arena.

A term compares one feature of the swarm with a target, and gives two gaps from 0 to 1: how far the swarm is under the
target, and how far over. A goal's cost is the weighted sum of its terms' gaps. An episode's score is

    −mean over the goals' times of (the least cost among the goals at that time),

with each gap averaged over the objective's `moments`. So 0 is as drawn, and more is better.
"""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from democho.core import limits
from democho.core.record import Record
from democho.core.validation import build
from democho.mission import Area, Mission
from democho.objective.weights import LandmarkWeights
from democho_sim import ROBOT_RADIUS

# The target is the share of the swarm on this floor.
BLACK, WHITE = FLOORS = ("black floor", "white floor")
# The target is each robot's distance in metres.
LIGHT, WALLS, DRAWN_PLACE = "light", "walls", "drawn place"
NEAREST_ROBOT, OWN_CENTRE = "nearest robot", "own centre"
OWN_LANDMARK = "own landmark "  # and the name that the user's function gives it
# The target is the share of the other robots that each robot has around it.
OWN_GROUP = "own group"
# The target is how well each spot of the floor that the other terms allow is covered, from 0 to 1.
EVEN_SPREAD = "even spread"
SHARES = (*FLOORS, OWN_GROUP, EVEN_SPREAD)
LANDMARKS = (*SHARES, LIGHT, WALLS, DRAWN_PLACE, NEAREST_ROBOT, OWN_CENTRE)
# Shares of the time until a goal is due. The end counts most, and staying beats passing through. With more weight
# on the first, a design gives up robots at the end for an early start.
MOMENTS = (0.4, 0.9, 0.92, 0.94, 0.96, 0.98, 1.0)
PACKED = 4 * ROBOT_RADIUS  # no robot fits between two that stand nearer than this
MOST_GOALS, MOST_TERMS = 256, 64

Amount = Annotated[float, Field(ge=0, le=1000)]
Target = Annotated[
    tuple[Amount, ...],
    Field(min_length=1, max_length=100),
    BeforeValidator(lambda given: [given] if isinstance(given, int | float | str) else given),
]


class Term(Record):
    """`least` and `most` bound the target. Several values run from the lowest robot's to the highest's."""

    landmark: str = Field(max_length=200)
    least: Target
    most: Target
    under: Amount = 1  # the weight of the gap under `least`
    over: Amount = 1
    emphasis: Amount = 1  # the user's factor on both weights; 0 switches the term off
    within: float | None = Field(default=None, gt=0, le=limits.METRES)  # what counts as around a robot, for its group

    @model_validator(mode="after")
    def _is_a_target(self) -> Self:
        if self.landmark not in LANDMARKS and not self.landmark.startswith(OWN_LANDMARK):
            raise ValueError(f"there is no landmark {self.landmark!r}. Choose from: {', '.join(LANDMARKS)}")
        if len(self.least) != len(self.most):
            raise ValueError(
                f"`least` has {len(self.least)} and `most` has {len(self.most)} values. Give both as many, "
                "and write decimals as 0.5"
            )
        if any(map(float.__gt__, self.least, self.most)):
            raise ValueError("a value of `least` is above its `most`. Change both")
        if any(list(values) != sorted(values) for values in (self.least, self.most)):
            raise ValueError("the values of `least` and of `most` have to run from the lowest to the highest")
        if self.landmark in SHARES and max(self.most) > 1:
            raise ValueError(f"the target of {self.landmark!r} is a share from 0 to 1, such as 0.75")
        if self.landmark in FLOORS and len(self.most) > 1:
            raise ValueError("a floor has one share for `least` and one for `most`")
        if (self.within is None) == (self.landmark == OWN_GROUP):
            raise ValueError(f"`within` goes with the landmark {OWN_GROUP!r}, and with no other")
        return self

    @property
    def weights(self) -> tuple[float, float]:
        return self.emphasis * self.under, self.emphasis * self.over


class Goal(Record):
    """What is asked for at one time. Goals at the same time are alternatives."""

    time: float | None = Field(default=None, gt=0)  # seconds; the end if absent
    mission: str | None = None  # the name of the one mission that it holds for; by default, any without its own
    anywhere: bool = False  # its areas show a shape, and their place is free
    terms: tuple[Term, ...] = Field(min_length=1, max_length=MOST_TERMS)
    areas: tuple[Area, ...] = Field(default=(), max_length=limits.MARKS)  # what was drawn, if no landmark explains it

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if len({term.landmark for term in self.terms}) < len(self.terms):
            raise ValueError("a landmark has two terms here. Keep one")
        if not any(any(term.weights) for term in self.terms):
            raise ValueError("every term is switched off or has no weight. Keep at least one")
        if not self.areas and (self.anywhere or self.term(DRAWN_PLACE)):
            raise ValueError("the drawn areas are missing. Restore them, or remove what refers to them")
        if sum(term.least[0] for floor in FLOORS if (term := self.term(floor))) > 1.001:
            raise ValueError("the shares on black and on white add up to more than the whole swarm")
        return self

    def term(self, landmark: str) -> Term | None:
        """Unless it is switched off."""
        return next((term for term in self.terms if term.landmark == landmark and term.emphasis), None)


class LearnedObjective(Record):
    robots: int = Field(ge=1, le=limits.ROBOTS)  # in the swarm whose size the targets are for
    moments: tuple[Annotated[float, Field(gt=0, le=1)], ...] = Field(default=MOMENTS, min_length=1, max_length=20)
    goals: tuple[Goal, ...] = Field(min_length=1, max_length=MOST_GOALS)

    def goals_for(self, mission: str) -> list[int]:
        """The numbers of the goals that hold in the mission of this name."""
        owner = mission if any(goal.mission == mission for goal in self.goals) else None
        return [number for number, goal in enumerate(self.goals) if goal.mission == owner]

    def weights(self, mission: Mission) -> tuple[LandmarkWeights, ...]:
        """A block for each term that holds in the mission."""
        return tuple(
            LandmarkWeights(
                landmark=term.landmark, time=goal.time or mission.seconds, weights=term.weights, kind="gaps"
            )
            for goal in (self.goals[number] for number in self.goals_for(mission.name))
            for term in goal.terms
        )

    def emphasised(self, emphasis: Mapping[str, float]) -> "LearnedObjective":
        """With the user's factor on the terms of each landmark that is named."""
        fields = self.model_dump()
        for term in (term for goal in fields["goals"] for term in goal["terms"]):
            term["emphasis"] = emphasis.get(term["landmark"], term["emphasis"])
        return build(LearnedObjective, fields)
