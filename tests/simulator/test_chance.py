"""Noise has the stated size, and its parts are independent."""

import numpy as np
import pytest
from simulator_samples import STOP, WALK, disc

from democho.mission import Mission, Noise
from democho.simulation import Simulator, drivers
from democho_sim import layout as at


def recording(mission, controller, row, count, ticks=300):
    """Shape (ticks, episodes, robots, count)."""
    simulator = Simulator(mission)
    batch = simulator.start([controller] * simulator.capacity, range(simulator.capacity), needs=at.NEEDS_SENSORS)
    frames = []
    for _ in range(ticks):
        batch.advance(1)
        frames.append(np.array(batch.read(row, count)))
    return np.array(frames)


def largest_correlation(columns):
    return np.abs(np.corrcoef(columns.T) - np.eye(columns.shape[1])).max() * np.sqrt(len(columns))


def test_sensor_noise_is_uniform_clamped_and_independent():
    mission = Mission(robots=2, fixed_starts=[(0, 0), (0.5, 0)], noise=Noise(proximity=0.1, light=0.4, ground=0.2))
    readings = recording(mission, STOP, at.PROXIMITY, 19)
    columns = readings.reshape(-1, 19)
    assert columns.max(0) == pytest.approx([0.1] * 8 + [0.4] * 8 + [0.7] * 3, abs=0.005)
    assert columns.mean(0) == pytest.approx([0.025] * 8 + [0.1] * 8 + [0.5] * 3, rel=0.08)
    now_and_next = np.concatenate([readings[:-1:2], readings[1::2]], -1)
    assert largest_correlation(now_and_next.reshape(-1, 2 * 2 * 19)) < 4.8


def test_each_wheel_has_its_own_bell_shaped_noise():
    mission = Mission(robots=1, fixed_starts=[(0, 0)], noise=Noise(wheels=0.1, proximity=0))
    x, y, turn = recording(mission, WALK, at.VELOCITY_X, 3, ticks=90)[1:].reshape(-1, 3).T
    wheels = (np.hypot(x, y)[:, None] + turn[:, None] * [-0.053 / 2, 0.053 / 2]) / 0.12 - 1
    assert wheels.std(0) == pytest.approx([0.1, 0.1], rel=0.1)
    assert np.mean(np.abs(wheels) < 0.1) == pytest.approx(0.68, abs=0.05)
    assert largest_correlation(wheels) < 4


@pytest.mark.parametrize("most_in_a_small_swarm", [32, 0])
def test_each_receiver_loses_each_message_independently(most_in_a_small_swarm, monkeypatch):
    monkeypatch.setattr(drivers, "MOST_ROBOTS", most_in_a_small_swarm)
    ring = [(0.3 * np.cos(angle), 0.3 * np.sin(angle)) for angle in np.arange(5) * 2 * np.pi / 5]
    heard = recording(Mission(robots=5, fixed_starts=ring), STOP, at.HEARD, 1, ticks=1200).reshape(-1, 5)
    assert heard.mean() == pytest.approx(4 * 0.15, rel=0.06)
    assert heard.var() == pytest.approx(4 * 0.15 * 0.85, rel=0.08)
    assert largest_correlation(heard) < 4


@pytest.mark.parametrize("loss", [0, 0.3, 0.98, 1])
def test_a_large_swarm_loses_the_stated_share_of_messages(loss):
    ring = [(0.9 * np.cos(angle), 0.9 * np.sin(angle)) for angle in np.arange(40) * 2 * np.pi / 40]
    mission = Mission(robots=40, fixed_starts=ring, noise={"message_loss": loss, "message_range": 2})
    heard = recording(mission, STOP, at.HEARD, 1)
    in_sight = recording(mission.replace(noise={"message_loss": 0, "message_range": 2}), STOP, at.HEARD, 1, ticks=1)
    assert in_sight.min() > 16
    assert heard.mean() == pytest.approx(in_sight.mean() * (1 - loss), rel=0.04)


def test_starts_are_uniform_over_the_region_and_apart():
    regions = [disc(-0.5, 0, 0.2), {"shape": "rectangle", "centre": (0.5, 0), "size": (0.2 * np.pi, 0.6)}]
    simulator = Simulator(Mission(robots=2, seconds=0.1, start_regions=regions))
    points = simulator.run([STOP] * 2000, range(2000)).positions @ [1, 1j]
    in_disc = points[points.real < 0]
    assert in_disc.size / points.size == pytest.approx(1 / 4, abs=0.03)
    assert np.mean(np.abs(in_disc + 0.5) < 0.1) == pytest.approx(1 / 4, abs=0.05)
    assert np.abs(points[:, 0] - points[:, 1]).min() >= 0.07 - 1e-6


def test_a_fixed_start_without_a_heading_gets_a_random_one():
    mission = Mission(robots=2, fixed_starts=[(0, 0, 450), (0.5, 0)])
    cos, sin = recording(mission, STOP, at.COS, 2, ticks=1)[0].T
    assert sin[0] == pytest.approx(1)
    assert len(np.unique(cos[1])) == len(cos[1])
