from collections import Counter

import numpy as np
import pytest
from design_samples import STOP_ON_WHITE, patch, small

from democho import Controller
from democho.controller.describe import describe
from democho.controller.odds import exit_from
from democho.simulation import Simulator


def machine(*states):
    """Each state stands still. It is given as its transitions: the target's flag, the condition and its values."""
    words = [f"--nstates {len(states)}"]
    for i, transitions in enumerate(states):
        words.append(f"--s{i} 1 --n{i} {len(transitions)}")
        for j, values in enumerate(transitions):
            words += [f"--{flag}{i}x{j} {value}" for flag, value in zip("ncpw", values, strict=False)]
    return Controller.parse(" ".join(words))


def test_a_controller_is_told_in_plain_sentences():
    first, second = describe(STOP_ON_WHITE, small(patches=[patch("white", 0, 0, 0.2)]))
    assert first.startswith("Each robot starts in state 0, where it explores")
    assert first.endswith("On white floor, it switches to state 1 after about 0.5 s.")
    assert second == "In state 1 it stands still. On grey floor, it switches to state 0 at once."
    assert "no light" in describe(Controller.parse("--nstates 1 --s0 2"), small())[0]


def test_transitions_that_compete_get_their_odds():
    told = describe(machine([(0, 5, 1), (1, 5, 0.5)], [], []))
    assert told[0].endswith("It switches to state 1 (75%) or state 2 (25%) at once.")


def test_states_that_swap_at_once_are_taking_turns():
    told = describe(machine([(0, 5, 1), (1, 5, 0.1)], [(0, 5, 1)], []))
    assert told[0].endswith("It takes quick turns with state 1 until it goes to state 2 (5% of its switches).")
    assert told[1].endswith("It takes quick turns with state 0.")


def test_a_way_out_on_grey_is_also_taken_on_black_unless_there_is_no_noise():
    controller, mission = machine([(0, 1, 1)], []), small(patches=[patch("black", 0, 0, 0.2)])
    assert "as it sometimes mistakes black for grey" in describe(controller, mission)[0]
    assert "black" not in describe(controller, mission.replace(noise={"ground": 0}))[0]


@pytest.mark.parametrize("steepness", [20, 1e308])
def test_neighbour_counts_are_told_on_both_sides_of_their_threshold(steepness):
    many, few = describe(machine([(0, 3, 3, steepness)], [(0, 4, 1, steepness)]))
    assert many.endswith("still. When it hears 3 or more robots at a time, it switches to state 1 at once.")
    assert few.endswith("to state 0 at once; when it hears 2 or more robots at a time, it stays in this state.")


def test_the_odds_on_a_black_floor_are_those_of_the_simulator():
    """State 0 waits, so that a robot comes to state 1 with a full memory of the floor."""
    controller = machine([(0, 0, 0.05)], [(1, 0, 0.1), (2, 1, 0.9)], [], [])
    mission = small(patches=[patch("black", 0, 0, 3)]).replace(robots=30, seconds=20, demonstrations=())
    states = np.hstack([Simulator(mission).replay(controller, seed).states for seed in range(30)])
    ticks, shares = exit_from(controller.states[1], 4, "black", 0, mission.noise.ground)
    assert Counter(states[-1])[3] / states.shape[1] == pytest.approx(shares[3], abs=0.05)
    assert (states == 1).sum(0).mean() - 1 == pytest.approx(ticks, rel=0.1)
