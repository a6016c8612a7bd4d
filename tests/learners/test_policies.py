"""Learned policies in the simulator, in files and in Lua."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from design_samples import patch, white_spot
from export_samples import STOP, needs_argos
from learner_samples import random_network, random_table, table_policy
from lua_robot import VERSIONS, started

from democho import Controller, InputError, export, load_controller, simulate
from democho.argos.verification.api import verify
from democho.argos.verification.installation import find_argos
from democho.simulation import Simulator
from democho.simulation.agents import readings
from democho_sim import layout as at
from democho_sim.robot import TOP_SPEED

MISSION = white_spot(seconds=20, lights=[{"position": (0.7, 0), "intensity": 2.5}])
POLICIES = {"table": random_table(), "network": random_network()}
each_policy = pytest.mark.parametrize("policy", POLICIES.values(), ids=POLICIES)


@pytest.mark.parametrize(("choice", "state"), [(0, None), (2, "--s1 2"), (4, "--s1 4 --att1 5")])
def test_a_table_of_one_behaviour_is_that_behaviour(choice, state):
    """A machine leaves exploration one tick later than a table can."""
    learned = simulate(MISSION, table_policy(choice), episodes=64, seed=1).positions
    if state is None:
        assert np.array_equal(learned, simulate(MISSION, "--nstates 1 --s0 0 --rwm0 10", episodes=64, seed=1).positions)
    else:
        machine = Controller.parse(f"--nstates 2 --s0 0 --rwm0 10 --n0 1 --n0x0 0 --c0x0 5 --p0x0 1 {state}")
        wanted = simulate(MISSION, machine, episodes=64, seed=1).positions
        assert learned.mean((0, 1)) == pytest.approx(wanted.mean((0, 1)), abs=0.04)
        assert learned.std(1).mean() == pytest.approx(wanted.std(1).mean(), abs=0.02)


@each_policy
def test_an_episode_depends_on_its_seed_alone(policy):
    many = Simulator(MISSION, threads=3).run([policy] * 37, range(37), times=[0.7, 7.1])
    simulator = Simulator(MISSION, threads=1)
    assert np.array_equal(many.positions[35], simulator.run([policy], [35]).positions[0])
    assert np.array_equal(many.positions[35], simulator.replay(policy, 35, every=7).poses[-1, :, :2])


@each_policy
def test_a_policys_robots_stall_for_good(policy):
    stalling = MISSION.replace(robots=3, fixed_starts=[(0, 0), (0.6, 0), (-0.6, 0)], noise={"stall_rate": 60})
    run = Simulator(stalling).run([policy] * 4, range(4), times=[0, 10])
    assert np.abs(run.snapshots[:, 1] - run.snapshots[:, 0]).max() > 0.02
    assert run.positions == pytest.approx(run.snapshots[:, 1], abs=1e-4)


@each_policy
def test_the_file_holds_the_very_policy(policy, tmp_path):
    (tmp_path / "policy.json").write_text(str(policy), "utf-8-sig")
    assert load_controller(tmp_path) == load_controller(tmp_path / "policy.json") == policy
    assert json.loads(str(policy))["format"] == 1


def test_a_tables_own_turn_reaches_the_simulator_the_file_and_the_lua(tmp_path):
    policy = replace(table_policy(0), rwm=40)
    learned, wanted = (simulate(MISSION, each, seed=1).positions for each in (policy, "--nstates 1 --s0 0 --rwm0 40"))
    assert np.array_equal(learned, wanted)
    (tmp_path / "policy.json").write_text(str(policy))
    assert (load_controller(tmp_path), json.loads(str(policy))["format"]) == (policy, 2)
    export(MISSION, policy, tmp_path)
    assert "rwm = 40" in (tmp_path / "argos/controller.lua").read_text()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[:200], "not valid JSON"),
        (lambda text: "[]", "neither an fsm-config string nor a policy"),
        (lambda text: text.replace('"format": 1', '"format": 3'), "Upgrade democho"),
        (lambda text: text.replace('"table"', '"network"'), "13 rows of 16"),
        (lambda text: text.replace('"period": 5', '"period": 0'), "period"),
        (lambda text: text.replace("1.0", "NaN", 1), "weights 1"),
    ],
)
def test_a_damaged_file_is_refused(edit, message, tmp_path):
    (tmp_path / "policy.json").write_text(edit(str(POLICIES["table"])))
    with pytest.raises(InputError, match=f"policy.json: .*{message}"):
        load_controller(tmp_path)


def test_an_export_has_nothing_for_automode(tmp_path):
    written = export(MISSION, POLICIES["table"], tmp_path / "new")
    assert tmp_path / "new/robots/controller.lua" in written
    assert not {path.name for path in written} & {"automode.xml", "controller.fsm"}
    export(MISSION, STOP, tmp_path / "old")
    with pytest.raises(InputError, match="another controller's files"):
        export(MISSION, POLICIES["table"], tmp_path / "old")


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize("kind", POLICIES)
def test_the_lua_drives_as_the_simulator_does(version, kind):
    """It is given simulated robots' readings. Exploration is left out, as it draws its own numbers."""
    mission = MISSION.replace(seconds=40, robots=12, patches=[*MISSION.patches, patch("black", -0.3, -0.3, 0.3)])
    policy = random_table(range(1, 6), period=4) if kind == "table" else POLICIES[kind]
    batch, speeds = Simulator(mission).start([policy], [5]), []
    own = batch.agents
    robots = [started(version, policy) for _ in range(4)]
    for _ in range(1, mission.ticks):
        batch.advance(1)
        wheels = own.wheels * TOP_SPEED if own.by_wheels else batch.read(at.LEFT_WHEEL, 2)[0]
        signals = batch.read(at.HEARD, 3)[0].tolist()
        for robot, seen, (heard, x, y), wanted in zip(robots, readings(batch)[0], signals, wheels, strict=False):
            messages = [(heard / math.hypot(x, y) - 1, math.atan2(y, x)) for _ in range(int(heard))]
            speeds.append(
                (*robot.step(*(part.tolist() for part in np.split(seen, [8, 16, 19])[:3]), messages), *wanted)
            )
    lua, simulated = np.split(np.array(speeds), 2, axis=1)
    assert np.mean(np.abs(lua - simulated).max(1) < 1e-3) > 0.99  # a reading may round across a threshold
    assert len(np.unique(lua.round(2), axis=0)) > 20


@needs_argos
@each_policy
def test_real_argos_agrees_with_the_simulator(policy):
    verification = verify(MISSION.replace(seconds=15, demonstrations=()), policy, find_argos(), episodes=16, seed=1)
    assert not verification.disagreements
