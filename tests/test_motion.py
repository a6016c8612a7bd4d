import numpy as np
import pytest

from democho.assessment.motion import MEASURES, measure_motion, tracker_jitter
from democho.mission import Arena, Mission

SQUARE = Mission(
    robots=3,
    seconds=60,
    arena=Arena(corners=((-1, -1), (1, -1), (1, 1), (-1, 1))),
    patches=({"shape": "circle", "centre": (0.8, 0), "radius": 0.1, "colour": "black"},),
)
TIMES = np.arange(601) / 10


def three_robots():
    """One circles at 10 cm/s, one does so until 30 s, and one stands on black."""
    angles = np.stack([TIMES, np.minimum(TIMES, 30) + 5 * np.pi], 1) * 0.2
    circling = 0.5 * np.stack([np.cos(angles), np.sin(angles)], -1)
    return np.concatenate([circling, np.tile([0.8, 0], (len(TIMES), 1, 1))], 1)


def test_the_measures_of_known_paths():
    motion = measure_motion(SQUARE, TIMES, three_robots())
    assert (motion.mean_speed, motion.time_stopped, motion.on_black) == pytest.approx((0.05, 0.5, 1 / 3), rel=0.01)
    assert [(stall.robot, stall.time) for stall in motion.stalls] == [(2, 0), (1, 30)]
    assert motion.wall_distance == pytest.approx((1 - np.abs(three_robots()).max(-1)).mean(), abs=0.002)


def test_jitter_gaps_and_stray_readings_change_little():
    random = np.random.default_rng(1)
    seen = three_robots() + random.normal(0, 0.003, (len(TIMES), 3, 2))
    seen[random.random(seen.shape[:2]) < 0.1] = np.nan
    seen[200:230, 0], seen[450, 1] = np.nan, (0.9, 0.9)
    clean, found = measure_motion(SQUARE, TIMES, three_robots()), measure_motion(SQUARE, TIMES, seen)
    assert tracker_jitter(TIMES, seen) == pytest.approx(0.003, rel=0.1)
    for measure in MEASURES:
        assert getattr(found, measure.field) == pytest.approx(getattr(clean, measure.field), rel=0.06)


def test_a_robot_that_the_tracker_loses_has_not_stalled():
    seen = three_robots()
    seen[100:, 0], seen[:, 2] = np.nan, np.nan
    assert [stall.robot for stall in measure_motion(SQUARE, TIMES, seen).stalls] == [1]


def test_one_moment_shows_no_speed():
    motion = measure_motion(SQUARE, TIMES[:1], three_robots()[:1])
    assert np.isnan(motion.mean_speed)
    assert motion.nearest_peer == pytest.approx((0.3 + 1 + 0.3) / 3)
