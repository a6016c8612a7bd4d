"""One way of writing each machine, within Chocolate's design space."""

from collections.abc import Sequence
from functools import lru_cache

from democho.controller.machine import State, StateMachine, Transition
from democho.controller.modules import DECIMALS, FIXED_PROBABILITY, MOST_STATES, MOST_TRANSITIONS, PROBABILITY


def can_fire(transition: Transition) -> bool:
    return transition.condition.parameters[0] is not PROBABILITY or transition.values[0] > 0


def in_design_space(controller: StateMachine) -> bool:
    count = len(controller.states)
    settings = [(s.behaviour, s.values) for s in controller.states]
    settings += [(t.condition, t.values) for s in controller.states for t in s.transitions]
    return (
        1 <= count <= MOST_STATES
        and all(min(count - 1, 1) <= len(s.transitions) <= MOST_TRANSITIONS for s in controller.states)
        and all(t.target != i and 0 <= t.target < count for i, s in enumerate(controller.states) for t in s.transitions)
        and all(len(values) == len(module.parameters) for module, values in settings)
        and all(
            p.low <= value <= p.high and value == round(value, 0 if p.integer else DECIMALS)
            for module, values in settings
            for p, value in zip(module.parameters, values, strict=True)
        )
    )


def live_states(controller: StateMachine) -> list[State]:
    """The states, less the transitions that never fire."""
    return list(map(_live, controller.states))


@lru_cache(4096)  # a search works on the same few states again and again
def _live(state: State) -> State:
    return State(state.behaviour, state.values, tuple(filter(can_fire, state.transitions)))


def tidy(states: Sequence[State], initial: int = 0) -> StateMachine:
    """The states that can be reached, numbered as they are met.

    Transitions that never fire or that loop are dropped, and twins merged. Chocolate wants a way out of every state,
    so a state with none gets one of probability 0.
    """
    numbers = {initial: 0}
    order = [initial]
    kept: list[State] = []
    for old in order:
        behaviour, values, transitions = states[old]
        exits = []
        for way in _exits(transitions, old):
            if (target := numbers.setdefault(way.target, len(order))) == len(order):
                order.append(way.target)
            exits.append(way if target == way.target else Transition(target, way.condition, way.values))
        if not exits and len(order) > 1:
            exits.append(Transition(int(not kept), FIXED_PROBABILITY, (0.0,)))
        kept.append(State(behaviour, values, tuple(exits)))
    return StateMachine(tuple(kept))


@lru_cache(4096)
def _exits(transitions: tuple[Transition, ...], source: int) -> tuple[Transition, ...]:
    exits = _merged([t for t in transitions if t.target != source and can_fire(t)])[:MOST_TRANSITIONS]
    return tuple(sorted(exits, key=lambda t: (t.condition.code, t.values)))


def _merged(exits: list[Transition]) -> list[Transition]:
    """Two chances of going to one state on one condition become one."""
    if len({way[:2] for way in exits}) == len(exits):
        return exits
    merged: dict[tuple[object, ...], Transition] = {}
    for way in exits:
        key = way[:2] if way.condition.parameters[0] is PROBABILITY else way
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
