"""What an objective reads in a sketch, what it scores, and how it travels."""

import json

import numpy as np
import pytest
import shapely
from design_samples import disc, drawn, patch, small, swarm, white_spot
from typer.testing import CliRunner

from democho import Demonstration, InputError, Mission, design, load_mission, load_objective, score
from democho.cli import app
from democho.inputs.mission_file import write_mission
from democho.methods import democho as method
from democho.methods.evaluator import Evaluator
from democho.objective.file import write_objective
from democho.objective.landmarks import Landmarks
from democho.objective.reading import read_objective
from democho.objective.scoring import Gaps
from democho.objective.sketch import Sketch
from democho.objective.wording import sentences
from democho.runs import Run

TWO_DISCS = Mission(
    patches=[patch("black", -0.6, 0, 0.3), patch("white", 0.6, 0, 0.3)], lights=[{"position": (-1.4, 0)}]
)
BLACK, WHITE = disc(-0.6, 0, 0.26), disc(0.6, 0, 0.26)


def read(*missions):
    return read_objective([Sketch(mission) for mission in missions])


def named(objective):
    return [{term.landmark for term in goal.terms} for goal in objective.goals]


def groups(mission, *parts, seed=0):
    return np.concatenate([swarm(mission.replace(robots=count), region, seed=seed) for region, count in parts])


def clusters(mission, *centres):
    return [swarm(mission, disc(x, y, 0.24), seed=seed) for seed, (x, y) in enumerate(centres)]


@pytest.fixture(scope="module")
def designed(tmp_path_factory):
    return design(white_spot(seconds=30), out=tmp_path_factory.mktemp("designed"), seed=1, budget=2000)


def test_marks_that_fill_a_patch_mean_the_patch_and_not_the_lamp_behind_it():
    spilling = swarm(TWO_DISCS, disc(-0.55, 0, 0.3))
    objective = read(drawn(TWO_DISCS, spilling))
    assert sentences(objective) == ["At the end: all on black."]
    roomy = TWO_DISCS.replace(robots=8)
    assert sentences(read(drawn(roomy, swarm(roomy, BLACK)))) == ["At the end: all on black; evenly spread."]


def test_a_landmark_of_ones_own_explains_a_sketch():
    mission = drawn(Mission(), swarm(Mission(), disc(0.5, 0.3, 0.25)))
    assert named(read_objective([Sketch(mission, lambda _: {"door": [(0.5, 0.3)]})])) == [
        {"own landmark door", "even spread"}
    ]


def test_shares_are_read_said_and_scored():
    mission = drawn(TWO_DISCS, groups(TWO_DISCS, (BLACK, 15), (WHITE, 5)))
    objective = read(mission)
    assert sentences(objective) == ["At the end: about three quarters on black, the rest on white; evenly spread."]
    again, halves, one = (groups(TWO_DISCS, (BLACK, n), (WHITE, 20 - n), seed=1) for n in (15, 10, 19))
    scores = score(objective, mission, [again, one, halves])
    assert scores[0] > -0.03
    assert scores[0] > scores[1] + 0.2 > scores[2] + 0.2


@pytest.mark.parametrize(
    ("mission", "region", "landmark"),
    [
        (Mission(lights=[{"position": (0, 0.1)}]), disc(0, 0.1, 0.6).exterior, "light"),
        (small(robots=16), shapely.box(-0.54, -0.54, 0.54, 0.54).exterior, "walls"),
        (Mission(), disc(0.5, 0.4, 0.25), "drawn place"),
        (Mission(lights=[{"position": (0, 0)}]), disc(0, 0, 0.6).exterior - disc(0.6, 0, 0.36), "drawn place"),
        (Mission(), disc(0, 0, 0.68).exterior.difference(disc(0.68, 0, 0.45)).buffer(0.05), "drawn place"),
        (Mission(), shapely.box(-0.7, -0.3, 0.7, 0.3).exterior, "drawn place"),
    ],
)
def test_coordinates_are_used_only_where_nothing_else_explains_the_sketch(mission, region, landmark):
    assert named(read(drawn(mission, swarm(mission, region)))) == [{landmark, "even spread"}]


def test_the_light_tells_two_patches_of_one_colour_apart():
    twins = TWO_DISCS.replace(patches=[patch("black", x, 0, 0.3) for x in (-0.6, 0.6)])
    assert named(read(drawn(twins, swarm(twins, BLACK)))) == [{"black floor", "light", "even spread"}]


def test_what_varies_between_demonstrations_does_not_matter():
    *shown, elsewhere = clusters(Mission(), (-0.5, 0.5), (0.6, 0.2), (0, -0.6), (0.1, 0.1), (-0.7, -0.4))
    mission = drawn(Mission(), *shown)
    objective = read(mission)
    assert named(objective) == [{"own centre", "nearest robot"}]
    gathered, scattered = score(objective, mission, [elsewhere, swarm(mission, disc(0, 0, 1))])
    assert gathered > -0.03
    assert scattered < -0.5


def test_two_groups_anywhere_are_neither_one_group_nor_four():
    def apart(*centres):
        return groups(
            Mission(), *((disc(x, y, 0.055 * (20 / len(centres)) ** 0.5), 20 // len(centres)) for x, y in centres)
        )

    mission = Mission(demonstrations=[Demonstration(points=apart((-0.6, 0), (0.6, 0)).tolist(), anywhere=True)])
    tried = [apart((0.3, 0.8), (0.1, -0.8)), apart((0, 0)), apart((-0.7, 0), (0.7, 0), (0, 0.7), (0, -0.7))]
    two, one, four = score(read(mission), mission, tried)
    assert two > -0.05
    assert max(one, four) < -0.15


def test_alternatives_are_not_averaged_into_a_split_swarm():
    either = drawn(TWO_DISCS, swarm(TWO_DISCS, BLACK), swarm(TWO_DISCS, WHITE))
    tried = [swarm(either, BLACK, seed=2), swarm(either, WHITE, seed=2), swarm(either, BLACK, WHITE)]
    black, white, split = score(read(either), either, tried)
    assert min(black, white) > -0.03
    assert split < -0.4


def test_just_behind_a_wall_is_far():
    mission = small(robots=4, walls=[{"centre": (0, 0.1), "size": (0.02, 1)}])
    target, behind, same_side = (swarm(mission, disc(x, 0.4, 0.08)) for x in (0.15, -0.15, 0.45))
    walled_off, open_way = score(read(drawn(mission, target)), mission, [behind, same_side])
    assert walled_off < open_way - 0.2


def test_arriving_and_staying_beats_passing_through_at_the_last_tick():
    on, off = swarm(TWO_DISCS, BLACK), swarm(TWO_DISCS, WHITE)
    objective = read(mission := drawn(TWO_DISCS, on))
    gaps = Gaps(objective, Landmarks(Sketch(mission)))
    moments = len(gaps.times)
    stayed, passed = gaps.score(objective, gaps(np.array([[on] * moments, [off] * (moments - 1) + [on]])))
    assert stayed > -0.01
    assert passed < -0.5


def test_each_step_of_a_sequence_has_a_goal():
    first, last = swarm(TWO_DISCS, BLACK), swarm(TWO_DISCS, WHITE)
    objective = read(mission := drawn(drawn(TWO_DISCS, last), first, time=20))
    assert [goal.time for goal in objective.goals] == [20, None]
    assert score(objective, mission, [first, last], time=20).argmax() == 0
    assert score(objective, mission, [first, last]).argmax() == 1


def test_a_demonstration_to_avoid_raises_the_weight_of_what_sets_it_apart():
    mission = small(robots=8, seconds=20, patches=[patch("white", 0, 0, 0.45)])
    wanted, huddled = swarm(mission, disc(0, 0, 0.42)), swarm(mission, disc(0.2, 0, 0.12))
    plain = drawn(mission, wanted)
    taught = plain.replace(demonstrations=[*plain.demonstrations, Demonstration(points=huddled.tolist(), avoid=True)])
    before, after = (design(each, seed=1, budget=2000).result.objective for each in (plain, taught))
    assert score(after, mission, huddled) < score(before, mission, huddled) - 0.01


def test_the_last_search_the_winner_and_the_simplifying_all_maximise_the_saved_objective(monkeypatch, tmp_path):
    mission, told, simplifying = white_spot(seconds=20), [], []
    measure, simplify = Evaluator.measure, method.simplify
    monkeypatch.setattr(Evaluator, "measure", lambda *given: told.append([given[1], measure(*given)]) or told[-1][1])
    make = method.Democho.optimiser

    def overheard(self, *given):
        optimiser, tell = (made := make(self, *given)), made.tell
        optimiser.tell = lambda scores: told[-1].append(scores) or tell(scores)
        return optimiser

    def spied(controller, budget, evaluate, depth):
        simplifying.extend([controller, len(told), evaluate([controller], 8), told[-1][1]])
        return simplify(controller, budget, evaluate, depth)

    monkeypatch.setattr(method.Democho, "optimiser", overheard)
    monkeypatch.setattr(method, "simplify", spied)
    design(mission, out=tmp_path, seed=1, budget=3000, iterations=1)
    saved = load_objective(tmp_path)
    gaps = Gaps(saved, Landmarks(Sketch(mission)))
    searched = [batch for batch in told if len(batch) == 3]
    assert all(np.array_equal(scores, gaps.score(saved, rows)) for _, rows, scores in searched[-5:])
    assert not np.array_equal(searched[0][2], gaps.score(saved, searched[0][1])), "it is refitted on the way"
    winner, calls, scores, rows = simplifying
    assert np.array_equal(scores, gaps.score(saved, rows))
    runs = {trial.controller: [] for trial in told[calls - 1][0]}
    for trials, rows, *_ in told[1:calls]:
        for trial, value in zip(trials, gaps.score(saved, rows), strict=True):
            runs.get(trial.controller, []).append(value)
    assert np.mean(runs[winner]) == pytest.approx(max(map(np.mean, runs.values())), abs=0.01)


def test_the_learned_weights_are_on_the_drawn_patch(designed):
    (goal,) = designed.result.objective.goals
    assert goal.term("white floor").under > 0.3
    assert sum(sum(term.weights) for term in goal.terms) == pytest.approx(1, abs=1e-3)
    assert load_objective(designed.folder) == designed.result.objective


def test_an_objective_transfers_to_an_arena_with_nothing_drawn(designed, tmp_path):
    other = small(robots=9, patches=[patch("white", -0.25, -0.2, 0.3), patch("black", 0.3, 0.3, 0.2)])
    (tmp_path / "other.toml").write_text(write_mission(other))
    command = ["design", str(tmp_path / "other.toml"), "--objective", str(designed.folder), "--budget", "2000"]
    printed = CliRunner().invoke(app, [*command, "--seed", "1", "--out", str(tmp_path / "run")]).stdout
    assert "Verdict: matched" in printed
    assert "Nothing was drawn here" in printed
    assert Run.open(tmp_path / "run").result.objective == designed.result.objective
    (implied,) = load_mission(tmp_path / "run").demonstrations
    assert shapely.hausdorff_distance(implied.areas[0].geometry, disc(-0.25, -0.2, 0.3)) < 0.02


@pytest.mark.parametrize(
    ("drawing", "other", "message"),
    [
        (white_spot(), small(), "white floor, and the arena has none"),
        (
            drawn(lit := Mission(lights=[{"position": (0, 0.1)}]), swarm(lit, disc(0, 0.1, 0.6).exterior)),
            Mission(),
            "by a light",
        ),
        (drawn(Mission(), swarm(Mission(), disc(0.85, 0.3, 0.2))), small(), "outside this arena"),
        (drawn(Mission(), swarm(Mission(), disc(0, 0, 1)), time=100), small(), "the mission ends at 60 s"),
    ],
)
def test_what_an_arena_lacks_is_named(drawing, other, message):
    with pytest.raises(InputError, match=message):
        design(other, objective=read(drawing), budget=2000)


def test_a_free_shape_grows_with_the_swarm():
    shown = Demonstration(points=clusters(Mission(), (0.5, 0))[0].tolist(), anywhere=True)
    objective, larger = read(Mission(demonstrations=[shown])), Mission(robots=80)
    as_dense, wider = score(objective, larger, [swarm(larger, disc(-0.3, 0, radius)) for radius in (0.48, 0.7)])
    assert as_dense > -0.1
    assert wider < -0.3


def test_an_edited_file_is_what_the_design_follows(tmp_path):
    mission = small(patches=[patch("white", 0.3, 0.3, 0.25), patch("black", -0.3, -0.3, 0.25)], seconds=30)
    text = write_objective(read(drawn(mission, swarm(mission, disc(0.3, 0.3, 0.22)))))
    (tmp_path / "edited.toml").write_text(text.replace("white floor", "black floor").replace("[1.0]", "1"))
    found = design(mission, objective=tmp_path / "edited.toml", seed=1, budget=2000)
    assert "on black floor" in " ".join(found.result.description).lower()
    assert found.result.verdict != "not matched"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("white floor", "whte floor", "no landmark 'whte floor'. Choose from: black floor, white floor"),
        ("least = [1.0]", "least = [75]", "above its `most`"),
        ("most = [1.0]\n", "most = [75]\n", "share from 0 to 1"),
        ("emphasis = 1.0", "emphasis = 0", "switched off"),
        ("under = ", "under = -", "greater than or equal to 0"),
        ("format = 1", "format = 9", "Upgrade democho"),
    ],
)
def test_a_bad_edit_is_named(designed, tmp_path, old, new, message):
    (tmp_path / "bad.toml").write_text((designed.folder / "objective.toml").read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_objective(tmp_path / "bad.toml")


def test_one_controller_serves_several_arenas_and_each_gets_a_report(tmp_path):
    undrawn = small(seconds=40, patches=[patch("white", -0.3, 0, 0.26)], lights=[{"position": (0.8, 0)}])
    found = design([undrawn, white_spot(seconds=40)], out=tmp_path, seed=1, budget=4000)
    (other,) = found.result.others
    assert (found.result.implied_sketch, other.implied_sketch) == (True, False)
    assert found.result.verdict == max(found.result.assessment.verdict, other.assessment.verdict) != "not matched"
    assert found.result.episodes <= 4000
    assert (tmp_path / other.folder / "controller.fsm").read_text() == f"{found.controller}\n"
    assert f"{other.folder}/report.html" in (tmp_path / "report.html").read_text()


def test_missions_that_ask_for_different_things_keep_goals_of_their_own():
    black, white = (drawn(TWO_DISCS.replace(name=n), swarm(TWO_DISCS, r)) for n, r in (("b", BLACK), ("w", WHITE)))
    objective, marks = read(black, white), white.demonstrations[0].positions
    assert score(objective, white, marks) > -0.01
    assert score(objective, black, marks) < -0.5
    assert len(read(black, black.replace(name="again")).goals) == 1


def test_assess_scores_positions_and_controllers_by_a_runs_objective(designed, tmp_path):
    def scored(*subject):
        return json.loads(CliRunner().invoke(app, ["assess", *map(str, subject), "--json"]).stdout)["learned_score"]

    mission = load_mission(designed.folder)
    for name, x in ("on", 0.2), ("off", -0.3):
        np.savetxt(tmp_path / f"{name}.csv", swarm(mission, disc(x, x, 0.2)), delimiter=",", header="x,y", comments="")
    assert scored(designed.folder, tmp_path / "on.csv") > -0.05
    assert scored(designed.folder, tmp_path / "off.csv") < -0.6
    (tmp_path / "blank.toml").write_text(write_mission(mission.replace(demonstrations=())))
    given = [tmp_path / "blank.toml", "--objective", designed.folder]
    assert scored(*given, designed.folder) > scored(*given, "--nstates 1 --s0 1") + 0.2


def test_a_term_can_be_switched_off_or_made_to_count_more():
    mission = white_spot(seconds=10)
    (goal,) = design(mission, emphasis={"even spread": 0, "white floor": 3}, seed=1, budget=2000).result.objective.goals
    assert [sum(term.weights) for term in goal.terms] == pytest.approx([3, 0], abs=1e-3)
    for emphasis, message in (
        ({"even spred": 0}, "Did you mean"),
        ({"even spread": 0, "white floor": 0}, "switched off"),
    ):
        with pytest.raises(InputError, match=message):
            design(mission, emphasis=emphasis)
