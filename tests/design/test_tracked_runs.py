import json

import numpy as np
import pytest
from design_samples import EXPLORE, STOP_ON_WHITE, small, white_spot
from picture_samples import chromium
from track_samples import circling, write_long, write_wide
from typer.testing import CliRunner

from democho import Frame, InputError, assess
from democho.assessment.tracked.starts import starting_as
from democho.cli import app
from democho.inputs.mission_file import write_mission
from democho.inputs.tracks.arrays import runs_of_arrays
from democho.objective.mission_scores import Scorer
from democho.simulation import Simulator

TIMES = np.arange(601) / 10
LEFT, RIGHT = ({"shape": "rectangle", "centre": (x, 0), "size": (0.4, 1.2)} for x in (-0.4, 0.4))


def simulated(mission, controller=EXPLORE):
    """One episode with a snapshot at every tick."""
    region = Scorer(mission).region if mission.objective else None
    return Simulator(mission).run([controller], [1], times=TIMES.tolist(), region=region)


def troubled():
    """Robot 1 stops at 20 s, and the tracker loses robot 4 at 45 s."""
    positions = circling(TIMES / 2, 6)[0]
    positions[200:, 1], positions[451:, 4] = positions[200, 1], np.nan
    return positions


@pytest.mark.parametrize("kind", ["time-in-region", "foraging", "fullest-region", "coverage"])
def test_a_tracked_run_scores_as_the_simulated_run_that_it_copies(kind):
    mission = small(objective={"kind": kind, "regions": [LEFT, RIGHT]})
    episodes = simulated(mission)
    found, score = assess(mission, episodes.snapshots, frame_rate=10), Scorer(mission)(episodes)[0]
    assert score > 0
    assert found.verdict is None
    assert found.objective == found.runs[0].figures["objective"] == pytest.approx(score, rel=0.01)


def test_an_objective_over_time_is_not_given_for_part_of_a_run():
    mission = small(objective={"kind": "time-in-region", "regions": [LEFT]})
    found = assess(mission, troubled()[:300], frame_rate=10)
    assert found.objective is None
    assert any("needs tracks from the start to the end" in sentence for sentence in found.summary)


def test_stalled_and_lost_robots_are_named_and_the_stall_is_unlike_the_simulator():
    (run,) = assess(small(), troubled(), frame_rate=10, controller=EXPLORE).runs
    assert [(robot.robot, round(robot.time)) for robot in run.stalled + run.lost] == [("1", 20), ("4", 45)]
    assert run.simulated.figures["stopped_for_good"].high < run.figures["stopped_for_good"] == 1


def test_a_few_tracked_robots_are_compared_with_as_few_simulated_ones():
    tracks = simulated(small()).snapshots
    few, every = (assess(small(), each, frame_rate=10, controller=EXPLORE) for each in (tracks[:, :, :2], tracks))
    of_few, of_every = (each.runs[0].simulated.figures["nearest_peer"].mean for each in (few, every))
    assert of_few > 1.5 * of_every


def test_a_robot_that_is_lost_for_a_while_is_named_and_scores_nothing_meanwhile():
    mission = small(robots=1, objective={"kind": "time-in-region", "regions": [LEFT]})
    positions = np.full((601, 1, 2), -0.4)
    positions[101:200] = np.nan
    found = assess(mission, positions, frame_rate=10)
    assert found.objective == pytest.approx(600 - 80, abs=2)  # a reading stands for a second to either side
    assert found.summary == ("The tracker lost some robots for a while, and found them again: 0 for 10 s.",)


def test_the_profile_is_that_of_the_simulated_side(tmp_path):
    (tmp_path / "slow.toml").write_text("format = 2\ntop_speed = 0.06\n")
    usual, slow = (
        assess(small(), troubled(), frame_rate=10, controller=EXPLORE, profile=profile).runs[0]
        for profile in (None, tmp_path / "slow.toml")
    )
    assert usual.figures == slow.figures
    assert slow.simulated.figures["mean_speed"].high < usual.simulated.figures["mean_speed"].low


def test_simulated_runs_start_where_the_tracked_one_did():
    (run,) = runs_of_arrays(troubled(), small(), frame_rate=10)
    assert simulated(starting_as(run, small())).snapshots[0, 0] == pytest.approx(troubled()[0], abs=1e-4)


def test_arrays_are_judged_as_files_are(tmp_path):
    mission = white_spot()
    track = simulated(mission, STOP_ON_WHITE).snapshots[0].astype(float).round(5)
    stages = assess(mission, write_long(tmp_path / "track.csv", TIMES, track)).stages
    for array in track[-1], track[-1].tolist(), track[-1:], [track[-1]], track[None, -1:]:
        assert assess(mission, array).stages == stages
    assert assess(mission, 100 * track, frame_rate=10, frame=Frame(scale=0.01)).stages == stages
    assert [run.robots for run in assess(mission, [track[-1], track[-1, :4]]).runs] == [6, 4]


@pytest.mark.parametrize(
    "array",
    [np.zeros(2), np.zeros((6, 3)), np.zeros((0, 2)), np.zeros((2, 5, 6, 2)), np.array(1.0), [["a", "b"]], [], [None]],
)
def test_arrays_of_other_shapes_are_refused(array):
    with pytest.raises(InputError):
        assess(white_spot(), array)


def test_a_run_folder_gives_the_controller_and_the_terminal_and_json_agree(tmp_path):
    (tmp_path / "mission.toml").write_text(write_mission(white_spot()))
    (tmp_path / "controller.fsm").write_text(EXPLORE.fsm_config)
    path = write_wide(tmp_path / "lab" / "wide.csv", troubled() * (100, -100) + (30, 20))
    command = f"assess {tmp_path} {path} --frame-rate 10 --mirror --scale 0.01 --shift -0.3 0.2".split()
    printed, found = CliRunner().invoke(app, command).stdout, CliRunner().invoke(app, [*command, "--json"]).stdout
    (run,) = (found := json.loads(found))["runs"]
    assert next(iter(found)) == "verdict"
    assert run["simulated"]["runs"] == 40
    assert run["lost"] == [{"robot": "bot4", "time": 45, "position": troubled()[450, 4].round(3).tolist()}]
    speed = f"mean speed, cm/s {100 * run['figures']['mean_speed']:.1f}"
    for words in f"Verdict: {found['verdict']}", speed, "for good: robot bot1 from 20 s", "tracker: robot bot4 from 45":
        assert words in " ".join(printed.split())


def test_the_report_plays_both_runs_together_and_keeps_names_as_text(tmp_path):
    robots = ["a", "<img src=x onerror=alert(1)>", "c", "d", "e", "f"]
    path = write_long(tmp_path / "<b>lab.csv", TIMES, troubled(), robots)
    assess(small(), path, controller=EXPLORE, out=tmp_path / "report.html")
    with chromium() as browser:
        page, errors = browser.new_page(), []
        page.on("pageerror", errors.append)
        page.goto((tmp_path / "report.html").as_uri())

        def swarms(time):
            page.locator(".side-by-side input").fill(str(time))
            return [rims.get_attribute("d") for rims in page.locator(".side-by-side .swarm > :first-child").all()]

        assert len(set(swarms(0))) == 1 < len(set(swarms(50)))
        assert page.locator(".side-by-side figure:first-child .swarm .robots").count() == 3  # moving, stopped, lost
        assert robots[1] in page.locator(".trouble").first.inner_text()
        assert page.get_by_role("heading", name="<b>lab.csv").count() == 1
        assert not errors
