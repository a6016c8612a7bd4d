"""What a finished design reports: the contents of result.json."""

from typing import Literal

from democho.assessment.records import Assessment, Verdict
from democho.core.record import Record
from democho.methods.fronts.records import Front
from democho.methods.records import Iteration, Settings
from democho.objective.features.interface import LandmarkWeights


class Result(Record):
    format: Literal[1] = 1
    mission: str
    verdict: Verdict | None
    controller: str | None  # the fsm-config string; a learned policy has none
    description: tuple[str, ...]  # the controller in plain sentences
    assessment: Assessment
    weights: tuple[LandmarkWeights, ...]  # empty for a method that learns none
    iterations: tuple[Iteration, ...]
    front: Front | None = None
    episodes: int
    seconds: float
    stopped_early: bool
    settings: Settings
    versions: dict[str, str]
