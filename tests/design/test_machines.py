from random import Random

import numpy as np
from design_samples import patch, small

from democho import Controller
from democho.controller import chocolate
from democho.controller.tidy import live_states, tidy
from democho.methods.simplify import simplify
from democho.optimisers import Space
from democho.optimisers.mutation import cross, mutate


def test_mutants_stay_within_the_design_space_and_reach_all_of_it():
    random, space = Random(0), Space()
    controller, shapes, used = space.sample(random), set(), set()
    for _ in range(3000):
        controller = cross(random, mutate(random, space, controller), space.sample(random))
        controller = mutate(random, space, controller)
        assert Controller.parse(str(controller)) == controller == tidy(controller.states)
        for state in controller.states:
            shapes.add((len(controller.states), len(state.transitions)))
            for module, values in [state[:2], *(transition[1:] for transition in state.transitions)]:
                used.add(module)
                for parameter, value in zip(module.parameters, values, strict=True):
                    assert parameter.low <= value <= parameter.high
                    assert value == round(value, 0 if parameter.integer else 2)
    assert shapes == {(1, 0)} | {(states, exits) for states in (2, 3, 4) for exits in (1, 2, 3, 4)}
    assert used == {*chocolate.BEHAVIOURS, *chocolate.CONDITIONS}


def test_the_search_leaves_out_colours_that_the_floor_lacks():
    conditions = Space.of(small(patches=[patch("black", 0, 0, 0.2), patch("white", 3, 3, 0.2)])).conditions
    assert chocolate.BLACK_FLOOR in conditions
    assert chocolate.WHITE_FLOOR not in conditions


def test_tidying_drops_a_state_that_cannot_be_reached():
    cluttered = Controller.parse("--nstates 2 --s0 1 --n0 1 --n0x0 0 --c0x0 5 --p0x0 0 --s1 2")
    assert str(tidy(cluttered.states)) == "--nstates 1 --s0 1"


def test_tidying_merges_twin_transitions():
    twins = Controller.parse(
        "--nstates 2 --s0 2 --n0 2 --n0x0 0 --c0x0 0 --p0x0 0.5 --n0x1 0 --c0x1 0 --p0x1 0.2 --s1 1"
    )
    assert tidy(twins.states).states[0].transitions == ((1, chocolate.BLACK_FLOOR, (0.6,)),)


def test_simplifying_keeps_what_matters_and_nothing_else():
    cluttered = Controller.parse(
        "--nstates 3 --s0 0 --rwm0 20 --n0 2 --n0x0 0 --c0x0 2 --p0x0 0.2 --n0x1 1 --c0x1 0 --p0x1 1 "
        "--s1 1 --n1 1 --n1x0 0 --c1x0 0 --p1x0 1 --s2 2 --n2 1 --n2x0 0 --c2x0 5 --p2x0 0.5"
    )
    noise = np.random.default_rng(0)

    def evaluate(controllers, seeds):
        works = [
            c.states[0].behaviour is chocolate.EXPLORATION
            and any(
                t.values == (0.2,) and c.states[t.target].behaviour is chocolate.STOP for t in c.states[0].transitions
            )
            for c in controllers
        ]
        return np.repeat(works, seeds) + noise.normal(0, 0.1, len(works) * seeds)

    simplest = simplify(cluttered, 5000, evaluate)
    assert [(s.behaviour.name, len(s.transitions)) for s in live_states(simplest)] == [("exploration", 1), ("stop", 0)]
