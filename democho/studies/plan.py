"""A study, checked and spelt out as the designs that it needs."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version

from democho.controller import Controller
from democho.hooks import NO_HOOKS, Hooks
from democho.methods.records import Settings
from democho.mission import Mission
from democho.studies.records import Measure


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

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.mission.model_dump_json().encode()).hexdigest()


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
    code: str  # a digest of the hooks' source
    device: str

    @cached_property
    def key(self) -> str:
        """Of all that decides the outcome."""
        source = self.source.model_dump_json() if isinstance(self.source, Settings) else str(self.source)
        parts = self.task.digest, self.seed, self.runs, source, self.hooks.label, self.code, self.device
        return hashlib.sha256(repr((*parts, version("democho"))).encode()).hexdigest()[:24]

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
