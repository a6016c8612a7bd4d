import csv
import io
import re
import sys

import numpy as np
import pytest
from PIL import Image, ImageSequence
from typer.testing import CliRunner

import democho
from democho.cli import app

pytest.importorskip("mujoco", reason="the extra icub is not installed")

from democho.lessons.icub import camera, fencing, grasping, named_actions, practice, reaching, table
from democho.reinforcement import cacla
from democho.simulation.network import in_lanes


@pytest.mark.parametrize(
    ("name", "policies", "least", "most_untrained"),
    [
        ("reaching", list(practice.VARIANTS), 0.5, 0.05),
        ("fencing", ["cacla", "cacla-lookahead"], 0.45, 0.35),
        ("named-actions", ["cacla"], 0.6, 0.1),
        ("grasping", ["cacla"], 0.5, 0.05),
    ],
)
def test_a_quick_lesson_learns_and_shows_it(name, policies, least, most_untrained, tmp_path):
    arguments = ["lesson", name, "--quick", "--seed", "1", "--out", str(tmp_path)]
    printed = CliRunner().invoke(app, arguments, catch_exceptions=False).stdout
    shares = {
        row["policy"]: float(row["all"]) for row in csv.DictReader(io.StringIO((tmp_path / "test.csv").read_text()))
    }
    assert shares["untrained"] < most_untrained
    assert min(shares[policy] for policy in policies) > least
    assert f"{shares['cacla']:.1%}" in printed
    if name == "named-actions":
        colour, shape, named = map(float, re.findall(r"([\d.]+)% (?:of objects|by shape|of its deeds)", printed))
        assert min(colour, shape, named) > 70
    assert Image.open(tmp_path / "learning-curve.png").width > 1000
    with Image.open(tmp_path / "animation.gif") as animation:
        views = [np.asarray(frame.convert("L"))[40:-40] for frame in ImageSequence.Iterator(animation)]
    assert len(views) > 15
    assert (views[0] != views[-1]).mean() > 0.01


def test_trying_the_actors_own_action_leaves_no_trace():
    """With an actor that does not learn, every variant's critic must meet the very same steps."""
    critics = []
    for variant in practice.VARIANTS.values():
        random, task = np.random.default_rng(1), fencing.Fencing(6)
        actor, critic = (in_lanes(random.normal(0, 0.2, (11 + n, 16)), 10) for n in (4, 1))
        before = critic.lanes.copy()
        practice.practise(task, cacla.Learner(actor, critic, 0.0, 0.01, 0.5, variant), 0.5, random)
        critics.append(critic.lanes)
    assert not np.array_equal(critics[0][:, :12], before[:, :12])
    assert np.array_equal(critics[0], critics[1])
    assert np.array_equal(critics[0], critics[2])


def test_only_the_joints_that_a_lesson_moves_are_kept():
    assert [scene().nv for scene in (reaching.scene, fencing.scene, table.scene, grasping.scene)] == [4, 4, 10, 17]


def test_an_attack_that_meets_no_blade_ends_on_the_body():
    task = fencing.Fencing(30)
    trial = practice.run(task, lambda percepts: np.tile([1, 1, -1, -1], (30, 1)), 1)  # the sword is swung aside
    assert trial.scores["success"].mean() < 0.2
    assert np.abs(trial.trace["tip"][-1, :, :2]).max() < 0.1
    assert np.array_equal(np.digitize(trial.trace["tip"][0, :, 1], (-0.2, 0.2)), task.sides)


@pytest.mark.parametrize(
    ("gaps", "moves", "aim", "deed"),
    [
        ((0.1, 0.05, 0.1), (0, 0, 0), 1, 1),
        ((0.1, 0.01, 0.1), (0, 0, 0), 1, table.NOTHING),  # too near for pointing
        ((0.0, 0.05, 0.1), (0.005, 0, 0), 1, 3),
        ((0.1, 0.1, 0.0), (0, 0, 0.02), 2, table.NOTHING),  # between a touch and a push
        ((0.1, 0.1, 0.0), (0, 0, 0.04), 2, 8),
        ((0.1, 0.1, 0.0), (0, 0.005, 0.04), 2, table.NOTHING),  # it disturbed another
    ],
)
def test_a_deed_is_judged_by_what_happened(gaps, moves, aim, deed):
    centres = [(*place, 0) for place in table.PLACES.values()]
    trace = {"wrist": np.zeros((2, 1, 3)), "fingertip": 0.3 * np.tile(centres[aim], (2, 1, 1))}
    for place, centre, gap, move in zip(table.PLACES, centres, gaps, moves, strict=True):
        trace[place] = np.array([[centre], [np.add(centre, (-move, 0, 0))]])
        trace[f"{place} gap"] = np.array([[[0.1]], [[gap]]])
    assert table.deeds(trace).tolist() == [deed]


def test_the_recogniser_chooses_the_object_and_the_word_fits_the_one_that_is_meant():
    class Stubborn:
        def fits(self, glances):
            return np.tile(np.eye(3)[2][:, None], (len(glances), 1, 6))

    task = named_actions.Acting(12)
    task.recogniser = Stubborn()
    task.reset(np.random.default_rng(1))
    assert set(task.chosen) == {2} != set(task.meant)
    told = task.objects[task.each, task.meant, task.words // 3]
    assert np.array_equal(told, task.words % 3)


def test_an_open_hand_drops_everything_but_only_after_the_release():
    trial = practice.run(grasping.Grasping(9), lambda percepts: np.zeros((9, 7)), 1)
    assert trial.trace["object"][grasping.RELEASE] == pytest.approx(trial.trace["object"][0], abs=0.005)
    assert not trial.scores["success"].any()


def test_the_camera_draws_a_ball_to_scale_and_hides_what_is_behind_it():
    task = reaching.Reaching(1)
    view = camera.View((0, 0, 0.18), 0.36, 180, 0)  # a pixel is a millimetre, and the chest is in the middle
    areas = []
    for x in -0.3, 0.3:
        task.batch.mocap_pos = x, 0, 0.18
        red, green, _ = np.asarray(camera.Camera(task.model, [view]).picture(task.batch.state[0]), int).T
        areas.append((green > 2 * red).sum())
    assert areas == pytest.approx([np.pi * (1000 * reaching.NEAR) ** 2, 0], rel=0.05)


def test_without_the_extra_a_lesson_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "mujoco", None)
    with pytest.raises(democho.InputError, match=re.escape("pip install '.[icub]'")):
        democho.lesson("grasping", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("named_actions", {}, "Did you mean 'named-actions'"),
        ("reaching", {"size": 2}, "belong to the lesson path-following"),
        ("hebbian-avoidance", {"quick": True}, "belongs to the iCub's lessons"),
        ("fencing", {"seed": -1}, "Give 0 or more"),
        ("fencing", {"out": __file__}, "is a file"),
    ],
)
def test_bad_input_is_refused(name, options, message):
    with pytest.raises(democho.InputError, match=message):
        democho.lesson(name, **options)
