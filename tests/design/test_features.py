import json

import numpy as np
import pytest
import shapely
from design_samples import disc, drawn, patch, small, swarm
from input_samples import REAL, needs_real_files

from democho import Mission, load_mission
from democho.core.geometry import nearest_peer
from democho.objective.features.landmarks import LandmarkFeatures
from democho.objective.features.published import PublishedFeatures
from democho.objective.margin import max_margin
from democho.objective.sketch import Sketch


def mismatch(mission, *swarms):
    return LandmarkFeatures(Sketch(mission)).compare(np.array(swarms, np.float32)[:, None])[1][:, 0]


@needs_real_files
def test_the_published_features_and_weights_are_those_of_a_recorded_run():
    recorded = json.loads((REAL / "aac-recorded-run.json").read_text())
    expert = PublishedFeatures(Sketch(load_mission(REAL / "aac.argos"))).expert
    assert expert == pytest.approx(recorded["mu_expert"], abs=1e-6)
    for k in range(2):
        weights, margin = max_margin(expert, recorded["mu_policies"][: k + 1])
        assert weights == pytest.approx(recorded["weights"][k], abs=1e-5)
        assert margin == pytest.approx(recorded["margins"][k], abs=1e-5)


def test_published_features_follow_their_definition():
    rectangle = {"shape": "rectangle", "colour": "white", "centre": (0, 0.8), "size": (0.2, 0.4), "angle": 90}
    wall = {"centre": (0, 0.4), "size": (0.2, 0.02)}
    mission = Mission(robots=2, patches=[rectangle, patch("black", 0, 0, 0.3)], walls=[wall])
    features = PublishedFeatures(Sketch(drawn(mission, [(0.8, 0.6), (0, 0)])))
    to_circle, to_rectangle, to_peer = [0, 0.7], [np.hypot(0.6, 0.1), 3], [1, 1]
    assert features.expert == pytest.approx(10 ** (-2 * np.array(to_circle + to_rectangle + to_peer) / 3))


def test_the_weights_point_from_the_nearest_controller_to_the_demonstrations():
    weights, margin = max_margin(np.array([3.0, 1]), [np.array([1.0, 1]), np.array([-4.0, 1])])
    assert weights == pytest.approx([1, 0])
    assert margin == pytest.approx(2)


@pytest.mark.parametrize("robots", [1, 2, 7, 20, 33, 300])
def test_a_block_is_the_robots_nearness_from_the_nearest_down_pooled_to_ten(robots):
    mission = Mission(robots=robots)
    sketch = Sketch(drawn(mission, [(0, 0)]))
    swarms = np.random.default_rng(0).uniform(-0.8, 0.8, (19, robots, 2)).astype(np.float32)
    features = LandmarkFeatures(sketch)
    assert [block.landmark for block in features.blocks[:2]] == ["walls", "nearest robot"]
    ways = [sketch.grid.clearance[sketch.grid.nodes(swarms)], nearest_peer(swarms, sketch.grid.diameter)]
    ranked = 10 ** (-2 * np.sort(np.stack(ways, 1)) / sketch.grid.diameter)
    edges = np.arange(min(robots, 10) + 1) * robots // min(robots, 10)
    pooled = (np.add.reduceat(ranked, edges[:-1], -1) / np.diff(edges)).reshape(19, -1)
    assert features(swarms[:, None])[:, : pooled.shape[1]] == pytest.approx(pooled, abs=3e-4)


def test_a_cluster_by_the_light_differs_from_one_elsewhere():
    mission = small(lights=[{"position": (0.8, 0)}])
    near, again, far = (swarm(mission, disc(x, 0, 0.15), seed=seed) for seed, x in enumerate((0.4, 0.4, -0.4)))
    redrawn, elsewhere = mismatch(drawn(mission, near), again, far)
    assert elsewhere > 5 * redrawn


def test_lining_the_wall_differs_from_spreading_out():
    mission = small(robots=16)
    rim = shapely.box(-0.54, -0.54, 0.54, 0.54)
    lined, spread = mismatch(
        drawn(mission, swarm(mission, rim.exterior)), swarm(mission, rim.exterior, seed=1), swarm(mission, rim)
    )
    assert spread > 1.5 * lined


def test_just_behind_a_wall_is_far():
    mission = small(robots=4, walls=[{"centre": (0, 0.1), "size": (0.02, 1)}])
    target, behind, same_side = (swarm(mission, disc(x, 0.4, 0.08)) for x in (0.15, -0.15, 0.45))
    walled_off, open_way = mismatch(drawn(mission, target), behind, same_side)
    assert walled_off > 1.2 * open_way
    distance = Sketch(drawn(mission, target)).stages[0].distance(np.array([behind, same_side]))
    assert distance == pytest.approx([1.7, 0.3], rel=0.1)


def test_alternatives_are_not_averaged_into_a_split_swarm():
    mission = small(patches=[patch("black", x, 0, 0.2) for x in (-0.35, 0.35)])
    left, right = disc(-0.35, 0, 0.16), disc(0.35, 0, 0.16)
    either = drawn(mission, swarm(mission, left), swarm(mission, right), swarm(mission, left, seed=1))
    assert [(len(each.swarms), each.free) for each in Sketch(either).stages[0].alternatives] == [(3, True)]
    all_left, all_right, split = mismatch(
        either, swarm(mission, left, seed=2), swarm(mission, right, seed=2), swarm(mission, left, right)
    )
    assert split > 1.5 * max(all_left, all_right)


@pytest.mark.parametrize("marks", [1, 2, 7, 12, 500])
def test_any_number_of_marks_becomes_a_swarm_with_room_for_its_robots(marks):
    points = np.random.default_rng(0).uniform(0.2, 0.3, (marks, 2))
    (places,) = Sketch(drawn(small(robots=12), points)).stages[0].swarms
    assert len(places) == 12
    assert np.sort(np.linalg.norm(places[:, None] - places, axis=-1))[:, 1].min() > 0.07
    assert places.mean(0) == pytest.approx(points.mean(0), abs=0.05)


def test_each_demonstrated_time_has_its_own_blocks():
    mission = small()
    first, last = swarm(mission, disc(0.3, 0, 0.15)), swarm(mission, disc(-0.3, 0, 0.15))
    features = LandmarkFeatures(Sketch(drawn(drawn(mission, last), first, time=20)))
    assert sorted({block.time for block in features.blocks}) == [20, 60]
    vectors, mismatches = features.compare(np.array([[first, last], [last, last]], np.float32))
    assert vectors[0] == pytest.approx(features.expert, abs=1e-6)
    assert (mismatches > 0.1).tolist() == [[False, False], [True, False]]
