"""A module cannot be declared by halves."""

import pickle
from dataclasses import replace
from random import Random

import pytest
from design_samples import small

from democho.argos.lua import lua_controller
from democho.controller import CHOCOLATE, Behaviour, Condition, State, StateMachine, Transition, chocolate
from democho.controller.modules import Steering, Trigger
from democho.optimisers import Space
from democho.optimisers.mutation import mutate
from democho.simulation.decider import Decider

AVOID = Behaviour(6, "avoid", "avoid", doing="avoids obstacles", steering=lambda: Steering(avoidance=5))
OFF_GREY = Condition(6, "off grey", "off grey", trigger=lambda: Trigger.with_probability(1, ("black", "white")))
NEW = StateMachine((State(AVOID, (), (Transition(1, OFF_GREY, ()),)), State(chocolate.STOP)))


def test_a_module_has_to_say_how_the_simulator_runs_it():
    with pytest.raises(TypeError, match="steering"):
        Behaviour(6, "spin", "spin", doing="spins")
    with pytest.raises(TypeError, match="trigger"):
        Condition(6, "wall", "at a wall")


def test_new_modules_run_as_they_are_declared():
    decider = Decider(NEW)
    assert [decider.step() for _ in range(10)][-1] == pytest.approx((0.12, 0.12))
    assert [decider.step(ground=(1, 1, 1)) for _ in range(10)][-1] == (0, 0)


def test_a_module_that_is_in_no_set_is_not_exported():
    with pytest.raises(ValueError, match=r"no module set has all of .*avoid"):
        lua_controller(small(), NEW, "stock")


def test_a_set_refuses_a_code_that_is_out_of_place():
    with pytest.raises(ValueError, match="count up from 0"):
        replace(CHOCOLATE, behaviours=(chocolate.EXPLORATION, AVOID))


def test_modules_are_the_same_objects_in_another_process():
    assert pickle.loads(pickle.dumps(CHOCOLATE.modules)) == CHOCOLATE.modules


@pytest.mark.parametrize(("states", "transitions"), [(2, 1), (6, 5)])
def test_the_space_sets_the_limits_of_a_search(states, transitions):
    random, space = Random(0), Space(most_states=states, most_transitions=transitions)
    mutants = [space.sample(random)]
    for _ in range(1500):
        mutants.append(mutate(random, space, mutants[-1]))
    assert all(map(space.allows, mutants))
    assert max(len(mutant.states) for mutant in mutants) == states
    assert max(len(state.transitions) for mutant in mutants for state in mutant.states) == transitions
