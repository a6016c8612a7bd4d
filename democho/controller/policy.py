"""The two kinds of learned policy, and their file."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from democho.controller.modules import FLOORS
from democho.controller.percepts import HIDDEN, PERCEPTS, REPERTOIRE, SITUATIONS, USUAL_RWM
from democho.controller.states import State
from democho.core.errors import InputError
from democho.core.formats import check_format, parse_json
from democho.core.record import Record
from democho.core.validation import build
from democho_sim import TICKS_PER_SECOND

FORMAT = 2  # which adds a table's `rwm`. A policy that does not need it is written as format 1.
Weights = tuple[tuple[float, ...], ...]


def as_rows(array: NDArray[Any]) -> Weights:
    """To the six digits that the file keeps, so that a policy is the same once it is read back."""
    return tuple(tuple(float(f"{value:.6g}") for value in row) for row in array.tolist())


@dataclass(frozen=True, kw_only=True)
class Policy(ABC):
    """A controller that was learned. AutoMoDe cannot run it. `str` gives the text of its file."""

    period: int  # ticks between decisions
    weights: Weights = field(repr=False)
    kind: ClassVar[str]
    file_name: ClassVar[str] = "policy.json"  # in a run folder

    def __str__(self) -> str:
        rows = ",\n".join(map(json.dumps, self.weights))
        return f'{{{json.dumps(self._heading)[1:-1]}, "weights": [\n{rows}\n]}}'

    @property
    def _heading(self) -> dict[str, object]:
        return {"format": 1, "kind": self.kind, "period": self.period}

    @property
    def repertoire(self) -> tuple[State, ...]:
        """The behaviours that its robots can be given."""
        return REPERTOIRE

    @property
    def fsm_config(self) -> None:
        return None

    @property
    def runs_on(self) -> str:
        return (
            "It is a learned policy, so AutoMoDe cannot run it. "
            "The exported Lua runs in ARGoS, and on e-pucks with democho-host, which has not been tried on hardware."
        )

    @property
    @abstractmethod
    def state_names(self) -> list[str]: ...

    @abstractmethod
    def describe(self) -> tuple[str, ...]:
        """In plain sentences, with an entry for each of `state_names`."""

    @property
    def seconds(self) -> float:
        """Between decisions."""
        return self.period / TICKS_PER_SECOND

    @property
    def array(self) -> NDArray[np.float32]:
        return np.array(self.weights, np.float32)


@dataclass(frozen=True, kw_only=True)
class TablePolicy(Policy):
    """A row of values for each situation. A robot takes the behaviour of the highest."""

    kind = "table"
    rwm: int = USUAL_RWM  # exploration's longest turn, in ticks

    @property
    def _heading(self) -> dict[str, object]:
        return super()._heading | ({} if self.rwm == USUAL_RWM else {"format": FORMAT, "rwm": self.rwm})

    @property
    def repertoire(self) -> tuple[State, ...]:
        exploration, *others = REPERTOIRE
        return exploration._replace(values=(self.rwm,)), *others

    @property
    def state_names(self) -> list[str]:
        return [state.behaviour.name for state in REPERTOIRE]

    @property
    def choices(self) -> NDArray[np.intp]:
        return self.array.argmax(1)

    @property
    def met(self) -> NDArray[np.bool_]:
        """For each situation, whether learning met it. If not, its values are still all the same."""
        return np.ptp(self.array, axis=1) > 0

    def describe(self) -> tuple[str, ...]:
        met = self.met.reshape(len(FLOORS), -1)
        choices, sentences = self.choices.reshape(met.shape), []
        for number, state in enumerate(REPERTOIRE):
            counts = zip(((choices == number) & met).sum(1), met.sum(1), FLOORS, strict=True)
            where = ", ".join(f"{count} of {total} on {floor} floor" for count, total, floor in counts if count)
            used = f"In some situations ({where}) it {state.behaviour.doing}."
            sentences.append(used if where else f"No situation that it met calls for {state.behaviour.name}.")
        opening = f"Every {self.seconds:g} s a robot looks up what it senses in a table, and takes a behaviour."
        turn = f"When it explores, a turn lasts at most {self.rwm / TICKS_PER_SECOND:g} s (rwm {self.rwm})."
        return f"{opening} {sentences[0]} {turn}", *sentences[1:]


@dataclass(frozen=True, kw_only=True)
class NetworkPolicy(Policy):
    """Its weights have a column for each hidden unit, and a row for each percept, the bias and each wheel."""

    kind = "network"

    @property
    def state_names(self) -> list[str]:
        return ["wheels set by the network"]

    def describe(self) -> tuple[str, ...]:
        return (
            f"Every {self.seconds:g} s a network of {HIDDEN} units sets a robot's two wheel speeds from what it "
            "senses of obstacles, the light, the floor and other robots. It has no states, and no memory.",
        )


class _File(Record):
    format: Literal[1, 2]
    kind: Literal["table", "network"]
    period: int = Field(ge=1, le=1000)
    rwm: int | None = Field(default=None, ge=1, le=100)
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
    if file.rwm and policy is not TablePolicy:
        raise InputError("rwm: only a table has behaviours to set. Remove it.")
    return policy(**file.model_dump(exclude={"format", "kind"}, exclude_none=True))
