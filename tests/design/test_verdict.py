import json

import numpy as np
import pytest
import shapely
from design_samples import EXPLORE, STOP_ON_WHITE, disc, drawn, patch, small, swarm, white_spot
from typer.testing import CliRunner

from democho import InputError, Mission, load_mission, simulate
from democho.assessment import Judge, assess_positions
from democho.assessment.tracked import assess_tracked
from democho.cli import app
from democho.inputs.mission_file import write_mission
from democho.methods.cues import advise


def assess(mission, controller):
    judge = Judge(mission)
    return judge.assess(controller, judge.fresh_runs(controller))


def test_a_controller_that_works_is_matched_and_a_random_walk_is_not():
    mission = white_spot(seconds=180)
    good, poor = assess(mission, STOP_ON_WHITE), assess(mission, EXPLORE)
    assert (good.verdict, good.reason) == ("matched", None)
    assert poor.verdict == "not matched"
    assert good.objective > 5 > 2 > poor.objective
    assert [variation.name for variation in good.variations] == ["pseudo-reality", "3 robots", "9 robots"]


def test_the_distance_is_how_far_the_robots_are_from_their_places():
    mission = load_mission("aac")
    mission = mission.replace(demonstrations=mission.demonstrations[:1])
    places = mission.demonstrations[0].positions[::-1]
    matches = [assess_positions(mission, places[None] + np.array([0, shift])) for shift in (0, 0.3, 0.6)]
    assert [match.distance_cm for match in matches] == [0, 30, 60]
    assert [match.verdict for match in matches] == ["matched", "partly matched", "not matched"]


def test_one_demonstration_predicts_how_much_redrawings_differ():
    mission = Mission()
    first, *others = (swarm(mission, disc(0.3, 0, 0.5), seed=seed) for seed in range(9))
    match = assess_positions(drawn(mission, first), np.array(others))
    assert match.redraw_cm == pytest.approx(match.distance_cm, rel=0.6)
    assert match.verdict == "matched"


def test_a_sketch_that_a_random_walk_matches_is_said_to_be_one():
    mission = small(robots=10)
    assessment = assess(drawn(mission, *simulate(mission, EXPLORE, episodes=5, seed=1).positions), EXPLORE)
    assert assessment.verdict == "matched"
    assert "A random walk matches this sketch too" in assessment.summary[-1]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, "Nothing that a robot can sense"),
        ({"patches": [patch("white", x, x, 0.2) for x in (-0.3, 0.3)]}, "same colour as another"),
        ({"seconds": 4, "start_regions": [{"shape": "circle", "centre": (-0.4, -0.4), "radius": 0.2}]}, "too far"),
        ({"seconds": 2}, "too far"),
        ({"walls": [{"centre": (0, 0), "size": (0.02, 1.2)}]}, "50% of the robots start walled off"),
        ({"patches": [patch("black", 0, 0, 0.7)]}, "only part of the black floor"),
    ],
)
def test_a_miss_comes_with_its_likely_reason(fields, reason):
    mission = small(**fields)
    assessment = assess(drawn(mission, swarm(mission, disc(0.3, 0.3, 0.17))), STOP_ON_WHITE)
    assert assessment.verdict != "matched"
    assert reason in assessment.reason
    assert assessment.needs_cues <= bool(advise(drawn(mission, swarm(mission, disc(0.3, 0.3, 0.17)))))


def test_tracked_positions_get_the_verdict_of_simulated_ones(tmp_path):
    mission = white_spot(seconds=180)
    (tmp_path / "m.toml").write_text(write_mission(mission))
    runs = Judge(mission).fresh_runs(STOP_ON_WHITE).positions
    rows = [f"{k},{x},{y}" for k, run in enumerate(runs) for x, y in run]
    (tmp_path / "tracked.csv").write_text("\n".join(["demo,x,y", *rows]))
    printed = CliRunner().invoke(app, ["assess", str(tmp_path / "m.toml"), str(tmp_path / "tracked.csv"), "--json"])
    assert json.loads(printed.stdout)["stages"] == [assess(mission, STOP_ON_WHITE).stages[0].model_dump()]


def test_lost_robots_are_said_and_surplus_positions_refused():
    mission = white_spot()
    points = mission.demonstrations[0].points
    assert "4 of the 6 robots" in assess_tracked(mission, drawn(small(), points[:4]).demonstrations).summary[-1]
    with pytest.raises(InputError, match="12 positions"):
        assess_tracked(mission, drawn(small(), points * 2).demonstrations)


@pytest.mark.parametrize("name", ["blob", "two-blobs", "ring", "letter-l"])
def test_cues_fit_a_shape_on_bare_floor_and_change_nothing_else(name):
    mission = load_mission(name)
    cued = advise(mission).mission
    painted = shapely.union_all([added.geometry for added in cued.patches])
    shape = shapely.union_all([region.geometry for region in mission.objective.regions])
    assert shape.buffer(0.1).contains(painted)
    assert shapely.contains_xy(painted, *mission.demonstrations[0].positions.T).all()
    assert not any(shapely.intersects_xy(mission.arena.geometry, *light.position) for light in cued.lights)
    assert cued.replace(patches=(), lights=()) == mission
    assert advise(cued) is None


@pytest.mark.parametrize(
    "patches",
    [
        [patch("black", x, x, 0.2) for x in (-0.3, 0.3)],
        [patch("white", 0, 0, 0.7), patch("black", -0.5, -0.5, 0.02)],
        [patch("black", 0, 0, 0.7), patch("white", -0.5, -0.5, 0.02)],
    ],
)
def test_cues_set_a_sketch_apart_from_the_patches_that_are_there(patches):
    mission = small(patches=patches, lights=[{"position": (-0.8, 0.8)}])
    cued = advise(drawn(mission, swarm(mission, disc(0.3, 0.3, 0.17)))).mission
    assert cued.patches[-1].colour != patches[0]["colour"]
    assert advise(cued) is None


def test_cues_that_cannot_work_or_cannot_be_added_are_said_to_be_so():
    both = small(patches=[patch("black", -0.3, 0.3, 0.25), patch("white", 0.3, -0.3, 0.25)])
    assert "other floor will still look like" in advise(drawn(both, swarm(both, disc(0.3, 0.3, 0.15)))).message
    full = small(patches=[patch("black", -0.3, -0.3, 0.01)] * 1000)
    assert advise(drawn(full, swarm(full, disc(0.3, 0.3, 0.17)))).changes == ()


def test_a_line_along_the_wall_is_told_as_one_and_its_cue_is_enough():
    turns = np.arange(20) * np.pi / 10
    advice = advise(drawn(Mission(), 1.17 * np.c_[np.cos(turns), np.sin(turns)]))
    assert "Only a wall" in advice.message
    assert advise(advice.mission) is None


def test_a_swarm_split_between_alternatives_is_not_matched():
    mission = load_mission("aggregation")
    left, *_, right = sorted((shown.positions for shown in mission.demonstrations), key=lambda marks: marks[0, 0])
    found = assess_tracked(mission, drawn(Mission(), np.r_[left[:10], right[:10]]).demonstrations)
    assert found.verdict == "not matched"
    assert "splits between" in found.reason


def test_a_long_sequence_is_summarised_by_its_worst_stage():
    mission = small(seconds=5)
    for time in range(1, 6):
        mission = drawn(mission, swarm(mission, disc(0.3, 0.3, 0.17)), time=time)
    assessment = assess(mission, EXPLORE)
    assert (len(assessment.stages), len(assessment.summary)) == (5, 2)


def test_a_sketch_that_robots_can_sense_needs_no_cues():
    lit, bare = Mission(lights=[{"position": (1.4, 0)}]), Mission()
    for mission in (
        *map(load_mission, ("aac", "cfa", "homing", "sac")),
        drawn(lit, swarm(lit, disc(0.95, 0, 0.35))),
        drawn(bare, swarm(bare, disc(0, 0, 1.15).exterior)),
        drawn(bare, swarm(bare, disc(0, 0, 1.15))),
    ):
        assert advise(mission) is None
