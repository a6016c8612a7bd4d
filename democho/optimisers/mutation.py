"""Mutations of the machine itself: its states, its transitions and their parameters."""

from collections.abc import Callable
from random import Random

from democho.controller import Module, State, StateMachine, Transition
from democho.controller.chocolate import FIXED_PROBABILITY, STOP
from democho.controller.extended import BRIGHTNESS, DISTANCE, MOMENT, TIME_IN_RUN
from democho.controller.tidy import live_states, tidy, with_exits, without_state
from democho.core.arguments import checked
from democho.optimisers.space import Space, legal, nudge

AGAIN = 0.25  # the chance of one more mutation, as some changes gain only together
# An operator returns None where it does not apply.
Operator = Callable[[Random, Space, list[State]], StateMachine | None]


@checked
def mutate(random: Random, space: Space, controller: StateMachine) -> StateMachine:
    """One mutation, and with probability AGAIN one more, and so on."""
    mix = _EXTENDED_MIX if TIME_IN_RUN in space.conditions else _MIX
    while True:
        (operator,) = random.choices(list(mix), list(mix.values()))
        mutant = operator(random, space, live_states(controller))
        if mutant is not None:
            controller = mutant
            if random.random() >= AGAIN:
                return controller


def cross(random: Random, mother: StateMachine, father: StateMachine) -> StateMachine:
    """The mother with one of the father's states, whose transitions lead to the like behaviours where she has them."""
    states, donor = live_states(mother), random.choice(live_states(father))

    def counterpart(behaviour: Module) -> int:
        alike = [i for i, state in enumerate(states) if state.behaviour is behaviour]
        return random.choice(alike or range(len(states)))

    exits = tuple(t._replace(target=counterpart(father.states[t.target].behaviour)) for t in donor.transitions)
    states[counterpart(donor.behaviour)] = donor._replace(transitions=exits)
    return tidy(states)


def _nudged(random: Random, space: Space, module: Module, values: tuple[float, ...]) -> tuple[float, ...]:
    k = random.randrange(len(values))
    return (*values[:k], nudge(random, space.narrowed(module.parameters[k]), values[k]), *values[k + 1 :])


def _on_a_transition(change: Callable[[Random, Space, Transition, int], Transition | None]) -> Operator:
    """An operator that replaces one transition, or drops it if `change` gives None."""

    def operator(random: Random, space: Space, states: list[State]) -> StateMachine | None:
        places = [(i, j) for i, state in enumerate(states) for j in range(len(state.transitions))]
        if not places:
            return None
        i, j = random.choice(places)
        exits = list(states[i].transitions)
        changed = change(random, space, exits[j], len(states))
        exits[j : j + 1] = [changed] if changed else []
        return tidy(with_exits(states, i, exits))

    return operator


def _tune_behaviour(random: Random, space: Space, states: list[State]) -> StateMachine | None:
    i = random.randrange(len(states))
    if not states[i].values:
        return None
    states[i] = states[i]._replace(values=_nudged(random, space, states[i].behaviour, states[i].values))
    return tidy(states)


def _change_behaviour(random: Random, space: Space, states: list[State]) -> StateMachine:
    i = random.randrange(len(states))
    states[i] = space.state(random)._replace(transitions=states[i].transitions)
    return tidy(states)


def _add_transition(random: Random, space: Space, states: list[State]) -> StateMachine | None:
    if len(states) == 1:
        return None
    i = random.randrange(len(states))
    return space.tidy(with_exits(states, i, [space.transition(random, i, len(states)), *states[i].transitions]))


def _add_state(random: Random, space: Space, states: list[State]) -> StateMachine:
    """A detour from a state, a stop on the way along a transition, a copy of a state, or a prologue."""
    states = _with_room(random, space, states)
    new, i = len(states), random.randrange(len(states))
    # By `kind`: a prologue below 0.1, a detour below 0.55, and otherwise a stop on the way, which is a copy above 0.85.
    exits, kind = list(states[i].transitions), random.random()
    if kind < 0.1:
        return space.tidy([*states, space.state(random)._replace(transitions=(space.transition_to(random, 0),))], new)
    if kind < 0.55 or not exits:
        entry, onward = space.transition_to(random, new), i if random.random() < 0.7 else random.randrange(new)
    else:
        cut = exits.pop(random.randrange(len(exits)))
        entry, onward = cut._replace(target=new), cut.target
    added = space.state(random)._replace(transitions=(space.transition_to(random, onward),))
    if kind > 0.85:
        added = states[onward]._replace(transitions=(*added.transitions, *states[onward].transitions))
    return space.tidy([*with_exits(states, i, [entry, *exits]), added])


def _blend(random: Random, space: Space, states: list[State]) -> StateMachine:
    """A state takes turns with a twin that has another behaviour and the same ways out."""
    states = _with_room(random, space, states)
    i = random.randrange(len(states))
    there, back = (
        Transition(target, FIXED_PROBABILITY, space.draw_values(random, FIXED_PROBABILITY))
        for target in (len(states), i)
    )
    twin = space.state(random)._replace(transitions=(back, *states[i].transitions))
    return space.tidy([*with_exits(states, i, [there, *states[i].transitions]), twin])


def _with_room(random: Random, space: Space, states: list[State]) -> list[State]:
    if len(states) < space.most_states:
        return states
    return live_states(without_state(states, *random.sample(range(len(states)), 2)))


def _drop_state(random: Random, space: Space, states: list[State]) -> StateMachine | None:
    return without_state(states, *random.sample(range(len(states)), 2)) if len(states) > 1 else None


def _change_initial_state(random: Random, space: Space, states: list[State]) -> StateMachine | None:
    return tidy(states, random.randrange(1, len(states))) if len(states) > 1 else None


def _shift_levels(random: Random, space: Space, states: list[State]) -> StateMachine | None:
    """Move every distance, every brightness or every time in the run by one amount: they work only together."""
    parameter = random.choice((DISTANCE, BRIGHTNESS, MOMENT))
    settings = [s[:2] for s in states] + [t[1:] for s in states for t in s.transitions]
    levels = [values[0] for module, values in settings if module.parameters == (parameter,)]
    if not levels:
        return None
    narrowed = space.narrowed(parameter)
    shift = nudge(random, narrowed, levels[0]) - levels[0]

    def shifted(module: Module, values: tuple[float, ...]) -> tuple[float, ...]:
        return (legal(narrowed, values[0] + shift),) if module.parameters == (parameter,) else values

    return tidy([state.with_values(shifted) for state in states])


def _add_deadline(random: Random, space: Space, states: list[State]) -> StateMachine:
    """From one time in the run, every state leads to a last one, which is mostly a stop."""
    states = _with_room(random, space, states)
    way = Transition(len(states), TIME_IN_RUN, space.draw_values(random, TIME_IN_RUN))
    last = State(STOP) if random.random() < 0.5 else space.state(random)
    return space.tidy([*(state._replace(transitions=(way, *state.transitions)) for state in states), last])


# How often each is tried. The weights were set by trial on the shipped missions.
_MIX: dict[Operator, float] = {
    _on_a_transition(lambda random, space, t, n: t._replace(values=_nudged(random, space, t.condition, t.values))): 24,
    _on_a_transition(lambda random, space, t, n: space.transition_to(random, t.target)): 11,
    _on_a_transition(lambda random, space, t, n: t._replace(target=(t.target + random.randrange(1, n)) % n)): 7,
    _on_a_transition(lambda random, space, t, n: None): 7,
    _tune_behaviour: 12,
    _change_behaviour: 9,
    _add_transition: 16,
    _add_state: 13,
    _blend: 10,
    _drop_state: 2,
    _change_initial_state: 2,
}
_EXTENDED_MIX = _MIX | {_shift_levels: 14, _add_deadline: 4}
