"""The simulator against AutoMoDe in real ARGoS.

argos_runs.json has, for each case, the mean and the standard deviation over 40 runs of automode_main (ARGoS beta48,
argos3-epuck v48) of the measures below, at each of its times. The group "traits" ran the exported Lua instead.
"""

import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from simulator_samples import needs_gpu

from democho.controller import Controller
from democho.mission import Mission
from democho.simulation import Simulator, drivers

RUNS = 40
GROUPS = json.loads(Path(__file__).with_name("argos_runs.json").read_text())


def measures(mission, positions):
    """Share on the last patch, distance to the nearest peer, and mean x and y: shape (episodes, times, 4)."""
    points = positions[..., 0] + 1j * positions[..., 1]
    gaps = np.abs(points[..., None] - points[..., None, :]) + 9 * np.eye(mission.robots)
    inside = shapely.intersects_xy(mission.patches[-1].geometry, points.real, points.imag)
    return np.stack([inside, gaps.min(-1), points.real, points.imag], -1).mean(-2)


def z_scores(group, episodes, device="cpu"):
    scores = []
    for entry in GROUPS[group]:
        mission = Mission(**entry["mission"])
        simulator, count = Simulator(mission, device=device), max(episodes * 20 // max(mission.robots, 20), 16)
        for number, (controller, means, deviations) in enumerate(entry["cases"]):
            seeds = range(1000 * number, 1000 * number + count)
            run = simulator.run([Controller.parse(controller)] * count, seeds, times=entry["times"])
            ours = measures(mission, run.snapshots)
            variance = (ours.var(0) * count + np.square(deviations) * RUNS) / (count + RUNS - 1)
            scores += ((ours.mean(0) - means) / np.sqrt(variance * (1 / count + 1 / RUNS) + 1e-8)).ravel().tolist()
    return np.array(scores)


def assert_agreement(scores):
    assert np.sqrt(np.mean(scores**2)) <= 1.25
    assert np.mean(np.abs(scores) > 3) <= 0.02


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_gpu)])
@pytest.mark.parametrize("group", ["usual", "other", "traits"])
def test_it_behaves_like_argos(group, device):
    assert_agreement(z_scores(group, 96, device))


@pytest.mark.parametrize("group", ["usual", "traits"])
def test_so_does_the_driver_for_large_swarms(monkeypatch, group):
    monkeypatch.setattr(drivers, "MOST_ROBOTS", 0)
    assert_agreement(z_scores(group, 24))
