import itertools
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner
from workbench_samples import tiny_mission

from democho import InputError, design, repeat
from democho.cli import app
from democho.controller import RANDOM_WALK
from democho.runs import Run
from democho.runs.api import begin, finish
from democho.runs.plan import make_plan

QUICK = {"budget": 2000, "seed": 1}
RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return design(tiny_mission(), out=tmp_path_factory.mktemp("repeating") / "run", **QUICK).folder


def contents(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def edit(path, change):
    change(document := json.loads(path.read_text()))
    path.write_text(json.dumps(document))


def test_a_run_repeats_and_its_folder_is_only_read(finished):
    before = contents(finished)
    ended = CliRunner().invoke(app, ["repeat", str(finished)])
    assert (ended.exit_code, ended.stdout.split(":")[0]) == (0, "The same")
    assert contents(finished) == before


def test_a_difference_is_named_with_its_likely_cause(finished, tmp_path):
    run = shutil.copytree(finished, tmp_path / "run")
    edit(run / "result.json", lambda result: result["assessment"]["stages"][0].update(distance_cm=99.5))
    edit(run / "run.json", lambda plan: plan["versions"].update(numpy="1.0", cpu="abacus"))
    ended = CliRunner().invoke(app, ["repeat", str(run)])
    assert ended.exit_code == 1
    assert "controller" not in ended.stdout
    for told in "assessment.stages[0].distance_cm was 99.5", "numpy 1.0", "CPU of the kind abacus":
        assert told in ended.stdout


def test_several_missions_repeat_with_a_given_objective_and_a_start(finished, tmp_path):
    missions = [tiny_mission(), tiny_mission().replace(name="bare", robots=3, demonstrations=())]
    run = design(missions, objective=finished, start=RANDOM_WALK, out=tmp_path / "run", budget=4000, seed=1).folder
    assert repeat(run).same


def test_both_designs_of_a_run_with_cues_are_compared(tmp_path):
    cued, bare = (make_plan([tiny_mission().replace(**c)], method="chocolate", **QUICK) for c in ({}, {"lights": ()}))
    run = begin(tmp_path / "run", bare, cued.model_copy(update={"cues": ("A lamp is added.",)}))
    finish(run, None, lambda _, steps: list(steps))
    edit(run.without_cues.folder / "result.json", lambda result: result.update(episodes=7))
    (difference,) = repeat(run.folder).differences
    assert difference.startswith("Without the cues: The number of episodes was 7")


def test_a_run_that_was_stopped_repeats_as_far_as_it_went(tmp_path):
    run, asked = Run.create(tmp_path / "run", make_plan([tiny_mission()], **QUICK)), itertools.count()
    with pytest.raises(InputError, match="--resume"):
        repeat(run.folder)
    list(run.design(stop=lambda: next(asked) > 2))
    assert run.result.stopped_early
    assert repeat(run.folder).same


def test_own_functions_are_handed_over_again_and_told_apart_by_their_code(tmp_path):
    def towards(side):
        return lambda mission, positions: side * positions[:, 0].mean()

    run = design(tiny_mission(), method="chocolate", objective=towards(1), out=tmp_path / "run", **QUICK).folder
    with pytest.raises(InputError, match=r"democho\.repeat"):
        repeat(run)
    assert repeat(run, objective=towards(1)).same
    changed = repeat(run, objective=towards(-1))
    assert changed.differences[0] == "The controller differs."
    assert [cause[:26] for cause in changed.causes] == ["The code of your functions"]


def test_a_run_of_an_earlier_version_is_said_to_be_one():
    found = repeat(RELEASED / "finished")
    assert not found.same
    assert found.causes[0].startswith("democho 0.1.0 made it")
