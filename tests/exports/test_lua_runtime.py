"""What the Lua does around its decisions: starting, logging and failing."""

from itertools import groupby

import pytest
from export_samples import HOSTILE_NAME, STOP_ON_BLACK
from lua_robot import VERSIONS, LuaRobot, started

from democho.controller import Controller
from democho.mission import Mission

pytestmark = pytest.mark.parametrize("version", VERSIONS)


def test_it_sends_messages_and_logs_the_demonstrated_times_and_the_end(version):
    mission = Mission(seconds=1, demonstrations=[{"points": [(0, 0)], "time": time} for time in (0.3, 1, None)])
    robot = started(version, STOP_ON_BLACK, mission=mission)
    for _ in range(10):
        robot.step()
    robot.call("destroy")
    assert len(robot.sent) == 4
    assert robot.printed == ["AT 0.3 epuck7 0.250000 -1.500000", "FINAL epuck7 0.250000 -1.500000"]


def test_a_robot_discarded_during_placement_logs_nothing(version):
    robot = started(version, STOP_ON_BLACK)
    robot.call("destroy")
    assert robot.printed == []


def test_reset_forgets_the_state_and_the_floor(version):
    robot = started(version, STOP_ON_BLACK)
    for _ in range(6):
        robot.step(ground=(0, 0, 0))
    assert robot.state == 1
    robot.call("reset")
    for _ in range(3):
        robot.step(ground=(0, 0, 0))
    assert robot.state == 0


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('behaviour = "stop"', 'behaviour = "stopp"', "state 1: there is no behaviour called 'stopp'"),
        ('condition = "black floor"', 'condition = "gray floor"', "there is no condition called 'gray floor'"),
        ("to = 1", "to = 4", "there is no state 4"),
        ("rwm = 8", "rmw = 8", "'exploration' needs a number for rwm"),
        ("[0] = {", "[2] = {", "no state 0"),
    ],
)
def test_a_slip_in_the_machine_ends_argos_at_once(version, old, new, message):
    robot = LuaRobot(version, STOP_ON_BLACK, edit=lambda text: text.replace(old, new))
    with pytest.raises(Exception, match=message):
        robot.call("init")
    assert robot.status == 1
    assert message in robot.errors[0]


def test_in_the_viewer_a_failure_is_shown_and_argos_stays_open(version):
    robot = started(
        version,
        STOP_ON_BLACK,
        edit=lambda text: text.replace("TOP_SPEED = 12", "TOP_SPEED = 0/0"),
        params={"viewer": "true"},
    )
    with pytest.raises(Exception, match="epuck7 at tick 0"):
        robot.step()
    assert robot.status is None
    assert "not a finite number" in robot.logged[0]
    assert robot.wheels == (0, 0)


def test_a_missions_name_stays_text(version):
    robot = started(version, STOP_ON_BLACK, mission=Mission(name=HOSTILE_NAME))
    assert robot.step() == (0.12, 0.12)
    assert robot.status is None


def test_traits_apply_only_where_the_experiment_asks_for_them(version):
    mission = Mission(noise={"top_speed": 0.06, "stall_rate": 60})
    real = started(version, STOP_ON_BLACK, mission=mission)
    assert {real.step() for _ in range(100)} == {(0.12, 0.12)}
    params = {"simulated_top_speed": "0.06", "simulated_stall_rate": "20"}
    simulated = started(version, STOP_ON_BLACK, params=params)
    wheels = [simulated.step() for _ in range(300)]
    assert wheels == sorted(wheels, reverse=True)
    assert set(wheels) == {(0.06, 0.06), (0, 0)}


def test_a_pause_ends_and_a_bias_stays(version):
    params = {"simulated_wheel_bias": "0.1", "simulated_pause_rate": "6", "simulated_pause_seconds": "0.7"}
    robot = started(version, STOP_ON_BLACK, params=params)
    wheels = [robot.step() for _ in range(600)]
    ((left, right),) = set(wheels) - {(0, 0)}
    assert left != right
    assert {len(list(ticks)) for speeds, ticks in groupby(wheels) if speeds == (0, 0)} == {7}


def test_the_message_cap_favours_no_message(version):
    robot = started(version, STOP_ON_BLACK, params={"simulated_message_cap": "2"})
    robot.step(messages=[(distance, 0) for distance in range(5)])
    taken = [message.range for _ in range(500) for message in robot.epuck.messages().values()]
    assert len(taken) == 1000
    assert [taken.count(distance) for distance in range(5)] == pytest.approx([200] * 5, abs=35)


def test_robots_with_one_order_seed_take_the_same_of_two_certain_transitions(version):
    fork = Controller.parse(
        "--nstates 3 --s0 1 --n0 2 --n0x0 0 --c0x0 5 --p0x0 1 --n0x1 1 --c0x1 5 --p0x1 1 --s1 1 --s2 1"
    )
    robot = LuaRobot(version, fork, params={})

    def taken(seed):
        robot.robot.params.simulated_order_seed = str(seed)
        robot.call("init")
        robot.step()
        robot.step()
        return robot.state

    states = [taken(seed) for seed in range(1, 41)]
    assert states == [taken(seed) for seed in range(1, 41)]
    assert 12 < states.count(1) < 28
