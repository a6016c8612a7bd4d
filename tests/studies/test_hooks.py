import itertools
import json
import sys

import numpy as np
import pytest
import shapely
from workbench_samples import RandomSearch, tiny_mission

from democho import InputError, design, simulate
from democho.hooks import Hooks
from democho.objective.features.published import PublishedFeatures
from democho.objective.reading import read_objective
from democho.objective.sketch import Sketch
from democho.runs import Run
from democho.runs.plan import make_plan


def leftwards(mission, positions):
    return -positions[:, 0].mean()


def places(mission):
    return {"corner": (-0.45, 0.25), "midline": shapely.LineString([(0, -0.3), (0, 0.3)])}


def test_an_own_objective_and_optimiser_decide_the_design():
    mission = tiny_mission()
    found = design(mission, method="chocolate", objective=leftwards, optimizer=RandomSearch, budget=2000, seed=1)
    assert simulate(mission, found.controller, episodes=32, seed=1).positions[..., 0].mean() < -0.3
    assert found.result.assessment.objective > 0.3
    assert found.result.settings.optimizer == "own"


def test_an_own_landmark_is_a_term_of_the_learned_objective():
    (goal,) = read_objective([Sketch(tiny_mission(), places)]).goals
    (marks,) = Sketch(tiny_mission()).stages[0].swarms
    assert goal.term("own landmark corner")
    assert goal.term("own landmark midline").most[-1] == pytest.approx(np.abs(marks[:, 0]).max(), abs=0.04)


def test_an_own_landmark_is_a_block_of_the_published_features():
    describe = PublishedFeatures(Sketch(tiny_mission(), places))
    names = [block.landmark for block in describe.blocks]
    swarms = np.array([[(-0.45, 0.25)] * 4, [(0, -0.2)] * 4], np.float32)
    blocks = describe(swarms[:, None]).reshape(2, len(names), 4).mean(2)
    corner, midline = (blocks[:, names.index(f"own landmark {name}")] for name in ("corner", "midline"))
    assert (corner[0], midline[1]) == (1, 1)
    assert max(corner[1], midline[0]) < 0.4


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"method": "chocolate", "objective": lambda mission, positions: float("nan")}, "finite number"),
        ({"method": "chocolate", "objective": lambda mission, positions: positions}, "finite number"),
        ({"landmarks": lambda mission: [(0, 0)]}, "places by name"),
        ({"landmarks": lambda mission: {"door": "there"}}, "'door' has to be"),
        ({"method": "chocolate", "landmarks": places}, "takes no landmarks"),
        ({"landmarks": "lab:places"}, "`landmarks` takes a function"),
        ({"optimizer": "own"}, "from Python or from a study file"),
    ],
)
def test_a_hook_that_cannot_work_is_named(given, message):
    with pytest.raises(InputError, match=message):
        design(tiny_mission(), budget=2000, **given)


def test_a_run_resumes_only_when_it_is_handed_its_hooks_again(tmp_path):
    mission, hooks = tiny_mission(), Hooks(objective=leftwards)
    plan = make_plan([mission], hooks, method="chocolate", budget=2000, seed=1)
    folder = Run.create(tmp_path / "run", plan, hooks).folder
    with pytest.raises(InputError, match=r"leftwards.*never imports"):
        list(Run.open(folder).design())
    list(Run.open(folder, hooks).design())
    assert Run.open(folder).result.assessment.objective > 0.3


def test_what_other_code_has_measured_is_not_replayed(tmp_path, caplog):
    def towards(side):
        return Hooks(objective=lambda mission, positions: side * positions[:, 0].mean())

    def resumed(name, side, stop=bool):
        plan = make_plan([tiny_mission()], towards(1), method="chocolate", budget=2000, seed=1)
        run, asked = Run.create(tmp_path / name, plan, towards(1)), itertools.count()
        list(run.design(stop=lambda: next(asked) > 3))
        assert run.result.stopped_early
        list(Run.open(run.folder, towards(side)).design(stop=stop))
        return run.controller

    resumed("same", 1, stop=lambda: True)
    assert not caplog.text
    unbroken = design(tiny_mission(), method="chocolate", objective=towards(-1).objective, budget=2000, seed=1)
    assert resumed("changed", -1) == unbroken.controller
    assert "starts again" in caplog.text


@pytest.mark.parametrize("key", ["hooks", "optimizer", "method"])
def test_nothing_that_a_run_folder_names_is_imported(key, tmp_path, monkeypatch):
    (tmp_path / "stranger.py").write_text("def go(*args): pass\n")
    monkeypatch.syspath_prepend(tmp_path)
    folder = Run.create(tmp_path / "run", make_plan([tiny_mission()])).folder
    plan = json.loads((folder / "run.json").read_text())
    plan["settings"][key] = "stranger:go"
    (folder / "run.json").write_text(json.dumps(plan))
    with pytest.raises(InputError, match="stranger:go"):
        list(Run.open(folder).design())
    assert "stranger" not in sys.modules
