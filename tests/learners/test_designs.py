"""The learners as design methods."""

import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from design_samples import white_spot
from scipy.stats import ttest_ind
from studio_samples import studio_client
from typer.testing import CliRunner

from democho import InputError, compare, design, load_controller, load_mission, simulate
from democho.assessment.judge import Judge
from democho.cli import app
from democho.controller import RANDOM_WALK
from democho.figures.diagram import diagram
from democho.inputs.mission_file import write_mission
from democho.methods.learners import Learner
from democho.methods.registry import METHODS, choose_settings
from democho.runs import Run
from democho.runs.designer import Designer
from democho.runs.plan import make_plan

MISSION = white_spot(seconds=15)
LEARNERS = [name for name, entry in METHODS.items() if not entry.searches]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("workspace")


@pytest.fixture(scope="module", params=["q-learning", "cacla"])
def unbroken(request, workspace):
    return design(MISSION, method=request.param, out=workspace / "runs" / request.param, seed=1, budget=2000, threads=1)


def on_black(mission, controller):
    positions = Judge(mission).fresh_runs(controller, 64).positions
    (black,) = (patch for patch in mission.patches if patch.colour == "black")
    return (np.linalg.norm(positions - black.centre, axis=2) < black.radius).sum(1)


@pytest.mark.parametrize(("method", "budget"), [("q-learning", 2000), ("cacla", 2000)])
def test_it_puts_twice_as_many_robots_on_aacs_black_patch_as_a_random_walk(method, budget):
    aac = load_mission("aac")
    learned = on_black(aac, design(aac, method=method, seed=1, budget=budget).controller)
    assert ttest_ind(learned, 2 * on_black(aac, RANDOM_WALK), equal_var=False, alternative="greater").pvalue < 1e-3


def test_q_learning_brings_half_the_swarm_home():
    homing = load_mission("homing")
    assert on_black(homing, design(homing, method="q-learning", seed=1, budget=2000).controller).mean() >= 10


def test_every_variant_learns_a_policy_of_its_own():
    found = [design(MISSION, method=method, seed=1, budget=2000) for method in LEARNERS]
    assert len({each.controller for each in found}) == len(LEARNERS) >= 5
    for each in found:
        (match,) = each.result.assessment.stages
        assert match.distance_cm < 0.9 * match.random_walk_cm
        assert each.result.episodes == 2000


def test_the_policy_that_is_kept_scores_best_by_the_final_objective(monkeypatch):
    checked, check = [], Learner._check
    monkeypatch.setattr(Learner, "_check", lambda method, *given: checked.append(given) or check(method, *given))
    designer = Designer.of(make_plan([MISSION], method="cacla", seed=2, budget=2000), threads=1)
    list(designer.search())
    ((result, _),), (gaps,) = designer.conclude(), designer.method.gaps
    scores = {}
    for policy, seeds in checked:
        episodes = designer.judge.simulator.run([policy] * len(seeds), seeds, times=gaps.times)
        scores[policy] = gaps.score(result.objective, gaps(episodes.snapshots)).mean()
    assert scores[designer.method.best] == max(scores.values()) > min(scores.values())


def test_a_given_objective_is_learned_under_and_not_refitted(unbroken):
    method, objective = unbroken.result.settings.method, unbroken.result.objective
    result = design(MISSION.replace(demonstrations=()), method=method, objective=objective, seed=1, budget=2000).result
    assert (result.objective, result.iterations, result.episodes) == (objective, (), 2000)
    (match,) = result.assessment.stages
    assert match.distance_cm < 0.9 * match.random_walk_cm


def test_the_run_folder_has_a_policy_and_no_string(unbroken):
    names = {path.name for path in unbroken.folder.iterdir()}
    assert {"policy.json", "objective.toml", "report.html", "argos"} <= names
    assert not [*unbroken.folder.rglob("controller.fsm"), *unbroken.folder.rglob("automode.xml")]
    stored = json.loads((unbroken.folder / "result.json").read_text())
    assert (stored["controller"], len(stored["iterations"])) == (None, 5)
    assert stored["verdict"]
    report = (unbroken.folder / "report.html").read_text()
    assert diagram(unbroken.controller) in report
    assert "fsm-config" not in report


def test_the_policy_is_the_same_at_any_thread_count(unbroken):
    again = design(MISSION, method=unbroken.result.settings.method, seed=1, budget=2000, threads=3)
    assert again.controller == unbroken.controller


def test_a_stopped_design_resumes_to_the_very_same_policy(unbroken, tmp_path):
    run = Run.create(tmp_path, make_plan([MISSION], method=unbroken.result.settings.method, seed=1, budget=2000))
    for calls in 9, 17:
        countdown = iter(range(calls, -1000, -1))
        list(run.design(stop=lambda countdown=countdown: next(countdown) < 0))
        assert run.result.stopped_early
    with (tmp_path / "journal.bin").open("r+b") as journal:
        journal.truncate(journal.seek(0, 2) - 100)
    list(Run.open(tmp_path).design(threads=2))
    assert run.controller == unbroken.controller
    assert run.result.iterations == unbroken.result.iterations


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_keeps_the_best_policy_so_far(tmp_path):
    (tmp_path / "spot.toml").write_text(write_mission(MISSION))
    command = [sys.executable, "-m", "democho", "design", "spot.toml", "--method", "cacla", "--budget", "2000000"]
    with subprocess.Popen([*command, "--out", "run"], cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "run" / "policy.json").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "policy.json" in process.communicate()[1]
    assert process.returncode == 130
    assert simulate(MISSION, tmp_path / "run").positions.shape == (1, 6, 2)


def test_the_commands_take_the_run_folder(unbroken, tmp_path):
    folder = str(unbroken.folder)
    for command in ["simulate", folder, "--out", f"{tmp_path}/a.gif"], ["export", folder, "--out", str(tmp_path)]:
        assert CliRunner().invoke(app, command).exit_code == 0
    assert (tmp_path / "a.gif").stat().st_size
    assert (tmp_path / "argos/controller.lua").read_text() == (unbroken.folder / "argos/controller.lua").read_text()


def test_the_studio_shows_the_run(unbroken, workspace):
    client = studio_client(workspace)
    run = f"/api/runs/{unbroken.folder.name}"
    assert diagram(unbroken.controller) in client.get(f"{run}/result").json()["html"]
    assert client.get(f"{run}/files/controller.fsm").text == f"{unbroken.controller}\n"
    assert b"policy.json" in client.get(f"{run}/files/export.zip").content


def test_a_study_takes_the_method_and_its_run(unbroken, tmp_path):
    method, folder = unbroken.result.settings.method, json.dumps(str(unbroken.folder))
    (tmp_path / "study.toml").write_text(
        f'format = 1\nrepeats = 1\nbudget = 2000\nruns = 16\nmissions = [{folder}]\nmethods = ["{method}", '
        f'{{ name = "given", controllers = {folder} }}]\n'
    )
    results = compare(tmp_path / "study.toml", tmp_path / "out", threads=1)
    assert not results.failures
    kept = [load_controller(path) for path in (tmp_path / "out/controllers").rglob("*.json")]
    assert kept == [unbroken.controller] * 2


@pytest.mark.parametrize("method", ["q-learning", "cacla"])
@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"optimizer": "race"}, "no optimiser"),
        ({"optimizer": "irace"}, "no optimiser"),
        ({"device": "cuda"}, "only on the CPU"),
        ({"front": "robustness"}, "needs the default method"),
        ({"iterations": 50, "budget": 2000}, "at least 10,000"),
    ],
)
def test_settings_that_mean_nothing_are_refused(method, given, message):
    with pytest.raises(InputError, match=message):
        choose_settings(MISSION, method=method, **given)


def test_the_main_job_does_not_import_the_learners(tmp_path):
    (tmp_path / "spot.toml").write_text(write_mission(MISSION))
    code = (
        "import sys, democho, democho.cli; democho.design('spot.toml', out='run', budget=2000);"
        "democho.simulate('run', 'run'); print(*(name for name in sys.modules if 'reinforcement' in name))"
    )
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=True).stdout.strip()
        == b""
    )
