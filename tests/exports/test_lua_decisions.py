"""The Lua and the simulator make the same decisions from the same readings."""

from collections import Counter
from functools import cache
from random import Random

import pytest
from extended_samples import EVERY_MODULE, FIND_A_SEAT
from lua_robot import VERSIONS, random_readings, started
from scipy.stats import chi2_contingency

from democho.controller import Controller
from democho.simulation.decider import Decider
from democho_sim import tuning

pytestmark = pytest.mark.parametrize("version", VERSIONS)

BEHAVIOURS = ["1", "2", "3", "4 --att0 1", "4 --att0 4.99", "4 --att0 0.7", "5 --rep0 1", "5 --rep0 3.6"]
BEHAVIOURS += ["0 --rwm0 0", "0 --rwm0 1", "0 --rwm0 2"]  # each turns for one tick, whatever it draws
# Every transition is certain, and no two can fire together. Targets count the other states.
BY_FLOOR = (
    "--nstates 4 --s0 0 --rwm0 2 --n0 2 --n0x0 0 --c0x0 0 --p0x0 1 --n0x1 1 --c0x1 2 --p0x1 1 "
    "--s1 4 --att1 3 --n1 2 --n1x0 2 --c1x0 1 --p1x0 1 --n1x1 0 --c1x1 5 --p1x1 0 "
    "--s2 5 --rep2 2 --n2 1 --n2x0 2 --c2x0 1 --p2x0 1 --s3 2 --n3 1 --n3x0 0 --c3x0 5 --p3x0 1"
)
BY_COUNT = (
    "--nstates 2 --s0 3 --n0 1 --n0x0 0 --c0x0 3 --p0x0 2 --w0x0 20 --s1 1 --n1 1 --n1x0 0 --c1x0 4 --p1x0 2 --w1x0 20"
)
BY_CHANCE = (
    "--nstates 4 --s0 1 --n0 4 --n0x0 0 --c0x0 5 --p0x0 0.9 --n0x1 1 --c0x1 3 --p0x1 3 --w0x1 0.8 "
    "--n0x2 2 --c0x2 4 --p0x2 1 --w0x2 1.5 --n0x3 2 --c0x3 1 --p0x3 0.1 "
    "--s1 1 --n1 1 --n1x0 0 --c1x0 5 --p1x0 0.5 --s2 1 --n2 1 --n2x0 0 --c2x0 1 --p2x0 0.7 "
    "--s3 1 --n3 1 --n3x0 0 --c3x0 3 --p3x0 2 --w3x0 20"
)


def assert_in_step(version, text, readings, tolerance=1e-4):
    """Returns the states that were visited."""
    controller = Controller.parse(text)
    lua, simulator, visited = started(version, controller), Decider(controller), set()
    for tick, reading in enumerate(readings):
        assert lua.step(**reading) == pytest.approx(simulator.step(**reading), abs=tolerance), tick
        assert lua.state == simulator.state, tick
        visited.add(lua.state)
    return visited


@pytest.mark.parametrize("behaviour", BEHAVIOURS)
def test_each_behaviour_sets_the_same_wheel_speeds(version, behaviour):
    assert assert_in_step(version, f"--nstates 1 --s0 {behaviour}", random_readings(Random(1), 120)) == {0}


def test_floors_switch_states_on_the_same_ticks(version):
    assert assert_in_step(version, BY_FLOOR, random_readings(Random(2), 500)) == {0, 1, 2, 3}


def test_neighbour_counts_switch_states_on_the_same_ticks(version):
    decisive = [reading for reading in random_readings(Random(3), 200) if len(reading["messages"]) != 2]
    assert assert_in_step(version, BY_COUNT, decisive) == {0, 1}


def test_exploration_turns_for_as_long_given_the_same_draw(version):
    controller = Controller.parse("--nstates 1 --s0 0 --rwm0 12")
    lua, simulator, turns = started(version, controller), Decider(controller), set()
    lua.uniform = lambda: (abs(simulator.turn) + 0.5) / 12
    for reading in random_readings(Random(4), 700):
        expected = simulator.step(**reading)
        assert lua.step(**reading) == pytest.approx(expected, abs=1e-6)
        turns.add(simulator.turn)
    assert min(turns) < -8
    assert 8 < max(turns) <= 11


def count_moves(robot):
    moves = Counter()
    for _ in range(3000):
        before = robot.state
        robot.step(messages=[(20, 1), (30, -1)])
        moves[before, robot.state] += 1
    return moves


@cache
def simulated_moves():
    return count_moves(Decider(Controller.parse(BY_CHANCE)))


def test_competing_transitions_fire_as_often(version):
    lua, simulator = count_moves(started(version, Controller.parse(BY_CHANCE))), simulated_moves()
    assert (
        set(lua) == set(simulator) == {(0, 0), (0, 1), (0, 2), (0, 3), (1, 1), (2, 2), (3, 3), (1, 0), (2, 0), (3, 0)}
    )
    assert chi2_contingency([[moves[move] for move in lua] for moves in (lua, simulator)]).pvalue > 0.01


def test_extended_modules_act_and_switch_alike(version):
    assert assert_in_step(version, str(EVERY_MODULE), random_readings(Random(5), 600), 2e-3) == set(range(6))


def test_an_edge_follower_that_has_lost_its_edge_turns_alike_given_the_same_draw(version):
    lua, simulator, turns = started(version, FIND_A_SEAT), Decider(FIND_A_SEAT), set()
    lua.uniform = lambda: (abs(simulator.turn) - tuning.LEAST_TURN + 0.5) / tuning.SEARCH_TURN
    for reading in random_readings(Random(6), 400):
        expected = simulator.step(proximity=reading["proximity"])
        assert lua.step(proximity=reading["proximity"]) == pytest.approx(expected, abs=1e-6)
        turns.add(simulator.turn)
    assert (min(turns), max(turns)) == (-6, 6)
