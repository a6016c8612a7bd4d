import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from design_samples import EXPLORE, STOP_ON_WHITE, disc, drawn, patch, small, swarm, white_spot
from typer.testing import CliRunner

from democho import Controller, InputError, Mission, load_mission
from democho.assessment import Judge
from democho.assessment.tracked import TrackedJudge
from democho.cli import app
from democho.inputs.mission_file import write_mission
from democho.inputs.tracks import TrackedRun
from democho.methods.cues import lack_of
from democho.mission.filling import fill_region
from democho.objective.sketch import Sketch
from democho.runs import assessing

FAULTS = Path(__file__).with_name("faults")


def assess(mission, controller):
    judge = Judge(mission)
    return judge.assess(controller, judge.fresh_runs(controller))


def tracked(mission, *runs):
    end = np.array([mission.seconds])
    swarms = [TrackedRun("run", tuple(map(str, range(len(run)))), end, np.array([run], float)) for run in runs]
    return TrackedJudge(Judge(mission), swarms).assess()


def match_of(mission, positions):
    judge = Judge(mission)
    return judge.match(judge.stage_at(None), positions)


def verdict(mission, run):
    return match_of(mission, np.array([run])).verdict


def circle(count, radius, x=0, y=0):
    turns = np.arange(count) * 2 * np.pi / count
    return np.c_[x + radius * np.cos(turns), y + radius * np.sin(turns)]


def groups(*each):
    """Each is x, y and a number of robots."""
    return np.concatenate([fill_region(Mission(), disc(x, y, 0.055 * n**0.5), n) for x, y, n in each])


def split():
    return load_mission(FAULTS / "split.toml")


def test_a_controller_that_works_is_matched_and_a_random_walk_is_not():
    mission = white_spot(seconds=180)
    good, poor = assess(mission, STOP_ON_WHITE), assess(mission, EXPLORE)
    assert (good.verdict, good.reason) == ("matched", None)
    assert poor.verdict == "not matched"
    assert good.objective > 5 > 2 > poor.objective
    assert [variation.name for variation in good.variations] == ["pseudo-reality", "measured", "3 robots", "9 robots"]
    assert [variation.match.robots for variation in good.variations] == [6, 6, 3, 9]


def test_the_distance_is_how_far_the_robots_are_from_their_places():
    mission = load_mission("aac")
    mission = mission.replace(demonstrations=mission.demonstrations[:1])
    places = mission.demonstrations[0].positions[::-1]
    matches = [match_of(mission, places[None] + np.array([0, shift])) for shift in (0, 0.3, 0.6)]
    assert [match.distance_cm for match in matches] == [0, 30, 60]
    assert [match.verdict for match in matches] == ["matched", "partly matched", "not matched"]


def test_one_demonstration_predicts_how_much_redrawings_differ():
    mission = Mission()
    first, *others = (swarm(mission, disc(0.3, 0, 0.5), seed=seed) for seed in range(9))
    match = match_of(drawn(mission, first), np.array(others))
    assert match.redraw_cm == pytest.approx(match.distance_cm, rel=0.6)
    assert match.verdict == "matched"


def test_a_sketch_that_chance_satisfies_is_said_to_be_one():
    mission = small(robots=10)
    assessment = assess(drawn(mission, swarm(mission, mission.arena.geometry)), EXPLORE)
    assert assessment.verdict == "matched"
    assert "asks little of a controller" in assessment.summary[-1]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, "Nothing that a robot can sense"),
        ({"patches": [patch("white", x, x, 0.2) for x in (-0.3, 0.3)]}, "same colour as another"),
        ({"seconds": 3, "start_regions": [{"shape": "circle", "centre": (-0.4, -0.4), "radius": 0.2}]}, "too far"),
        ({"walls": [{"centre": (0, 0), "size": (0.02, 1.2)}]}, "walled off"),
        ({"patches": [patch("black", 0, 0, 0.7)]}, "only part of the black floor"),
    ],
)
def test_a_miss_comes_with_its_reason(fields, reason):
    mission = small(**fields)
    assessment = assess(drawn(mission, swarm(mission, disc(0.3, 0.3, 0.17))), STOP_ON_WHITE)
    assert assessment.verdict != "matched"
    assert reason in assessment.reason
    assert assessment.needs_cues <= bool(lack_of(drawn(mission, swarm(mission, disc(0.3, 0.3, 0.17)))))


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
    assert "4 of the 6 robots" in tracked(mission, points[:4]).summary[-1]
    assert tracked(mission, points[:4]).verdict != "matched"
    with pytest.raises(InputError, match="12 positions"):
        tracked(mission, points * 2)


def test_a_swarm_split_between_alternatives_is_not_matched():
    mission = load_mission("aggregation")
    left, *_, right = sorted((shown.positions for shown in mission.demonstrations), key=lambda marks: marks[0, 0])
    found = tracked(mission, np.r_[left[:10], right[:10]])
    assert (tracked(mission, left).verdict, tracked(mission, right).verdict) == ("matched", "matched")
    assert found.verdict != "matched"
    assert "the swarm splits" in found.reason


def test_a_long_sequence_is_summarised_by_its_worst_stage():
    mission = small(seconds=5)
    for time in range(1, 6):
        mission = drawn(mission, swarm(mission, disc(0.3, 0.3, 0.17)), time=time)
    assessment = assess(mission, EXPLORE)
    assert (len(assessment.stages), len(assessment.summary)) == (5, 2)


def test_a_sketch_that_robots_can_sense_needs_no_cues():
    lit, bare = Mission(lights=[{"position": (1.4, 0)}]), Mission()
    for mission in (
        *map(load_mission, ("aac", "cfa", "homing", "sac", "aggregation")),
        drawn(lit, swarm(lit, disc(0.95, 0, 0.35))),
        drawn(bare, groups((-0.6, 0, 20)), groups((0.5, 0.3, 20))),
        drawn(bare, swarm(bare, disc(0, 0, 1.15))),
    ):
        assert lack_of(mission) is None


@pytest.mark.parametrize(
    ("mission", "rows", "reason"),
    [
        (split(), groups((-0.6, 0, 10), (0.6, 0, 10)), "not shared out as drawn"),
        (load_mission("aac"), groups((0, 0.6, 20)), "are on white floor"),
        (load_mission("aac"), np.r_[groups((0, -0.6, 13)), circle(7, 0.2, 0.8, 0)], "do not show why"),
        (load_mission("two-stops"), groups((0, -0.75, 20)), "drawn for 20 s"),
    ],
)
def test_a_near_thing_is_not_matched_and_the_reason_is_what_the_run_shows(mission, rows, reason):
    found = tracked(mission, rows)
    assert found.verdict != "matched"
    assert reason in found.reason


@pytest.mark.parametrize(
    ("mission", "file", "reason"),
    [
        ("aac", "round-the-patch.csv", "just outside it"),
        ("aac", "one-robot-seen.csv", ""),
        (FAULTS / "split.toml", "group-missing.csv", "the part on white around (0.6, 0) is empty"),
    ],
)
def test_tables_that_only_resemble_the_sketch_are_not_matched(mission, file, reason):
    found = assessing.assess(mission, FAULTS / file)
    assert found.verdict != "matched"
    assert reason in found.reason


@pytest.mark.parametrize("width", [0.75, 1, 1.25])
def test_a_gathering_anywhere_may_be_tighter_or_a_little_wider(width):
    mission = load_mission(FAULTS / "anywhere.toml")
    marks = mission.demonstrations[0].positions
    assert verdict(mission, (marks - marks.mean(0)) * width + (0.6, -0.5)) == "matched"
    assert verdict(mission, (marks - marks.mean(0)) * (width + 1.25)) != "matched"


def test_robots_that_never_moved_are_said_to(tmp_path):
    start = np.r_[circle(15, 0.5), circle(5, 1)]
    frames = {0: start, 120: np.r_[groups((0, -0.6, 15)), start[15:]]}
    rows = [f"{time},{k},{x},{y}" for time, frame in frames.items() for k, (x, y) in enumerate(frame)]
    (tmp_path / "track.csv").write_text("\n".join(["time,id,x,y", *rows]))
    assert "never moved" in assessing.assess("aac", tmp_path / "track.csv").reason
    assert "never moved" in assess(white_spot(), Controller.parse("--nstates 1 --s0 1")).reason


def test_shares_may_scatter_as_those_of_robots_that_choose_at_random():
    assert {verdict(split(), groups((-0.6, 0, 20 - n), (0.6, 0, n))) for n in (3, 5, 8)} == {"matched"}


def test_noise_does_not_move_the_pass_mark():
    mission, run = load_mission("aac"), np.r_[groups((0, -0.6, 15)), circle(5, 0.2, 0.8, 0)]
    assert tracked(mission, run) == tracked(mission.replace(noise={"wheels": 0.9}), run)


def test_a_ring_of_marks_is_a_line_and_a_filled_cluster_an_area():
    ring, filled = circle(20, 0.5), swarm(Mission(), disc(0, 0, 0.5))
    assert verdict(drawn(Mission(), ring), circle(20, 0.52)[::-1]) == "matched"
    assert verdict(drawn(Mission(), filled), swarm(Mission(), disc(0, 0, 0.5), seed=1)) == "matched"
    assert "matched" not in (verdict(drawn(Mission(), ring), filled), verdict(drawn(Mission(), filled), ring))
    assert len(Sketch(drawn(Mission(), ring, filled)).stages[0].alternatives) == 2


def test_a_cross_needs_all_its_arms():
    arms = [shapely.LineString([(0, 0), end]) for end in circle(4, 0.8)]
    mission = Mission(robots=24, demonstrations=[{"strokes": [{"points": list(arm.coords)} for arm in arms]}])
    assert verdict(mission, swarm(mission, shapely.union_all(arms), seed=1)) == "matched"
    assert "-0.4) has few or none" in tracked(mission, swarm(mission, shapely.union_all(arms[:3]))).reason
    assert verdict(mission, groups((0, 0, 24))) != "matched"


def test_scatter_over_a_wide_drawing_has_no_lead_over_chance():
    mission = Mission(demonstrations=[{"strokes": [{"points": circle(40, 0.8).tolist(), "width": 0.4}]}])
    runs = [swarm(mission, mission.arena.geometry, seed=seed) for seed in range(8)]
    assert tracked(mission, *runs).verdict == "not matched"


def test_two_groups_at_different_places_mean_two_groups_anywhere():
    mission = drawn(Mission(), groups((-0.6, 0, 10), (0.6, 0, 10)), groups((0, 0.7, 10), (0.2, -0.5, 10)))
    elsewhere = groups((-0.5, -0.6, 9), (0.4, -0.5, 11))
    assert verdict(mission, elsewhere) == "matched"
    assert verdict(mission, groups((0.2, 0.2, 20))) != "matched"
    apart, together = Sketch(mission).stages[0].distance(np.array([elsewhere, groups((0.2, 0.2, 20))]))
    assert apart < together


def test_a_free_line_may_be_turned_and_a_free_group_keeps_its_colour():
    line = np.c_[np.linspace(-0.9, 0.9, 20), np.zeros(20)]
    free = Mission(demonstrations=[{"points": line.tolist(), "anywhere": True}])
    assert verdict(free, line @ [[0.6, 0.8], [-0.8, 0.6]] + (0.2, -0.1)) == "matched"
    assert verdict(free, groups((0, 0, 20))) != "matched"
    assert verdict(load_mission("aggregation"), groups((0, 0.7, 20))) == "not matched"


def test_all_on_black_or_all_on_white_are_two_alternatives():
    mission = drawn(split().replace(demonstrations=()), groups((-0.6, 0, 20)), groups((0.6, 0, 20)))
    assert [each.free for each in Sketch(mission).stages[0].alternatives] == [False, False]


def test_what_is_to_be_avoided_never_passes_and_cannot_stand_alone():
    here, there = groups((-0.6, 0, 20)), groups((0.5, 0.3, 20))
    unwanted = {"points": there.tolist(), "avoid": True}
    mission = Mission(demonstrations=[{"points": here.tolist(), "anywhere": True}, unwanted])
    assert verdict(mission, groups((0, -0.7, 20))) == "matched"
    assert "to avoid" in tracked(mission, there).reason
    with pytest.raises(InputError, match="what to avoid"):
        Sketch(Mission(demonstrations=[unwanted]))


def test_a_controller_is_assessed_with_a_report_that_replaces_nothing_unasked(tmp_path):
    mission, report = white_spot(seconds=180), tmp_path / "report.html"
    (tmp_path / "m.toml").write_text(write_mission(mission))
    (tmp_path / "edited.txt").write_text(str(STOP_ON_WHITE))
    command = ["assess", str(tmp_path / "m.toml"), str(tmp_path / "edited.txt"), "--json", "--out", str(report)]
    report.write_text("mine")
    assert isinstance(CliRunner().invoke(app, command).exception, InputError)
    assert report.read_text() == "mine"
    assert json.loads(CliRunner().invoke(app, [*command, "--force"]).stdout)["verdict"] == "matched"
    assert "Under other conditions" in report.read_text()
    assert "How the search went" not in report.read_text()
