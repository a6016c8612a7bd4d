"""What a design is told, and what it tells."""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from democho.controller import Controller
from democho.core.limits import LEAST_BUDGET, MOST_BUDGET, STATES
from democho.core.record import Record
from democho.objective.terms import LearnedObjective
from democho.objective.weights import LandmarkWeights


class Settings(Record):
    """With the mission, all that decides the controller."""

    method: str = "democho"
    optimizer: str = "race"
    seed: int = Field(ge=0)
    budget: int = Field(ge=LEAST_BUDGET, le=MOST_BUDGET)  # episodes
    iterations: int | None = Field(default=None, ge=1, le=1000)  # of apprenticeship learning
    width: int = Field(default=384, ge=16)  # about how many episodes are simulated at a time
    depth: int = Field(default=1, ge=1)  # how many seeds a race gives a candidate at once
    device: str = "cpu"
    front: Literal["stages", "robustness"] | None = None  # what NSGA-II trades off, after the design
    hooks: str | None = None  # the label of the user's own functions
    modules: Literal["chocolate", "extended"] = "chocolate"
    states: int | None = Field(default=None, ge=2, le=STATES)  # the most in a machine; by default, the module set's own
    start: str | None = None  # a controller to search on from, as an fsm-config string
    emphasis: dict[str, float] | None = None  # the user's factors on the learned terms, by landmark
    given_objective: bool | None = None  # whether the user gave the objective, whose weights then stay as they are


class Iteration(Record):
    episodes: int  # spent so far
    margin: float | None  # by which the demonstrations beat every controller so far, under the new weights
    distance: float | None  # from the demonstrations' mean features to the nearest controller's
    controller: str | None  # the best so far, as an fsm-config string; a learned policy has none


@dataclass(frozen=True)
class Progress:
    stage: str  # in plain words
    episodes: int
    budget: int
    best: Controller  # what stopping now would keep
    iterations: tuple[Iteration, ...]
    weights: tuple[LandmarkWeights, ...]
    objective: LearnedObjective | None


class Member(Record):
    controller: str  # the fsm-config string
    values: tuple[float, ...]  # one for each of the front's axes


class Front(Record):
    """Measured on seeds that the search never saw. Less is better on every axis."""

    axes: tuple[str, ...]
    members: tuple[Member, ...]
    kept: Member  # the design's own controller, measured in the same way
