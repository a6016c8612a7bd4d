import csv
from itertools import permutations

import pytest
from workbench_samples import tiny_mission

from democho import Demonstration, InputError, design, load_controller
from democho.methods.records import Front, Member
from democho.methods.registry import choose_settings
from democho.methods.simplify import size
from democho.runs.front import plot


def torn():
    """On the right, and a second later on the left: no swarm can do both."""
    mission = tiny_mission()
    (right,) = mission.demonstrations
    left = Demonstration(points=(right.positions * (-1, 1)).tolist())
    return mission.replace(demonstrations=[Demonstration(points=right.points, time=9), left])


def none_beats_another(front):
    return not any(
        all(x <= y for x, y in zip(a.values, b.values, strict=True)) for a, b in permutations(front.members, 2)
    )


def test_the_shipped_sequence_can_be_met_and_each_stage_learns_its_own_weights():
    result = design("two-stops", budget=6000, seed=1).result
    assert all(stage.distance_cm < 0.6 * stage.random_walk_cm for stage in result.assessment.stages)
    weight = {(block.landmark, block.time): sum(block.weights) for block in result.weights}
    assert min(weight["black floor", 20], weight["white floor", 150]) > 0.3
    assert not weight.keys() & {("white floor", 20), ("black floor", 150)}


def test_a_sequence_gets_a_front_over_its_stages_with_a_file_for_each_member(tmp_path):
    found = design(torn(), optimizer="pymoo", budget=4000, seed=1, out=tmp_path / "run")
    front, folder = found.result.front, found.folder / "front"
    assert found.result.episodes <= 4000
    assert front.axes == ("cm from the sketch at 9 s", "cm from the sketch at 10 s")
    assert none_beats_another(front)
    first, last = front.members[0].values, front.members[-1].values
    assert max(first[0], last[1]) < 20 < 50 < min(first[1], last[0])
    rows = list(csv.DictReader((folder / "front.csv").read_text().splitlines()))
    assert [str(load_controller(folder / row["file"])) for row in rows] == [m.controller for m in front.members]
    assert (folder / "front.pdf").read_bytes().startswith(b"%PDF")
    assert (folder / "front.png").is_file()
    assert 'class="front" src="data:image/png;base64,iVBOR' in (found.folder / "report.html").read_text("utf-8")


def test_one_stage_gets_a_front_over_match_robustness_and_size():
    found = design(tiny_mission(), optimizer="pymoo", budget=3000, seed=1)
    front = found.result.front
    assert none_beats_another(front)
    assert front.kept.controller == str(found.controller)
    assert [m.values[2] for m in front.members] == [size(found.controller.parse(m.controller)) for m in front.members]
    assert any(m.values[0] != m.values[1] for m in front.members)


def test_three_stages_are_drawn_as_profiles():
    members = tuple(Member(controller="", values=values) for values in [(1, 5, 9), (7, 2, 3)])
    front = Front(axes=tuple(f"cm at {t} s" for t in (1, 2, 3)), members=members, kept=members[0])
    assert [tuple(line.get_ydata()) for line in plot(front).axes[0].lines[:2]] == [m.values for m in members]


def test_a_front_is_optional_and_refused_where_it_means_nothing():
    assert choose_settings(tiny_mission(), optimizer="pymoo", front="none").front is None
    assert choose_settings(tiny_mission(), optimizer="pymoo", method="chocolate").front is None
    with pytest.raises(InputError, match="two times or more"):
        choose_settings(tiny_mission(), optimizer="pymoo", front="stages")
    with pytest.raises(InputError, match="--optimizer pymoo"):
        choose_settings(torn(), front="stages")
