"""A study, checked and spelt out as the designs that it needs."""

from dataclasses import dataclass
from functools import cached_property

from democho.controller import Controller
from democho.core.fingerprints import democho_fingerprint, digest
from democho.hooks import NO_HOOKS, Hooks
from democho.methods.records import Settings
from democho.mission import Mission
from democho.studies.records import Measure

UNITS = {
    "robots-in-region": "robots in region",
    "time-in-region": "robot-ticks in region",
    "fullest-region": "share in the fullest region",
    "coverage": "cm of coverage",
    "surface-and-perimeter": "points for surface and perimeter",
    "covering-network": "m² covered by one network",
    "foraging": "items delivered",
}


@dataclass(frozen=True, eq=False)
class Task:
    """A mission as the study names and measures it."""

    name: str
    mission: Mission
    measure: Measure
    hooks: Hooks = NO_HOOKS

    @property
    def measures(self) -> list[Measure]:
        """All that the mission can be measured by, the study's choice first."""
        return sorted(measures_of(self.mission, self.hooks), key=lambda measure: measure != self.measure)

    def unit(self, measure: Measure) -> str:
        if measure == "distance":
            return "cm from the sketch"
        objective = None if self.hooks.objective else self.mission.objective
        return UNITS[objective.kind] if objective else "own objective"

    def label(self, measure: Measure) -> str:
        return f"{self.unit(measure)} ({'less' if measure == 'distance' else 'more'} is better)"

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.mission.model_dump_json())


@dataclass(frozen=True, eq=False)
class Job:
    """One design, or one ready-made controller, and its assessment. It needs no file."""

    task: Task
    method: str
    repeat: int
    seed: int
    runs: int
    source: Settings | Controller
    hooks: Hooks
    code: str  # the hooks' fingerprint
    device: str

    @cached_property
    def key(self) -> str:
        """Of all that decides the outcome."""
        source = self.source.model_dump_json() if isinstance(self.source, Settings) else str(self.source)
        parts = self.task.fingerprint, self.seed, self.runs, source, self.code, self.device
        return digest(*parts, democho_fingerprint())[:24]  # 96 bits do not collide, and keep paths short

    def __str__(self) -> str:
        return f"{self.task.name}, {self.method}, repeat {self.repeat}"


@dataclass(frozen=True)
class Study:
    name: str
    description: str
    tasks: list[Task]
    methods: list[str]
    repeats: int
    jobs: list[Job]  # repeat by repeat, so that a stopped study is balanced
    notes: list[str]


def measures_of(mission: Mission, hooks: Hooks) -> list[Measure]:
    found: dict[Measure, object] = {
        "objective": mission.objective or hooks.objective,
        "distance": mission.demonstrations,
    }
    return [measure for measure, basis in found.items() if basis]
