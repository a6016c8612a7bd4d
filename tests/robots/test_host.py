"""democho-host on a stand-in robot. Only its thin layer over the argos3-epuck plugin is left out."""

import os
import signal
import subprocess
from random import Random

import numpy as np
import pytest
from export_samples import PHOTOTAXIS
from extended_samples import EVERY_MODULE
from learner_samples import random_network, random_table
from lua_robot import random_readings, started
from robot_samples import before_each_step, commands, is_driving, wait_until

import democho
from democho.controller import Controller
from democho.mission import Mission
from democho.simulation.decider import Decider

BY_FLOOR = Controller.parse(
    "--nstates 3 --s0 4 --att0 5 --n0 1 --n0x0 0 --c0x0 0 --p0x0 1 --s1 2 --n1 1 --n1x0 1 --c1x0 2 --p1x0 1 "
    "--s2 5 --rep2 3 --n2 1 --n2x0 0 --c2x0 1 --p2x0 1"
)


@pytest.fixture
def robot(host, tmp_path):
    """Exports a controller, and gives a function that starts the host on it."""
    processes = []

    def start(*options, **environment):
        environment = os.environ | {"WHEELS": str(tmp_path / "wheels"), "SPEED": "50"} | environment
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        processes.append(subprocess.Popen([host, *options], cwd=tmp_path / "robots", env=environment, **pipes))
        return processes[-1]

    def export(controller, **mission):
        democho.export(Mission(robots=1, **mission), controller, tmp_path)
        return start

    yield export
    for process in processes:
        process.kill()
        process.communicate()


def speeds(start, folder, readings):
    """In m/s. Each tick also brings an echo, a failed bearing, and an outdated repeat of the first message."""
    with (folder / "readings").open("w") as file:
        for tick in readings:
            heard = [(sender, *message) for sender, message in enumerate(tick["messages"], 1)]
            heard = [*[(1, 3, 2)] * bool(heard), *heard, (0, 5, 1), (99, 5, 0)]
            fields = (field for message in heard for field in message)
            print(*tick["proximity"], *tick["light"], *tick["ground"], len(heard), *fields, file=file)
    assert start(READINGS=str(folder / "readings")).wait() == 0
    standing, *driving, last = commands(folder / "wheels")
    assert (standing, last) == ("0 0", "stopped")
    return np.loadtxt(driving) / 100


@pytest.mark.parametrize("machine", [BY_FLOOR, EVERY_MODULE], ids=["chocolate", "extended"])
def test_a_machine_drives_as_in_the_simulator_with_no_simulated_fault(robot, tmp_path, machine):
    readings, simulator = list(random_readings(Random(2), 125)), Decider(machine)
    faults = {"top_speed": 0.05, "message_cap": 1}
    start = robot(machine, seconds=12.5, noise=faults, demonstrations=[{"points": [(0, 0)], "time": 1}])
    expected = np.array([simulator.step(**tick) for tick in readings])
    assert speeds(start, tmp_path, readings) == pytest.approx(expected, abs=2e-3)


@pytest.mark.parametrize("policy", [random_table(range(1, 6)), random_network()], ids=["table", "network"])
def test_a_policy_drives_as_its_lua_does_elsewhere(robot, tmp_path, policy):
    readings, lua = list(random_readings(Random(3), 60)), started("lua53", policy)
    expected = np.array([lua.step(**tick) for tick in readings])
    assert speeds(robot(policy, seconds=6), tmp_path, readings) == pytest.approx(expected, abs=1e-7)


def test_each_robot_draws_its_own_numbers(robot, tmp_path):
    start = robot(PHOTOTAXIS, seconds=2)
    before_each_step(tmp_path / "robots/controller.lua", "print(robot.random.uniform())")
    draws = [float(draw) for process in [start() for _ in range(5)] for draw in process.communicate()[0].split()]
    assert len(set(draws)) == 100
    assert 0 <= min(draws) < 0.5 < max(draws) < 1


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGTSTP", "SIGSEGV"])
def test_a_signal_stops_the_wheels(robot, tmp_path, name):
    process = robot(PHOTOTAXIS, seconds=3600)()
    wait_until(lambda: is_driving(tmp_path / "wheels"))
    process.send_signal(getattr(signal, name))
    assert process.wait() > 0
    assert commands(tmp_path / "wheels")[-1] == "stopped"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("error('my slip')", "my slip"),
        ("robot.ground = nil", "ERROR in the controller"),  # which the exported Lua catches, and answers with os.exit
        ("while true do os.execute('sleep 0.1') end", "never returns"),
    ],
)
def test_a_fault_in_the_lua_stops_the_wheels(robot, tmp_path, fault, message):
    start = robot(PHOTOTAXIS)
    before_each_step(tmp_path / "robots/controller.lua", f"if n == 3 then {fault} end")
    process = start()
    assert message in process.communicate()[1]
    assert (process.returncode, commands(tmp_path / "wheels")) == (1, ["0 0", "12 12", "12 12", "stopped"])


def test_a_slip_in_the_machine_is_found_before_the_robot_is_ready(robot, tmp_path):
    start, lua = robot(PHOTOTAXIS), tmp_path / "robots/controller.lua"
    lua.write_text(lua.read_text().replace('behaviour = "phototaxis"', 'behaviour = "fototaxis"'))
    output, errors = start("--wait").communicate()
    assert (output, "no behaviour called 'fototaxis'" in errors) == ("", True)
