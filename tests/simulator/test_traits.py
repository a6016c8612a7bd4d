"""A profile's traits have the stated size, and favour no robot."""

import numpy as np
import pytest
from simulator_samples import CALM, STOP, WALK, square

from democho.controller import Controller
from democho.core import limits
from democho.mission import Mission
from democho.mission.noise import on_board, pseudo_reality
from democho.simulation import Simulator
from democho_sim import layout as at


def apart(seconds, **traits):
    """Robots that never meet anything."""
    starts = [(4 * column - 8, 4 * row - 6, 0) for row in range(4) for column in range(5)]
    noise = CALM.model_copy(update=traits)
    return Simulator(
        Mission(seconds=seconds, arena={"corners": square(-12, -12, 24)}, fixed_starts=starts, noise=noise)
    )


def steps(simulator, episodes):
    """Whether each robot moved in each tick after its second: (episodes, robots, ticks)."""
    times = np.arange(2, simulator.mission.ticks + 1) / 10
    snapshots = simulator.run([WALK] * episodes, range(episodes), times=times).snapshots
    return np.linalg.norm(np.diff(snapshots, axis=1), axis=3).transpose(0, 2, 1) > 0.006


def last_states(simulator, text, episodes):
    batches = (range(k, k + simulator.capacity) for k in range(0, episodes, simulator.capacity))
    started = [simulator.start([Controller.parse(text)] * len(seeds), seeds) for seeds in batches]
    for batch in started:
        batch.advance(simulator.mission.ticks)
    return np.concatenate([batch.read(at.STATE)[..., 0] for batch in started])


def test_each_wheel_keeps_its_bias_for_the_episode():
    simulator, rates = apart(1, wheel_bias=0.1), []
    for seed in range(20):
        batch = simulator.start([WALK], [seed])
        batch.advance(2)
        rates.append(batch.read(at.TURN_RATE).copy())
        batch.advance(5)
        assert np.array_equal(batch.read(at.TURN_RATE), rates[-1])
    assert np.std(rates) == pytest.approx(0.1 * 2**0.5 * 0.12 / 0.053, rel=0.1)


def test_robots_stall_at_the_stated_rate_and_for_good():
    moving = steps(apart(10, stall_rate=3), 96)
    assert moving[..., -1].mean() == pytest.approx(np.exp(-0.5), abs=0.03)
    assert (np.diff(moving.astype(int)) <= 0).all()


def test_pauses_have_the_stated_rate_and_length():
    moving = steps(apart(10, pause_rate=6, pause_seconds=1.5), 96)
    runs = "".join("." if step else "p" for step in np.pad(moving, [(0, 0), (0, 0), (0, 1)], constant_values=1).ravel())
    assert np.median([len(pause) for pause in runs.split(".") if pause]) == 15
    assert 1 - moving[..., 20:].mean() == pytest.approx(1.5 / (1.5 + 10), abs=0.015)


def test_a_stalled_robot_is_still_heard():
    noise = CALM.model_copy(update={"stall_rate": 60})
    batch = Simulator(Mission(robots=2, fixed_starts=[(0, 0), (0.3, 0)], noise=noise)).start(
        [STOP], [1], needs=at.NEEDS_SENSORS
    )
    batch.advance(100)
    assert batch.read(at.STILL).all()
    assert batch.read(at.HEARD).all()


def test_the_cap_favours_no_sender():
    ring = 0.3 * np.exp(2j * np.pi * np.arange(7) / 7)
    starts = [(point.real, point.imag, 0) for point in (*ring[:3], 0j, *ring[3:])]
    mission = Mission(robots=8, fixed_starts=starts, noise={"message_loss": 0.3, "message_cap": 1})
    batch, senders = Simulator(mission).start([STOP], [1], needs=at.NEEDS_SENSORS), []
    for _ in range(2100):
        batch.advance(1)
        senders.append(round(np.angle(complex(*batch.read(at.SIGNAL_X, 2)[0, 3])) * 7 / (2 * np.pi)) % 7)
    assert np.bincount(senders) == pytest.approx([300] * 7, abs=50)


def test_the_cap_holds_in_the_largest_swarm():
    arena, noise = {"corners": square(-4, -4, 8)}, {"message_loss": 0, "message_cap": 1}
    simulator = Simulator(Mission(robots=limits.ROBOTS, arena=arena, noise=noise))
    batch = simulator.start([STOP], [1], needs=at.NEEDS_SENSORS)
    batch.advance(1)
    assert (batch.read(at.HEARD) == 1).all()
    assert np.linalg.norm(batch.read(at.SIGNAL_X, 2), axis=2).min() > 1 / 64.1  # from a sender that is in range


def test_with_a_shared_order_all_take_the_same_of_two_certain_transitions():
    text = "--nstates 3 --s0 1 --n0 2 --n0x0 0 --c0x0 5 --p0x0 1 --n0x1 1 --c0x1 5 --p0x1 1 --s1 1 --s2 1"
    shared, own = (last_states(apart(1, shared_order=flag), text, 64) for flag in (True, False))
    assert not shared.std(1).any()
    assert own.std(1).all()
    assert shared.mean() == pytest.approx(1.5, abs=0.15)


def test_a_state_with_one_transition_keeps_robots_in_step():
    fork = "--n1 2 --n1x0 1 --c1x0 5 --p1x0 1 --n1x1 2 --c1x1 5 --p1x1 1"
    text = f"--nstates 4 --s0 1 --n0 1 --n0x0 0 --c0x0 5 --p0x0 0.3 --s1 1 {fork} --s2 1 --s3 1"
    states = last_states(apart(5, shared_order=True), text, 16)
    assert not states.std(1).any()
    assert set(states.ravel()) == {2, 3}


def test_a_shared_order_leaves_each_robots_chances_as_they_were():
    ways = " ".join(f"--n0x{k} {k} --c0x{k} 5 --p0x{k} {p}" for k, p in enumerate([0.2, 0.7, 0.4]))
    text = f"--nstates 4 --s0 1 --n0 3 {ways} --s1 1 --s2 1 --s3 1"
    shared, own = (last_states(apart(0.2, shared_order=flag), text, 1600).astype(int) for flag in (True, False))
    assert np.bincount(shared.ravel()) / shared.size == pytest.approx(np.bincount(own.ravel()) / own.size, abs=0.015)


def test_other_profiles_keep_a_missions_own_robots():
    own = CALM.model_copy(update={"top_speed": 0.1, "message_cap": 3})
    assert on_board(own).traits == {"top_speed": 0.1, "message_cap": 3, "shared_order": True}
    assert on_board(CALM).message_cap == 5
    assert pseudo_reality(own).traits == own.traits
