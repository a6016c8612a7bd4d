"""Objectives that were edited or written by hand, and the verdict in an arena where nothing was drawn."""

from pathlib import Path

import numpy as np
import pytest
from design_samples import disc, drawn, patch, small, swarm, white_spot
from typer.testing import CliRunner

import democho
from democho import Demonstration, InputError, LearnedObjective, Mission
from democho.cli import app
from democho.core.validation import build
from democho.inputs.mission_file import write_mission
from democho.objective.file import write_objective
from democho.objective.reading import read_objective
from democho.objective.sketch import Sketch
from democho.objective.wording import sentences

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
CORRIDOR = Mission(robots=8, arena={"corners": [(2, 3), (2.4, 3), (2.4, 5), (2, 5)]})
ALL_BLACK = small(patches=[{"shape": "rectangle", "centre": (0, 0), "size": (2, 2), "colour": "black"}])


def term(landmark, least, most):
    return {"landmark": landmark, "least": least, "most": most}


def written(*terms):
    return build(LearnedObjective, {"robots": 8, "goals": [{"terms": terms}]})


def free(*regions):
    points = np.concatenate([swarm(small(robots=8 // len(regions)), region) for region in regions])
    return read_objective(
        [Sketch(small(robots=8, demonstrations=[Demonstration(points=points.tolist(), anywhere=True)]))]
    )


@pytest.fixture
def verdict(tmp_path):
    def of(mission, objective, positions):
        np.savetxt(tmp_path / "seen.csv", positions, delimiter=",", header="x,y", comments="")
        return democho.assess(mission, tmp_path / "seen.csv", objective=objective).verdict

    return of


def test_a_lone_robot_may_stand_anywhere_on_the_patch(verdict):
    mission, objective = Mission(robots=1, patches=[patch("black", 0.5, 0, 0.3)]), written(term("black floor", 1, 1))
    assert verdict(mission, objective, [(0.74, 0)]) == "matched"
    assert verdict(mission, objective, [(0, 0)]) == "not matched"


@pytest.mark.parametrize("along", [(-0.55, 0), (-0.3, 0.3)])
def test_robots_may_stand_anywhere_along_the_walls(verdict, along):
    side = np.array([(x, 0.55) for x in along])
    turned = np.concatenate([side, -side, side[:, ::-1] * (1, -1), side[:, ::-1] * (-1, 1)])
    assert verdict(small(robots=8), written(term("walls", 0, 0.05), term("even spread", 1, 1)), turned) == "matched"


@pytest.mark.parametrize("shape", [term("own centre", 0, 0.16), term("nearest robot", 0, 0.11)])
def test_a_gathering_written_by_hand_may_be_anywhere_on_any_floor(verdict, shape):
    mission = Mission(robots=8, patches=[patch("white", 0, 0, 0.3)])
    assert verdict(mission, written(shape), swarm(mission, disc(0.7, 0.4, 0.14))) == "matched"
    assert verdict(mission, written(shape), swarm(mission, disc(0, 0, 1))) != "matched"


def test_a_range_of_shares_is_said_and_judged_as_a_range(verdict):
    mission, objective = Mission(patches=[patch("black", 0, 0, 0.35)]), written(term("black floor", 0.2, 1))
    assert sentences(objective) == ["At the end: 20% to 100% on black."]
    assert verdict(mission, objective, swarm(mission, disc(0, 0, 0.33))) == "matched"


def test_free_groups_find_room_in_an_arena_of_another_shape(verdict):
    objective = free(disc(0.4, 0.4, 0.1), disc(-0.4, -0.4, 0.1))
    groups = np.concatenate([swarm(CORRIDOR.replace(robots=4), disc(2.2, y, 0.1)) for y in (3.3, 4.6)])
    assert verdict(CORRIDOR, objective, groups) == "matched"


def test_what_cannot_be_done_in_the_arena_is_refused(verdict):
    steps = read_objective([Sketch(drawn(white_spot(), swarm(small(), disc(-0.3, -0.3, 0.2)), time=10))])
    for mission, objective, message in (
        (CORRIDOR, free(disc(0, 0, 0.5).exterior), "shape does not fit"),
        (ALL_BLACK, written(term("black floor", 0, 0)), "off the black floor"),
        (small(), written(term("walls", 0, 30)), "Write 30 cm as 0.3"),
        (white_spot(seconds=10).replace(demonstrations=()), steps, "no time between them"),
    ):
        with pytest.raises(InputError, match=message):
            verdict(mission, objective, [(0, 0)])


@pytest.mark.parametrize(
    ("least", "most", "message"),
    [([0.4, 0.1], [0.5, 0.2], "lowest to the highest"), ([0, 5], 0.6, "has 2 and"), ("10 cm", 1, "valid number")],
)
def test_a_target_that_cannot_be_meant_is_named(least, most, message):
    with pytest.raises(InputError, match=message):
        written(term("walls", least, most))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: democho.load_mission(None), "`source` takes a Mission, a string or a path, not None"),
        (lambda: democho.simulate("aac", 3), "`controller` takes a Controller"),
        (lambda: democho.load_objective(small()), "takes a string or a path, not a Mission"),
        (lambda: democho.load_demonstrations("marks.csv", 3), "`mission` takes"),
        (lambda: democho.score(written(term("walls", 0, 0.1)), small(), "seen.csv"), "array of numbers"),
        (lambda: democho.score(written(term("walls", 0, 0.1)), small(robots=1), [(30, 20)]), "in metres"),
    ],
)
def test_python_names_an_argument_of_the_wrong_kind(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_run_folder_alone_is_assessed():
    assert "Verdict: " in CliRunner().invoke(app, ["assess", str(RELEASED / "finished")]).stdout
    assert "not a run folder" in str(CliRunner().invoke(app, ["assess", "aac"]).exception)


def test_an_older_design_with_cues_says_that_it_has_them():
    printed = CliRunner().invoke(app, ["design", "--resume", str(RELEASED / "cues")]).stdout
    assert "has added cues. Without them: not matched" in printed


def test_a_mission_given_as_an_objective_is_not_taken_for_a_newer_format(tmp_path):
    (tmp_path / "mission.toml").write_text(write_mission(small()))
    with pytest.raises(InputError, match=r"no \[\[goals"):
        democho.load_objective(tmp_path / "mission.toml")


def test_a_run_with_landmarks_of_its_own_is_assessed_without_them(tmp_path):
    (tmp_path / "mission.toml").write_text(write_mission(white_spot(seconds=5)))
    (tmp_path / "objective.toml").write_text(write_objective(written(term("own landmark door", 0, 0.1))))
    assert "Verdict: " in CliRunner().invoke(app, ["assess", str(tmp_path), "--nstates 1 --s0 1"]).stdout


def test_each_mission_is_told_of_by_itself_and_no_cues_are_claimed_needless(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "ab":
        Path(f"{name}.toml").write_text(write_mission(small(name=name, robots=4, seconds=5)))
    Path("walls.toml").write_text(write_objective(written(term("walls", 0, 0.05))))
    command = "design a.toml b.toml --objective walls.toml --suggest-cues --budget 4000 --seed 1"
    printed = CliRunner().invoke(app, command.split()).stdout
    assert "cues are made only for a drawing" in printed
    assert printed.index("In a:") < printed.index("Under other conditions") < printed.index("In b (")
