import json

import numpy as np
import pytest
from design_samples import drawn, patch, small
from input_samples import REAL, needs_real_files
from scipy.spatial.distance import cdist

from democho import Mission, load_mission
from democho.core.geometry import nearest_peer
from democho.objective.features.drivers import values_of
from democho.objective.features.published import PublishedFeatures
from democho.objective.features.tables import arena_tables, goal_tables
from democho.objective.landmarks import Landmarks
from democho.objective.margin import max_margin
from democho.objective.sketch import Sketch
from democho.objective.terms import Goal, Term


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


@pytest.mark.parametrize("marks", [1, 2, 7, 12, 500])
def test_any_number_of_marks_becomes_a_swarm_with_room_for_its_robots(marks):
    points = np.random.default_rng(0).uniform(0.2, 0.3, (marks, 2))
    (places,) = Sketch(drawn(small(robots=12), points)).stages[0].swarms
    assert len(places) == 12
    assert np.sort(np.linalg.norm(places[:, None] - places, axis=-1))[:, 1].min() > 0.07
    assert places.mean(0) == pytest.approx(points.mean(0), abs=0.05)


@pytest.mark.parametrize("robots", [1, 2, 7, 20, 33, 300])
def test_the_compiled_values_follow_their_definitions(robots):
    landmarks = Landmarks(Sketch(Mission(robots=robots)))
    swarms = np.random.default_rng(0).uniform(-0.8, 0.8, (19, robots, 2)).astype(np.float32)
    named = {"walls": None, "nearest robot": None, "own centre": None, "own group": 0.4}
    goal = Goal(terms=[Term(landmark=name, least=[0], most=[0], within=within) for name, within in named.items()])
    expected = [
        landmarks.grid.clearance[landmarks.grid.nodes(swarms)],
        nearest_peer(swarms, landmarks.grid.diameter),
        np.linalg.norm(swarms - swarms.mean(1, keepdims=True), axis=-1),
        [(np.clip(2 - cdist(s, s) / 0.4, 0, 1).sum(1) - 1) / max(robots - 1, 1) for s in swarms],
    ]
    found = values_of(arena_tables(landmarks), goal_tables(goal, landmarks), swarms)[..., :robots]
    assert found == pytest.approx(np.sort(np.stack(expected, 1)), abs=1e-4)
