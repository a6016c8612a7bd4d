import errno
import json
import shutil
import signal
import subprocess
import sys
import time
from random import Random

import numpy as np
import pytest
from design_samples import EXPLORE, STOP_ON_WHITE, disc, drawn, small, swarm, white_spot
from typer.testing import CliRunner

from democho import InputError, design, load_controller, load_mission
from democho.cli import app
from democho.inputs.mission_file import write_mission
from democho.optimisers import Trial
from democho.runs import Run
from democho.runs.api import plan_design
from democho.runs.journal import Journal
from democho.runs.plan import make_plan
from democho.simulation import Simulator

MISSION = white_spot(seconds=20)
PLAN = make_plan([MISSION], seed=1, budget=2000)
posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return design(MISSION, out=tmp_path_factory.mktemp("unbroken"), seed=1, budget=2000)


def finish(folder):
    run = Run.open(folder)
    list(run.design())
    return run.result


def same(result, other):
    return result.model_dump(exclude={"seconds"}) == other.model_dump(exclude={"seconds"})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_folder_holds_all_that_is_needed_to_repeat_it(unbroken):
    folder = unbroken.folder
    for name in ("report.html", "argos/experiment.argos", "argos/controller.lua", "argos/floor.png"):
        assert (folder / name).stat().st_size
    assert (folder / "controller.fsm").read_text() == f"{unbroken.controller}\n"
    stored = json.loads((folder / "result.json").read_text())
    assert (stored["format"], stored["verdict"]) == (2, unbroken.result.assessment.verdict)
    assert design(load_mission(folder), seed=stored["settings"]["seed"], budget=2000).controller == unbroken.controller


def test_a_folder_in_use_is_left_alone(unbroken, tmp_path):
    before = contents(unbroken.folder)
    with pytest.raises(InputError, match="already holds a design"):
        Run.create(unbroken.folder, PLAN)
    assert CliRunner().invoke(app, ["design", "--resume", str(unbroken.folder)]).exit_code == 0
    assert contents(unbroken.folder) == before
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(InputError, match="not empty"):
        Run.create(tmp_path, PLAN)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_without_a_folder_each_design_gets_a_new_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [Run.create(None, make_plan([MISSION.replace(name="../My swarm")])).folder.as_posix() for _ in range(2)]
    assert folders == ["runs/my-swarm-1", "runs/my-swarm-2"]


def test_two_designs_cannot_write_one_folder(tmp_path):
    first = Run.create(tmp_path, PLAN).design()
    next(first)
    with pytest.raises(InputError, match="Another democho"):
        finish(tmp_path)
    first.close()
    assert not finish(tmp_path).stopped_early


def test_stopping_keeps_the_best_and_resuming_runs_only_the_rest(unbroken, tmp_path, monkeypatch):
    run, calls = Run.create(tmp_path, PLAN), iter(range(10**6))
    list(run.design(stop=lambda: next(calls) > 12))
    stopped = run.result
    assert stopped.stopped_early
    assert str(run.controller) == stopped.controller
    searched, simulate = [], Simulator.run
    monkeypatch.setattr(Simulator, "run", lambda self, c, s, **k: searched.extend(s) or simulate(self, c, s, **k))
    resumed = Run.open(tmp_path)
    so_far = {progress.stage: len(searched) for progress in resumed.design()}
    assert same(resumed.result, unbroken.result)
    assert so_far["Assessing"] == unbroken.result.episodes - stopped.episodes > 0


def test_a_journal_cut_or_damaged_anywhere_resumes_to_the_same_result(unbroken, tmp_path):
    steps = Run.create(tmp_path / "whole", PLAN).design()
    next(progress for progress in steps if progress.stage == "Assessing")
    steps.close()
    journal = (tmp_path / "whole" / "journal.bin").read_bytes()
    for k, cut in enumerate([0, 5, len(journal), *Random(0).sample(range(len(journal)), 13)]):
        folder = shutil.copytree(tmp_path / "whole", tmp_path / str(cut))
        (folder / "journal.bin").write_bytes(journal[:cut] + b"\xff" * 40 * (k % 2))
        assert same(finish(folder), unbroken.result)


def test_a_journal_gives_no_readings_to_another_controller(tmp_path):
    with (tmp_path / "journal.bin").open("a+b") as file:
        Journal(file, "subject").record([Trial(EXPLORE, 1)], np.ones((1, 2), np.float32))
        assert Journal(file, "subject").recall([Trial(EXPLORE, 1)]).tolist() == [[1, 1]]
        assert Journal(file, "subject").recall([Trial(STOP_ON_WHITE, 1)]) is None


def test_a_full_disk_is_named_and_loses_nothing(unbroken, tmp_path, monkeypatch):
    Run.create(tmp_path, PLAN)
    record, calls = Journal.record, iter(range(10**6))

    def filling(journal, trials, readings):
        if next(calls) == 12:
            raise OSError(errno.ENOSPC, "No space left on device")
        record(journal, trials, readings)

    monkeypatch.setattr(Journal, "record", filling)
    failure = CliRunner().invoke(app, ["design", "--resume", str(tmp_path)]).exception
    assert "No space left" in str(failure)
    assert "--resume" in str(failure)
    assert same(finish(tmp_path), unbroken.result)


def started(folder, until):
    command = [sys.executable, "-m", "democho", "design", "--resume", str(folder)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    while process.poll() is None and not any(folder.glob(until)):
        time.sleep(0.002)
    return process


@posix
def test_kill_9_at_each_step_of_a_run_loses_nothing(unbroken, tmp_path):
    for k, moment in enumerate(["mission.toml", "journal.bin", "controller.fsm", "argos", "robots", "report.html"]):
        folder = Run.create(tmp_path / str(k), PLAN).folder
        process = started(folder, moment)
        process.kill()
        process.communicate()
        assert same(finish(folder), unbroken.result)
        assert not list(folder.rglob(".partial*"))


@posix
def test_ctrl_c_leaves_a_usable_controller(tmp_path):
    Run.create(tmp_path, make_plan([MISSION], seed=1, budget=1_000_000))
    process = started(tmp_path, "controller.fsm")
    process.send_signal(signal.SIGINT)
    errors = process.communicate()[1]
    assert process.returncode == 130
    assert "--resume" in errors
    assert "Traceback" not in errors
    assert load_controller(tmp_path).states


LOSES_CTRL_C = {
    "in a finaliser": "type('Doomed', (), {'__del__': lambda _: press()})(); time.sleep(30)",
    "as another error": "\n    try: press()\n    except KeyboardInterrupt: raise ImportError from None",
}


@posix
@pytest.mark.parametrize("how", LOSES_CTRL_C)
def test_a_ctrl_c_that_a_library_loses_still_stops_the_program(how):
    program = f"""
import signal, time, democho.cli, democho.__main__
signal.signal(signal.SIGINT, signal.default_int_handler)
press = lambda: signal.raise_signal(signal.SIGINT)
def command(): {LOSES_CTRL_C[how]}
democho.cli.main = command
democho.__main__.main()
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (130, "")


@pytest.mark.parametrize(("text", "message"), [("{", "not valid JSON"), ('{"format": 3}', "Upgrade democho")])
def test_a_folder_that_cannot_be_read_says_why(tmp_path, text, message):
    (tmp_path / "run.json").write_text(text)
    with pytest.raises(InputError, match=message):
        Run.open(tmp_path)


def test_cues_change_the_arena_only_when_asked_and_both_outcomes_are_shown(tmp_path):
    bare = drawn(small(), swarm(small(), disc(0.25, 0.25, 0.2)))
    (tmp_path / "bare.toml").write_text(write_mission(bare))
    command = ["design", str(tmp_path / "bare.toml"), "--budget", "3000", "--seed", "1", "--out"]
    unasked = CliRunner().invoke(app, [*command, str(tmp_path / "unasked")])
    assert "--suggest-cues" in unasked.stderr
    assert load_mission(tmp_path / "unasked") == bare
    asked = CliRunner().invoke(app, [*command, str(tmp_path / "asked"), "--suggest-cues"])
    assert load_mission(tmp_path / "asked").patches
    assert "Verdict: matched" in asked.stdout
    assert "Without the cues: not matched" in asked.stdout
    result = Run.open(tmp_path / "asked").result
    assert (result.cues.unchanged.verdict, len(result.cues.changes) > 0) == ("not matched", True)
    assert Run.open(tmp_path / "unasked").result.cues is None
    report = (tmp_path / "asked" / "report.html").read_text()
    assert "changed the arena" in report
    assert result.cues.changes[0] in report
    in_memory = design(bare, budget=3000, seed=1, suggest_cues=True)
    assert same(in_memory.result, result)


def test_resuming_keeps_a_users_edits(unbroken, tmp_path):
    steps = Run.create(tmp_path, PLAN).design()
    next(progress for progress in steps if progress.stage == "Assessing")
    steps.close()
    edited = (tmp_path / "mission.toml").read_text().replace("robots = 6", "robots = 7")
    (tmp_path / "mission.toml").write_text(edited)
    assert same(finish(tmp_path), unbroken.result)
    assert (tmp_path / "mission-edited-1.toml").read_text() == edited
    assert load_mission(tmp_path) == MISSION


def test_a_kept_result_stays_until_there_is_a_new_one(tmp_path):
    run, calls = Run.create(tmp_path, PLAN), iter(range(10**6))
    list(run.design(stop=lambda: next(calls) > 1))
    kept, steps = run.result, Run.open(tmp_path).design()
    later = next(progress for progress in steps if progress.stage == "Assessing")
    steps.close()
    assert str(later.best) != kept.controller
    assert (run.result, str(run.controller)) == (kept, kept.controller)


def test_another_versions_run_goes_on_from_its_best(tmp_path):
    Run.create(tmp_path, PLAN.model_copy(update={"versions": {"democho": "0.0.1"}}))
    (tmp_path / "controller.fsm").write_text(f"{STOP_ON_WHITE}\n")
    assert finish(tmp_path).settings.start == str(STOP_ON_WHITE)
    assert not list(tmp_path.glob("*edited*"))


def test_a_design_starts_from_a_run_in_a_new_folder(unbroken, tmp_path):
    before = contents(unbroken.folder)
    command = ["design", "--from", str(unbroken.folder), "--budget", "2000", "--seed", "2", "--out", str(tmp_path)]
    assert CliRunner().invoke(app, command).exit_code == 0
    longer = Run.open(tmp_path)
    assert (longer.mission, longer.settings.start) == (MISSION, str(unbroken.controller))
    assert contents(unbroken.folder) == before


def test_a_search_keeps_a_start_that_it_cannot_better(monkeypatch):
    monkeypatch.setattr("democho.methods.repertoire.shipped", tuple)
    seen, run = set(), Simulator.run
    monkeypatch.setattr(Simulator, "run", lambda self, c, s, **k: seen.update(c) or run(self, c, s, **k))
    good = design(MISSION, seed=1, budget=4000)
    found = design(MISSION, start=str(good.controller), seed=2, budget=2000)
    assert found.result.assessment.objective > good.result.assessment.objective - 0.25
    edited = design(MISSION, start="--nstates 1 --s0 4 --att0 0.78", seed=2, budget=2000)
    assert edited.result.settings.start == "--nstates 1 --s0 4 --att0 1"
    assert edited.result.settings.start in set(map(str, seen))


def test_check_replaces_its_own_picture_and_no_other(tmp_path):
    command = ["check", "aac", "--out", str(tmp_path / "picture.png")]
    assert [CliRunner().invoke(app, command).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "picture.png").write_bytes(b"a sketch of mine")
    assert "exists" in str(CliRunner().invoke(app, command).exception)
    assert (tmp_path / "picture.png").read_bytes() == b"a sketch of mine"
    assert CliRunner().invoke(app, [*command, "--force"]).exit_code == 0


def test_searching_on_follows_an_edited_objective(unbroken, tmp_path):
    folder = shutil.copytree(unbroken.folder, tmp_path / "run")
    assert plan_design([], start=folder).objective is None
    text = (folder / "objective.toml").read_text()
    (folder / "objective.toml").write_text(text.replace("emphasis = 1.0", "emphasis = 2.0", 1))
    assert plan_design([], start=folder).objective.goals[0].terms[0].emphasis == 2
    assert plan_design([], start=folder, demonstrations=Run.open(folder).mission.demonstrations).objective is None
