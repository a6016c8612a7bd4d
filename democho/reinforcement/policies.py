"""The two kinds of learned policy, and their file."""

import json
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from democho.controller import State, modules
from democho.controller.describe import DOINGS
from democho.controller.policy import Policy
from democho.core.errors import InputError
from democho.core.formats import check_format, parse_json
from democho.core.record import Record
from democho.core.validation import build
from democho.figures import policy_diagrams as diagrams
from democho.reinforcement import percepts
from democho.reinforcement.percepts import FLOORS, HIDDEN, PERCEPTS, REPERTOIRE, SITUATIONS

if TYPE_CHECKING:
    from democho.reinforcement.rig import Batch

FORMAT = 1
Rows = tuple[tuple[float, ...], ...]


def as_rows(array: NDArray[Any]) -> Rows:
    """To the six digits that the file keeps, so that a policy is the same once it is read back."""
    return tuple(tuple(float(f"{value:.6g}") for value in row) for row in array.tolist())


@dataclass(frozen=True, kw_only=True)
class _Learned(Policy):
    period: int  # ticks between decisions
    weights: Rows

    def _text(self, kind: str) -> str:
        rows = ",\n".join(map(json.dumps, self.weights))
        return f'{{"format": {FORMAT}, "kind": "{kind}", "period": {self.period}, "weights": [\n{rows}\n]}}'

    @property
    def array(self) -> NDArray[np.float32]:
        return np.array(self.weights, np.float32)


@dataclass(frozen=True, kw_only=True)
class TablePolicy(_Learned):
    """A row of values for each situation. A robot takes the behaviour of the highest."""

    states: tuple[State, ...] = field(default=REPERTOIRE, init=False)

    def __str__(self) -> str:
        return self._text("table")

    @property
    def choices(self) -> NDArray[np.intp]:
        return self.array.argmax(1)

    @property
    def met(self) -> NDArray[np.bool_]:
        """A situation's values all begin the same."""
        return np.ptp(self.array, axis=1) > 0

    def steer(self, batch: "Batch") -> "Batch":
        from democho.reinforcement import q_learning, rig

        return rig.Steered(batch, q_learning.follower(rig.rig_of(batch, by_wheels=False), self.choices, self.period))

    def describe(self) -> tuple[str, ...]:
        met = self.met.reshape(len(FLOORS), -1)
        choices, sentences = self.choices.reshape(met.shape), []
        for number, state in enumerate(self.states):
            counts = zip(((choices == number) & met).sum(1), met.sum(1), FLOORS, strict=True)
            where = ", ".join(f"{count} of {total} on {floor} floor" for count, total, floor in counts if count)
            used = f"In some situations ({where}) it {DOINGS[state.behaviour]}."
            sentences.append(used if where else f"No situation that it met calls for {state.behaviour.name}.")
        opening = f"Every {self.period / 10:g} s a robot looks up what it senses in a table, and takes a behaviour."
        return f"{opening} {sentences[0]}", *sentences[1:]

    def diagram(self) -> str:
        return diagrams.table(self.choices, self.met)

    def lua(self) -> dict[str, Any]:
        names = np.array(self.state_names)[self.choices].reshape(-1, len(percepts.CROWDS)).tolist()
        rows = product(FLOORS, percepts.OBSTACLES, percepts.LIGHTS)
        return _lua("table", self.period, choices=list(zip(rows, names, strict=True)), repertoire=self.states)


@dataclass(frozen=True, kw_only=True)
class NetworkPolicy(_Learned):
    """The actor's weights, as `network` lays them out."""

    states: tuple[State, ...] = field(default=(State(modules.STOP),), init=False)

    def __str__(self) -> str:
        return self._text("network")

    @property
    def state_names(self) -> list[str]:
        return ["wheels set by the network"]

    def steer(self, batch: "Batch") -> "Batch":
        from democho.reinforcement import cacla, rig

        return rig.Steered(batch, cacla.follower(rig.rig_of(batch, by_wheels=True), self.array, self.period))

    def describe(self) -> tuple[str, ...]:
        return (
            f"Every {self.period / 10:g} s a network of {HIDDEN} units sets a robot's two wheel speeds from what it "
            "senses of obstacles, the light, the floor and other robots. It has no states, and no memory.",
        )

    def diagram(self) -> str:
        return diagrams.network(self.array)

    def lua(self) -> dict[str, Any]:
        return _lua("network", self.period, units=list(zip(*self.weights, strict=True)))


def _lua(kind: str, period: int, **values: object) -> dict[str, Any]:
    templates = {"policy_table": f"templates/learned-{kind}.lua.j2", "policy": f"lua/learned-{kind}.lua"}
    return templates | {"period": period, "percepts": percepts} | values


class _File(Record):
    format: Literal[1]
    kind: Literal["table", "network"]
    period: int = Field(ge=1, le=1000)
    weights: tuple[tuple[Annotated[float, Field(ge=-1e6, le=1e6)], ...], ...] = Field(fail_fast=True)


KINDS = {"table": (TablePolicy, SITUATIONS, len(REPERTOIRE)), "network": (NetworkPolicy, PERCEPTS + 3, HIDDEN)}


def parse_policy(text: str) -> Policy:
    document = parse_json(text)
    if not isinstance(document, dict) or "kind" not in document:
        raise InputError(f"this holds neither an fsm-config string nor a policy. Name a run's {Policy.file_name}.")
    check_format(document.get("format"), FORMAT)
    file = build(_File, document)
    policy, rows, columns = KINDS[file.kind]
    if [len(row) for row in file.weights] != [columns] * rows:
        raise InputError(f"weights: a {file.kind} has {rows} rows of {columns} numbers. Restore the file.")
    return policy(period=file.period, weights=file.weights)
