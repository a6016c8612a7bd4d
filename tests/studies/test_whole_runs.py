import tracemalloc

import numpy as np
import pytest
from workbench_samples import tiny_mission

from democho import Controller, InputError, assess, design, load_mission, simulate, whole_run
from democho.controller import RANDOM_WALK
from democho.inputs.mission_file import parse_mission
from democho.simulation import Simulator, watching
from democho.simulation.api import episode_seeds

# Explore until the floor is black, and then head for the light until it is white.
FORAGER = Controller.parse(
    "--nstates 2 --s0 0 --rwm0 5 --n0 1 --n0x0 0 --c0x0 0 --p0x0 1 --s1 2 --n1 1 --n1x0 0 --c1x0 2 --p1x0 1"
)


@whole_run
def items(mission, tracks):
    """The rule of AutoMoDe's loop functions, with their own figures."""
    carrying, delivered = np.zeros(mission.robots, bool), 0
    for x, y in tracks[1:].transpose(0, 2, 1):
        carrying |= np.hypot(abs(x) - 0.75, y) <= 0.15
        delivered += (carrying & (y <= -0.6)).sum()
        carrying &= y > -0.6
    return delivered


@whole_run(every=0.5)
def travelled(mission, tracks):
    return np.linalg.norm(np.diff(tracks, axis=0), axis=-1).sum(0).mean()


@pytest.mark.parametrize("robots", [20, 40])
def test_foraging_counts_what_the_tracks_show(robots):
    mission = load_mission("foraging").replace(robots=robots, seconds=60)
    episodes = simulate(mission, FORAGER, episodes=8, seed=1, objective=items)
    assert episodes.scores.min() > 3
    # The simulator reads the zones off 3 mm pixels, so a robot that only grazes a source may count either way.
    assert np.abs(episodes.deliveries - episodes.scores).max() <= 1
    assert np.median(episodes.deliveries - episodes.scores) == 0


def test_foraging_needs_a_source_and_a_nest():
    table = 'kind = "foraging"\nregions = [{ shape = "circle", centre = [0, 0], radius = 0.2 }]'
    with pytest.raises(InputError, match="last the nest"):
        parse_mission(f"format = 2\n[objective]\n{table}\n", "m.toml", None)


def test_an_objective_sees_the_start_each_stride_and_the_end():
    mission, seen = tiny_mission().replace(seconds=1, demonstrations=()), []
    watcher = whole_run(lambda mission, tracks: seen.append(tracks) or 0, every=0.3)
    episodes = simulate(mission, RANDOM_WALK, seed=1, times=[0.5], objective=watcher)
    poses = Simulator(mission).replay(RANDOM_WALK, episode_seeds(1, 0, 1)[0]).poses[..., :2]
    assert np.array_equal(seen[0], poses[[0, 3, 6, 9, 10]])
    assert np.array_equal(episodes.snapshots[0], poses[[5]])


def test_tracks_are_dropped_as_they_are_scored(monkeypatch):
    mission = load_mission("homing").replace(seconds=10, demonstrations=())
    last = whole_run(lambda mission, tracks: tracks[-1, 0, 0])
    plain = simulate(mission, RANDOM_WALK, episodes=1000, seed=1)
    monkeypatch.setattr(watching, "POSITIONS_AT_A_TIME", 70_000)
    simulator, watch = Simulator(mission), watching.Watch.of(mission, last)
    tracemalloc.start()
    episodes = simulator.run([RANDOM_WALK] * 1000, episode_seeds(1, 0, 1000), watch=watch)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.array_equal(episodes.scores, plain.positions[:, 0, 0])
    assert peak < 1000 * 101 * plain.positions[0].nbytes / 4


def test_a_design_maximises_an_objective_of_the_whole_run():
    found = design(tiny_mission(), method="chocolate", objective=travelled, budget=2000, seed=1)
    assert found.result.assessment.objective > 0.09 * tiny_mission().seconds  # the top speed is 0.12 m/s
    assert assess(tiny_mission(), found.controller, objective=travelled).objective == found.result.assessment.objective


def test_a_stride_that_cannot_work_is_refused(tmp_path):
    for every in 0, 4000:
        with pytest.raises(InputError, match="seconds between frames"):
            whole_run(every=every)
    with pytest.raises(InputError, match="takes a function"):
        whole_run(0.5)
    large = load_mission("foraging").replace(robots=300, seconds=3600)
    with pytest.raises(InputError, match="larger `every`"):
        design(large, method="chocolate", objective=items, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
