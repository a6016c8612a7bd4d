"""A controller in plain sentences."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from democho.controller.interface import Controller
from democho.controller.machine import StateMachine
from democho.controller.modules import FLOORS
from democho.controller.odds import Exit, exit_from
from democho.controller.policy import Policy
from democho.controller.states import State
from democho.controller.tidy import live_states
from democho.core import limits
from democho.mission import Mission, Noise
from democho.mission.colours import colours_on
from democho_sim import TICKS_PER_SECOND

AT_ONCE = 2.5  # ticks. At its threshold a neighbour count takes 2, and a certain switch on noisy black a little over 1.
BRIEF = 5  # ticks: two states that hand over to each other this soon are taking turns
RARE = 0.005  # a share that would be written as 0%
CROWD = 255  # the most neighbours that AutoMoDe counts
STAYS = "stays in this state"


class Surroundings(NamedTuple):
    floor: str
    neighbours: int  # heard in a tick


def describe(controller: Controller, mission: Mission | None = None) -> tuple[str, ...]:
    """One entry for each state. With the mission, it tells what happens with that floor, light and noise."""
    if isinstance(controller, Policy):
        return controller.describe()
    assert isinstance(controller, StateMachine)
    narrator = _Narrator(controller, mission)
    return tuple(map(narrator.state, range(len(controller.states))))


class _Narrator:
    def __init__(self, machine: StateMachine, mission: Mission | None) -> None:
        self._states = live_states(machine)
        self._dark = mission is not None and not mission.lights_on
        present = colours_on(mission) if mission else FLOORS
        self._floors = [floor for floor in FLOORS if floor in present]
        self._noise = (mission.noise if mission else Noise()).ground
        self._exit = cache(self._work_out_exit)

    def state(self, index: int) -> str:
        doing = self._states[index].behaviour.doing_if(dark=self._dark)
        opening = f"Each robot starts in state 0, where it {doing}." if index == 0 else f"In state {index} it {doing}."
        floors = defaultdict(list)
        for floor in self._floors:
            floors[self._on_floor(index, floor)].append(floor)
        sentences = [
            f"{way.condition.when.format(*way.values).capitalize()}, it switches to state {way.target}."
            for way, _ in self._states[index].thresholds
        ]
        otherwise = "otherwise, " * bool(sentences)
        sentences += [
            f"On {_either(where)} floor, {what}." if len(floors) > 1 else f"{(otherwise + what).capitalize()}."
            for what, where in floors.items()
            if what
        ]
        return " ".join([opening, *(sentences or ["It keeps to that until the end."])])

    def _on_floor(self, index: int, floor: str) -> str:
        """What it does alone, and then at each number of neighbours that changes this. Empty if it always stays."""
        outcomes: list[tuple[int, str]] = []
        for count in _telling_counts(self._states[index]):
            outcome = self._outcome(index, Surroundings(floor, count))
            if not outcomes or outcome != outcomes[-1][1]:
                outcomes.append((count, outcome))
        if len(outcomes) == 1:
            return "" if outcomes[0][1] == STAYS else f"it {outcomes[0][1]}"
        in_a_crowd = outcomes[-1][0], self._outcome(index, Surroundings(floor, CROWD))
        return "; ".join(
            f"when it hears {_robots(count, or_more=(count, what) == in_a_crowd)}, it {what}"
            for count, what in outcomes
            if count or what != STAYS
        )

    def _outcome(self, index: int, around: Surroundings) -> str:
        ticks, shares = self._exit(index, around)
        if ticks > limits.SECONDS * TICKS_PER_SECOND:  # longer than any mission
            return STAYS
        targets = [target for target in np.argsort(-shares, kind="stable").tolist() if shares[target] >= RARE]
        if self._hands_over(index, targets[0], around) and self._hands_over(targets[0], index, around):
            others = [f"state {target} ({shares[target]:.0%} of its switches)" for target in targets[1:]]
            return f"takes quick turns with state {targets[0]}" + f" until it goes to {_either(others)}" * bool(others)
        where = [f"state {target}" + f" ({shares[target]:.0%})" * (len(targets) > 1) for target in targets]
        return f"switches to {_either(where)} {_wait(ticks)}{self._cause(index, around)}"

    def _hands_over(self, source: int, target: int, around: Surroundings) -> bool:
        """Whether it mostly goes there, and soon."""
        ticks, shares = self._exit(source, around)
        return ticks <= BRIEF and shares[target] > 0.5

    def _cause(self, index: int, around: Surroundings) -> str:
        """Explains a switch that would not happen without noise."""
        noiseless = exit_from(self._states[index], len(self._states), *around, ground_noise=0)
        misled = (self._exit(index, around).shares >= RARE) & (noiseless.shares < RARE)
        return f", as it sometimes mistakes {around.floor} for grey" * bool(misled.any())

    def _work_out_exit(self, index: int, around: Surroundings) -> Exit:
        return exit_from(self._states[index], len(self._states), *around, self._noise)


def _telling_counts(state: State) -> list[int]:
    """No neighbours, and for each condition on them the first number from which it mostly goes the other way."""
    triggers = (trigger for _, trigger in state.chances)
    return sorted({0, *(max(round(-t.offset / t.slope) + (t.slope > 0), 1) for t in triggers if t.slope)})


def _either(choices: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), *choices[-1:]]))


def _robots(count: int, *, or_more: bool) -> str:
    if or_more:
        return f"{count} or more robots at a time"
    return {0: "no robot", 1: "1 robot"}.get(count, f"{count} robots at a time")


def _wait(ticks: float) -> str:
    return "at once" if ticks <= AT_ONCE else f"after about {float(f'{ticks / TICKS_PER_SECOND:.2g}'):g} s"
