import sys

import numpy as np
import pytest

import democho
from democho import InputError, Mission, Noise
from democho.assessment.calibration import fitting, posterior
from democho.assessment.calibration.checking import Split
from democho.assessment.calibration.replicas import replicate
from democho.assessment.calibration.stalls import StallCounts
from democho.cli import main
from democho.inputs import load_mission, load_profile
from democho.inputs.tracks import TrackedRun
from democho.mission import PROFILES
from democho.mission.noise import measured

MISSION = """format = 1
name = "a \\"lab\\"\\nwheels = 1"
robots = 8
seconds = 50
noise = { light = 0.3 }
"""
WALK = "--nstates 1 --s0 0 --rwm0 8"
LAB = Noise(top_speed=0.09, wheel_bias=0.04, stall_rate=0.6)
TIMES = np.arange(501) / 10


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A folder with the mission, and three runs through a tracker that jitters and loses readings."""
    folder, random = tmp_path_factory.mktemp("lab"), np.random.default_rng(1)
    (folder / "mission.toml").write_text(MISSION)
    (folder / "controller.fsm").write_text(WALK)
    runs = democho.simulate(folder, episodes=3, seed=1, times=TIMES, profile=LAB).snapshots
    for number, run in enumerate(runs + random.normal(0, 0.001, runs.shape)):
        rows = np.column_stack([TIMES.repeat(8), np.tile(np.arange(8), len(TIMES)), run.reshape(-1, 2)])
        seen = rows[random.random(len(rows)) > 0.05]
        np.savetxt(folder / f"run-{number}.csv", seen, "%g", ",", header="time,id,x,y", comments="")
    return folder


@pytest.fixture(scope="module")
def found(lab):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fitting, "MOST_CHUNKS", 3)
        patch.setattr(posterior, "PARTICLES", 150)
        yield democho.calibrate(lab, sorted(lab.glob("run-*.csv")), out=lab / "lab.toml", seed=1, threads=1)


def test_the_hidden_faults_are_found_as_nearly_as_their_intervals_say(found):
    """One interval in twenty misses by chance, and other CPUs draw other runs, so an error may be a whole width."""
    estimates = {each.name: each for each in found.estimates}
    for name, truth in LAB.traits.items():
        low, high = estimates[name].interval
        assert estimates[name].finding == "fitted"
        assert abs(estimates[name].value - truth) < high - low < 1.5 * truth
    assert found.profile.top_speed == pytest.approx(0.09, abs=0.003)


def test_senses_that_the_controller_never_reads_keep_the_missions_values(found):
    unused = {each.name for each in found.estimates if each.finding == "not used"}
    assert unused == {"light", "ground", "message_loss", "message_range", "message_cap"}
    assert found.profile.light == 0.3
    assert "never reads the light" in str(found)


def test_the_estimates_and_the_checks_come_as_data_frames(found):
    estimates, checks = democho.table(found).set_index("setting"), democho.table(found, "checks")
    assert estimates.low.top_speed <= estimates.value.top_speed == found.profile.top_speed <= estimates.high.top_speed
    assert checks.measure.tolist() == [check.measure.label for check in found.checks]


def test_the_held_out_run_is_predicted_better(found):
    speed = found.checks[0]
    assert (found.held_out, speed.held_before, speed.holds_after) == ("run-2.csv", False, True)


def test_the_file_is_the_profile_whatever_the_mission_is_called(found, lab):
    assert load_profile(lab / "lab.toml") == found.profile
    assert "\nformat = 2\n" in found.toml


def test_the_command_gives_the_same_profile_on_other_threads(found, lab, monkeypatch, capsys):
    given = [lab / "mission.toml", WALK, *sorted(lab.glob("run-*.csv")), "--out", lab / "again.toml"]
    monkeypatch.setattr(sys, "argv", ["democho", "calibrate", *map(str, given), "--seed", "1", "--threads", "2"])
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == 0
    assert str(found) in capsys.readouterr().out
    assert (lab / "again.toml").read_text() == found.toml


def test_a_users_file_is_not_replaced(lab):
    with pytest.raises(InputError, match="exists"):
        democho.calibrate(lab, lab / "run-0.csv", out=lab / "mission.toml")
    assert (lab / "mission.toml").read_text() == MISSION


def driving(robots, speed):
    """One after another, round a circle of half a metre's radius."""
    angles = [(time, k, 2 * speed * time + k / 2) for time in TIMES for k in range(robots)]
    return "time,id,x,y\n" + "".join(f"{t},{k},{np.cos(a) / 2:.4f},{np.sin(a) / 2:.4f}\n" for t, k, a in angles)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n0.1,0.2\n0.5,0.5\n", "needs whole tracks"),
        ("time,id,x,y\n" + "".join(f"{t},{k},{k / 9},0\n" for t in TIMES for k in range(8)), "hardly move"),
        ("frame,id,x,y\n0,1,0,0\n1,1,0,0.01\n", "give --frame-rate"),
        (driving(robots=10, speed=0.1), "10 robots were tracked, and the mission has 8"),
        (driving(robots=8, speed=0.4), "reach 39 cm/s"),
    ],
    ids=["last positions", "standing", "no times", "more robots", "too fast"],
)
def test_tracks_that_cannot_be_fitted_are_refused(lab, tmp_path, text, message):
    (tmp_path / "tracks.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        democho.calibrate(lab, tmp_path / "tracks.csv")


def replica_of(times, positions, robots):
    run = TrackedRun("run", tuple(map(str, range(positions.shape[1]))), times, positions)
    return replicate(Mission(robots=robots, seconds=50), run, 300, np.random.default_rng(1), 1)


def test_a_single_run_is_fitted_on_its_first_half():
    split = Split.of([replica_of(TIMES, np.zeros((501, 1, 2)), 1)])
    assert (split.fitted[0].seconds, split.since, split.held_out[0].seconds) == (25, 25, 50)


def test_simulated_runs_are_seen_through_the_same_tracker():
    replica = replica_of(TIMES[::10], np.zeros((51, 1, 2)), 2)
    (run,) = replica.simulate(democho.Controller.parse(WALK), [Noise()], np.random.default_rng(1))
    assert np.isnan(run[:, 1]).all()
    assert run[0, 0] == pytest.approx([0, 0])
    assert run[1::2, 0] == pytest.approx((run[:-1:2, 0] + run[2::2, 0]) / 2, abs=1e-6)


def test_one_stall_counts_only_where_the_controller_never_stops():
    random = np.random.default_rng(1)
    rates = random.uniform(0, 1, 500) ** 3
    simulated = random.poisson(np.stack([10 * rates, 30 + 10 * rates], 1))
    against_none = StallCounts(rates, simulated, np.array([1, 31])).residuals(np.zeros(1))[0] ** 2
    assert against_none[0] > posterior.EVIDENCE > 1 > against_none[1]


def test_measured_keeps_a_missions_range_and_speed():
    own = load_mission("aac", profile=Noise(message_range=0.4, top_speed=0.1, light=0.9)).noise
    assert measured(own) == PROFILES["measured"].model_copy(update={"message_range": 0.4, "top_speed": 0.1})
