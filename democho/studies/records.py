"""What a study file says, and what is kept of each design."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from democho.assessment.records import Verdict
from democho.core.limits import LEAST_BUDGET, MOST_BUDGET
from democho.core.record import Record
from democho.objective.weights import LandmarkWeights

MODELS = ("design", "pseudo-reality")
MODEL_NAMES = dict(zip(MODELS, ("design model", "pseudo-reality"), strict=True))
Measure = Literal["objective", "distance"]
Name = Annotated[str, Field(min_length=1, max_length=80)]
Budget = Annotated[int, Field(ge=LEAST_BUDGET, le=MOST_BUDGET)]


def _short_for(key: str) -> BeforeValidator:
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


class MissionEntry(Record):
    mission: str  # a shipped name, a file or a run folder
    name: Name | None = None
    demos: Annotated[tuple[str, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)] = ()
    profile: str | None = None
    objective: str | None = None  # module:function


class MethodEntry(Record):
    method: str | None = None
    name: Name | None = None
    optimizer: str | None = None  # a name, or module:function
    landmarks: str | None = None  # module:function
    budget: Budget | None = None
    iterations: int | None = None
    modules: str | None = None
    states: int | None = None
    controllers: Any = None  # in place of all that: one or a list, for all missions or in a table by mission


class StudyFile(Record):
    name: Name
    description: str = Field(default="", max_length=5000)
    missions: tuple[Annotated[MissionEntry, _short_for("mission")], ...] = Field(min_length=1, max_length=50)
    methods: tuple[Annotated[MethodEntry, _short_for("method")], ...] = Field(min_length=1, max_length=16)
    repeats: int = Field(default=10, ge=1, le=200)
    budget: Budget | None = None
    runs: int = Field(default=128, ge=1, le=2048)  # fresh seeds for each controller, in each model
    seed: int = Field(default=1, ge=0, le=1_000_000)  # of the first repeat
    measure: Measure | None = None


class Score(Record):
    """A controller on its fresh seeds. Whatever the mission lacks, an objective or demonstrations, gives None."""

    objective: float | None  # the mean
    distance_cm: float | None  # the median, averaged over the stages of a sequence
    share_of_runs: float | None  # that end near the sketch, at the worst stage
    verdict: Verdict | None

    def of(self, measure: Measure) -> float:
        value = self.objective if measure == "objective" else self.distance_cm
        assert value is not None
        return value


class Outcome(Record):
    format: Literal[1] = 1
    controller: str  # the text of its file
    suffix: str = Field(default=".fsm", pattern=r"^\.\w+$")  # of that file
    scores: dict[str, Score]  # by model
    curve: dict[int, Score]  # the best so far, by episodes allowed, in the design model
    weights: tuple[LandmarkWeights, ...]
    episodes: int
    seconds: float
    versions: dict[str, str]
