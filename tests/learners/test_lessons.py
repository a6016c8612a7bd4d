import csv

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.stats import binomtest, ttest_1samp, ttest_rel
from typer.testing import CliRunner

from democho import InputError
from democho.cli import app
from democho.lessons import hebbian, path_following, tracks
from democho.lessons.lesson import DOING, EVENT
from democho.lessons.path_following import Course, Scores


def lesson(*arguments):
    return CliRunner().invoke(app, ["lesson", *map(str, arguments)], catch_exceptions=False)


def oval(path, mode="L", paper=255, ink=0, width=4):
    image = Image.new(mode, (400, 300), paper)
    ImageDraw.Draw(image).ellipse((40, 60, 300, 260), outline=ink, width=width)
    image.save(path)
    return path


@pytest.fixture(scope="module")
def table():
    return path_following.learn(Course(tracks.clover(2), np.random.default_rng(1)))[0]


def test_the_follower_stays_on_an_unseen_track_while_moving_on(table):
    trace = Course(tracks.circuit(2), np.random.default_rng(2)).run(table, 64)
    scores = Scores.of(trace)
    assert ttest_1samp(scores.on_track, 0.9, alternative="greater").pvalue < 1e-3
    assert ttest_1samp(scores.headway, 0.06, alternative="greater").pvalue < 1e-3
    turned = np.ptp(np.unwrap(np.arctan2(trace[..., 1], trace[..., 0]), axis=0), axis=0)
    assert np.median(turned) > 1.5 * np.pi  # around the circuit, in a minute


def test_an_empty_table_does_not():
    assert (
        Scores.of(Course(tracks.circuit(2), np.random.default_rng(2)).run(np.zeros((256, 5), "f"), 16)).on_track.mean()
        < 0.2
    )


def test_a_track_is_the_same_however_it_was_saved(tmp_path):
    plain = tracks.load_track(oval(tmp_path / "plain.png"), 2)
    others = [
        oval(tmp_path / "chalk.png", paper=30, ink=220),
        oval(tmp_path / "yellow.bmp", "RGB", "white", "gold"),
        oval(tmp_path / "clear.png", "RGBA", (0, 0, 0, 0), "black"),
        oval(tmp_path / "white on clear.png", "RGBA", (0, 0, 0, 0), "white"),
    ]
    for path in others:
        assert tracks.load_track(path, 2).mission == plain.mission
    assert len(tracks.load_track(oval(tmp_path / "lossy.jpg"), 2).places) == pytest.approx(len(plain.places), rel=0.05)
    assert plain.places.mean(0) == pytest.approx((-0.15, -0.05), abs=0.01)


def test_path_following_takes_any_pictures(tmp_path):
    track, unseen = oval(tmp_path / "thin.png", width=1), oval(tmp_path / "thick.png", width=12)
    result = lesson("path-following", "--out", tmp_path / "out", "--track", track, "--test-track", unseen, "--seed", 1)
    assert result.exit_code == 0
    heading, *rows = csv.reader((tmp_path / "out/q-table.csv").read_text().splitlines())
    assert (heading[2:], len(rows), rows[17][1]) == (list(path_following.ACTIONS), 256, "xoooxooo")
    curve = np.loadtxt(tmp_path / "out/learning-curve.csv", delimiter=",", skiprows=1)
    assert curve[0, 1] < 0.2 < 0.9 < curve[-1, 1]
    assert Image.open(tmp_path / "out/animation.gif").n_frames > 100


@pytest.fixture(scope="module")
def weights():
    learned = np.zeros((64, 2, 8), np.float32)
    hebbian.run(hebbian.ROOM, learned, np.arange(64), hebbian.RATE)
    return learned


def test_collisions_fall_by_nine_tenths(weights):
    fresh, room = np.arange(1000, 1064), hebbian.ROOM.replace(seconds=300)
    before, after = (hebbian.run(room, each, fresh) for each in (0 * weights, weights))
    assert ttest_rel(after[..., EVENT].sum(0), 0.1 * before[..., EVENT].sum(0), alternative="less").pvalue < 1e-3
    assert (after[..., DOING] == hebbian.DRIVING).mean() > 0.8
    assert not (before[..., DOING] == hebbian.IN_TIME).any()


def test_each_side_learns_from_its_own_sensors(weights):
    left, right = weights.mean(0)
    assert left[:2].sum() > 2 * left[6:].sum()
    assert right[6:].sum() > 2 * right[:2].sum()
    assert weights.mean(0)[:, 3:5].max() < 0.1 * weights.mean(0).max()


def test_with_a_light_it_reaches_the_goal_around_the_obstacles(weights):
    trace = hebbian.run(hebbian.LIT_ROOM, weights, np.arange(1000, 1064))
    assert binomtest(int((hebbian.arrivals(trace) < len(trace)).sum()), 64, 0.8, "greater").pvalue < 0.01


def test_a_lesson_repeats_with_its_seed_and_keeps_edited_files(tmp_path):
    first = lesson("hebbian-avoidance", "--out", tmp_path, "--seed", 1).stdout
    learned = (tmp_path / "weights.csv").read_text()
    (tmp_path / "weights.csv").write_text("mine")
    assert lesson("hebbian-avoidance", "--out", tmp_path, "--seed", 1).stdout == first
    assert (tmp_path / "weights.csv").read_text() == learned
    assert (tmp_path / "weights-edited-1.csv").read_text() == "mine"
    assert Image.open(tmp_path / "learning-curve.png").width > 1000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["path-folowing"], "Did you mean 'path-following'"),
        (["hebbian-avoidance", "--track", "blank.png"], "belong to the lesson path-following"),
        (["path-following", "--size", "nan"], "0.5 to 10 metres"),
        (["path-following", "--track", "blank.png"], "blank.png: there is no track"),
        (["path-following", "--test-track", "absent.png"], "no such file"),
    ],
)
def test_bad_input_is_refused(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    oval(tmp_path / "blank.png", ink=255)
    with pytest.raises(InputError, match=message):
        lesson(*arguments, "--out", "out")
    assert not (tmp_path / "out").exists()
