"""Chocolate's behaviours and transitions, on given readings."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
from simulator_samples import PHOTOTAXIS, STOP, WALK

from democho import Controller, InputError
from democho.simulation.decider import Decider
from democho.simulation.machines import compile_machines
from democho_sim import tabulate
from democho_sim.layout import BLACK, GREY

TOP = 0.12


def only(sensor, value):
    return np.eye(8)[sensor] * value


def following(angle):
    return pytest.approx((TOP * math.cos(angle), TOP) if angle > 0 else (TOP, TOP * math.cos(angle)), abs=1e-4)


def test_stop_ignores_everything():
    assert Decider(STOP).step(proximity=only(0, 1), light=only(2, 1), messages=[(5, 1)]) == (0, 0)


@pytest.mark.parametrize(("behaviour", "degrees"), [(2, 50), (3, -130)])
def test_a_light_is_followed_or_fled(behaviour, degrees):
    decider = Decider(Controller.parse(f"--nstates 1 --s0 {behaviour}"))
    assert decider.step(light=only(1, 0.3)) == following(math.radians(degrees))
    assert decider.step(light=only(1, 0.19)) == following(0)


def test_obstacles_weigh_five_times_the_light_and_are_capped():
    wheels = Decider(PHOTOTAXIS).step(light=only(2, 1), proximity=only(0, 1) + only(7, 1))
    assert wheels == following(math.atan2(1, -5))


@pytest.mark.parametrize(("words", "gain", "avoidance"), [("4 --att0 4.99", 4, 6), ("5 --rep0 3.5", -9, 5)])
def test_peers_are_weighed_by_a_truncated_gain(words, gain, avoidance):
    wheels = Decider(Controller.parse(f"--nstates 1 --s0 {words}")).step(proximity=only(2, 0.1), messages=[(9, 0)])
    assert wheels == following(math.atan2(-avoidance * 0.1, gain / 10))


def test_a_message_is_remembered_for_eleven_ticks():
    decider = Decider(Controller.parse("--nstates 1 --s0 4 --att0 5"))
    wheels = [decider.step(messages=[(9, 1)]), *(decider.step() for _ in range(11))]
    assert wheels == [following(1)] * 11 + [following(0)]


def test_exploration_spins_away_for_a_uniform_number_of_ticks():
    lengths = Counter()
    for seed in range(200):
        decider = Decider(Controller.parse("--nstates 1 --s0 0 --rwm0 4"), seed)
        assert decider.step(proximity=only(6, 0.2)) == following(0)
        turn = list(itertools.takewhile(lambda wheels: wheels[0] < 0, iter(decider.step, None)))
        lengths[len(turn)] += 1
    assert [lengths[ticks] / 200 for ticks in range(5)] == pytest.approx([0, 0.5, 0.25, 0.25, 0], abs=0.09)


@pytest.mark.parametrize("proximity", [only(3, 1), only(0, 0.09)])
def test_exploration_ignores_what_is_behind_or_faint(proximity):
    decider = Decider(WALK)
    decider.step(proximity=proximity)
    assert decider.turn == 0


@pytest.mark.parametrize(("condition", "shade", "tick"), [(0, 0.02, 4), (2, 0.9, 4), (1, 0.5, 2), (0, 0.04, None)])
def test_the_floor_is_decided_by_a_vote_and_never_in_the_first_tick(condition, shade, tick):
    decider = Decider(Controller.parse(f"--nstates 2 --s0 1 --n0 1 --n0x0 0 --c0x0 {condition} --p0x0 1 --s1 1"))
    states = [(decider.step(ground=[shade] * 3), decider.state)[1] for _ in range(8)]
    assert (states.index(1) + 1 if 1 in states else None) == tick


@pytest.mark.parametrize("count", [2, 4, 7])
def test_the_tables_give_the_first_to_fire_in_a_random_order(count):
    ways = [(0, 0.9, ""), (3, 3, 1.5), (5, 0.4, ""), (4, 2, 0.7), (1, 1, ""), (5, 0.05, ""), (5, 1, "")][:count]
    words = (f"--n0x{j} {j} --c0x{j} {c} --p0x{j} {p}" + (w and f" --w0x{j} {w}") for j, (c, p, w) in enumerate(ways))
    others = " ".join(f"--s{i} 1" for i in range(1, 8))
    controller = Controller.parse(f"--nstates 8 --s0 1 --n0 {count} {' '.join(words)} {others}")
    machines = compile_machines([controller])
    leaving = tabulate(machines.table, machines.extended, 8, 19).leaving
    for colour, n in (BLACK, 0), (GREY, 4), (BLACK, 19):
        crowd, lonely = 1 / (1 + math.exp(1.5 * (3 - n))), 1 - 1 / (1 + math.exp(0.7 * (2 - n)))
        chances, wins = [0.9 * (colour == BLACK), crowd, 0.4, lonely, colour == GREY, 0.05, 1], np.zeros(8)
        for order in itertools.permutations(range(count)):
            remaining = 1 / math.factorial(count)
            for j in order:
                wins[j + 1] += remaining * chances[j]
                remaining *= 1 - chances[j]
        assert leaving[0, colour, :, n].ravel() == pytest.approx(wins.cumsum(), abs=3e-4)


@pytest.mark.parametrize(
    ("readings", "message"),
    [
        ({"proximity": [0] * 7, "light": [0] * 9}, "`proximity` takes 8 readings, not 7"),
        ({"ground": [0]}, "`ground` takes 3 readings, not 1"),
        ({"messages": [(-1, 0)]}, "range is -1 cm"),
    ],
)
def test_readings_that_no_robot_gives_are_refused(readings, message):
    with pytest.raises(InputError, match=message):
        Decider(WALK).step(**readings)
