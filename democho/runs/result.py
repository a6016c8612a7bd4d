"""What a finished design reports: the contents of result.json."""

from typing import Literal

from democho.assessment.records import Assessment, Verdict
from democho.controller import StateMachine
from democho.core.files import slug
from democho.core.record import Record
from democho.methods.records import Front, Iteration, Settings
from democho.objective.terms import LearnedObjective
from democho.objective.weights import LandmarkWeights


class Cues(Record):
    """The result is for an arena that democho has changed."""

    changes: tuple[str, ...]
    unchanged: Assessment | None = None  # of a design for the user's own arena, once that has finished


class OtherMission(Record):
    """How the same controller does in another of the design's missions."""

    mission: str
    assessment: Assessment
    implied_sketch: bool

    @property
    def folder(self) -> str:
        return f"missions/{slug(self.mission)}"


class Result(Record):
    format: Literal[1, 2] = 2
    mission: str
    verdict: Verdict | None  # with several missions, the worst
    controller: str | None  # the fsm-config string, if stock AutoMoDe can run it
    extended_controller: str | None = None  # in its place, the text of a machine with extended modules
    description: tuple[str, ...]  # the controller in plain sentences
    assessment: Assessment
    implied_sketch: bool = False  # nothing was drawn, so the verdict is against what the objective's targets imply
    cues: Cues | None = None
    others: tuple[OtherMission, ...] = ()
    objective: LearnedObjective | None = None  # what the search maximised, for the methods that learn one
    weights: tuple[LandmarkWeights, ...]  # empty for a method that learns none
    iterations: tuple[Iteration, ...]
    front: Front | None = None
    episodes: int
    seconds: float
    stopped_early: bool
    settings: Settings
    versions: dict[str, str]

    @property
    def machine(self) -> StateMachine | None:
        """The state machine that it is about. A learned policy is only in its own file."""
        text = self.controller or self.extended_controller
        return StateMachine.parse(text) if text else None
