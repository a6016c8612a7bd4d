"""One way of writing each machine."""

from collections.abc import Sequence
from functools import lru_cache

from democho.controller.chocolate import FIXED_PROBABILITY
from democho.controller.machine import StateMachine
from democho.controller.modules import DECIMALS, PROBABILITY, Threshold
from democho.controller.states import State, Transition


def can_fire(transition: Transition) -> bool:
    trigger = transition.trigger
    return isinstance(trigger, Threshold) or bool(trigger.floors)


def live_states(controller: StateMachine) -> list[State]:
    """The states, less the transitions that never fire."""
    return list(map(_live, controller.states))


@lru_cache(4096)  # a search works on the same few states again and again
def _live(state: State) -> State:
    return State(state.behaviour, state.values, tuple(filter(can_fire, state.transitions)))


def tidy(states: Sequence[State], initial: int = 0, most_transitions: int | None = None) -> StateMachine:
    """The states that can be reached, numbered as they are met.

    Transitions that never fire or that loop are dropped, and twins merged. Chocolate wants a way out of every state,
    so a state with none gets one of probability 0. A state keeps only its first `most_transitions`.
    """
    numbers = {initial: 0}
    order = [initial]
    kept: list[State] = []
    for old in order:
        behaviour, values, transitions = states[old]
        exits = []
        for way in _exits(transitions, old, most_transitions):
            if (target := numbers.setdefault(way.target, len(order))) == len(order):
                order.append(way.target)
            exits.append(way if target == way.target else Transition(target, way.condition, way.values))
        if not exits and len(order) > 1:
            exits.append(Transition(int(not kept), FIXED_PROBABILITY, (0.0,)))
        kept.append(State(behaviour, values, tuple(exits)))
    return StateMachine(tuple(kept))


@lru_cache(4096)
def _exits(transitions: tuple[Transition, ...], source: int, most: int | None) -> tuple[Transition, ...]:
    exits = _merged([t for t in transitions if t.target != source and can_fire(t)])
    exits = [way for k, way in enumerate(exits) if not any(_forestalls(other, way) for other in exits[:k])][:most]
    return tuple(sorted(exits, key=_place))


def _forestalls(earlier: Transition, later: Transition) -> bool:
    """Whether one threshold holds whenever a later one does, which is therefore never taken."""
    if earlier.condition is not later.condition or not isinstance(first := earlier.trigger, Threshold):
        return False
    return earlier.values <= later.values if first.above else earlier.values >= later.values


def _place(way: Transition) -> tuple[int, tuple[float, ...]]:
    """Thresholds go first and keep their order, as the first that holds is taken."""
    return (-1, ()) if isinstance(way.trigger, Threshold) else (way.condition.code, way.values)


def _merged(exits: list[Transition]) -> list[Transition]:
    """Two chances of going to one state on one condition become one."""
    if len({way[:2] for way in exits}) == len(exits):
        return exits
    merged: dict[tuple[object, ...], Transition] = {}
    for way in exits:
        key = way[:2] if way.condition.parameters == (PROBABILITY,) else way
        if key is not way and key in merged:
            way = way._replace(values=(round(1 - (1 - way.values[0]) * (1 - merged[key].values[0]), DECIMALS),))
        merged[key] = way
    return list(merged.values())


def without_state(states: Sequence[State], dropped: int, heir: int) -> StateMachine:
    """What led to the dropped state leads to its heir."""
    rewired = [
        State(behaviour, values, tuple([Transition(heir, *t[1:]) if t.target == dropped else t for t in transitions]))
        for behaviour, values, transitions in states
    ]
    return tidy(rewired, heir if dropped == 0 else 0)


def with_exits(states: Sequence[State], index: int, exits: Sequence[Transition]) -> list[State]:
    return [*states[:index], State(*states[index][:2], tuple(exits)), *states[index + 1 :]]
