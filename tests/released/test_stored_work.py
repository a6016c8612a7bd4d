"""What version 0.1.0 stored still opens, with its contents. README.md lists the files."""

import csv
import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from studio_samples import studio_client
from typer.testing import CliRunner

import democho
from democho.cli import app
from democho.runs import Run

STORED = Path(__file__).parent / "0.1.0"
MARKS = [[0.2, 0.2], [0.35, 0.2], [0.25, 0.34], [0.08, 0.29], [0.08, 0.11], [0.25, 0.06]]
FINISHED = ["finished", "cues", "cues/without-cues", "q-learning", "cacla"]


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def command(line):
    ended = CliRunner().invoke(app, line.split(), catch_exceptions=False)
    assert ended.exit_code == 0, ended.output
    return " ".join(ended.stdout.split())


def stored_json(*names):
    return json.loads(STORED.joinpath(*names).read_bytes())


def changed_files(folder):
    files = (path.relative_to(STORED) for path in (STORED / folder).rglob("*") if path.is_file())
    return [str(path) for path in files if path.read_bytes() != (STORED / path).read_bytes()]


def assert_holds(found, stored):
    """Later versions may add keys, but lose none."""
    if isinstance(stored, dict):
        for key in stored.keys() - {"format"}:
            assert_holds(found[key], stored[key])
    elif isinstance(stored, list):
        for pair in zip(found, stored, strict=True):
            assert_holds(*pair)
    else:
        assert found == stored


@pytest.mark.parametrize("source", ["spot.toml", "finished/mission.toml", "finished"])
def test_a_mission_keeps_its_arena_marks_and_noise(source):
    assert_holds(democho.load_mission(source).model_dump(mode="json"), stored_json("finished/run.json")["mission"])


def test_a_profile_replaces_a_missions_noise():
    noise = democho.load_mission("aac", profile="lab.toml").noise
    assert (noise.wheels, noise.message_range, noise.message_loss) == (0.1, 0.5, 0.85)


def test_a_marked_template_gives_its_marks():
    (found,) = democho.load_demonstrations("marked-template.png", democho.load_mission("spot.toml"))
    drawn = [(-0.4, -0.4), (-0.1, -0.3), (0.4, -0.42), (0.2, 0.2), (-0.4, 0.1), (0.1, 0.5)]
    assert np.array(sorted(found.points, key=lambda point: point[1])) == pytest.approx(
        np.array(sorted(drawn, key=lambda point: point[1])), abs=0.01
    )


@pytest.mark.parametrize("folder", FINISHED)
def test_a_finished_run_gives_its_result_and_stays_as_it_is(folder):
    run, stored = Run.open(Path(folder)), stored_json(folder, "result.json")
    assert_holds(run.result.model_dump(mode="json"), stored)
    assert_holds(run.mission.model_dump(mode="json"), stored_json(folder, "run.json")["mission"])

    printed = command(f"design --resume {folder}")
    assert f"Verdict: {stored['verdict']}" in printed
    assert stored["assessment"]["summary"][0] in printed
    assert changed_files(folder) == []


@pytest.mark.parametrize("folder", ["finished", "q-learning", "cacla"])
def test_a_stored_controller_still_earns_its_score(folder):
    mission = democho.load_mission(folder)
    positions = democho.simulate(mission, democho.load_controller(folder), episodes=256, seed=1).positions
    on_the_disc = np.linalg.norm(positions - (0.2, 0.2), axis=-1) <= 0.25
    # Half a robot is some four standard errors of the difference.
    assert on_the_disc.sum(1).mean() == pytest.approx(
        stored_json(folder, "result.json")["assessment"]["objective"], abs=0.5
    )


@pytest.mark.parametrize("folder", ["q-learning", "cacla"])
def test_a_policy_keeps_its_weights_and_exports(folder):
    stored = stored_json(folder, "policy.json")
    assert_holds(json.loads(str(democho.load_controller(f"{folder}/policy.json"))), stored)
    command(f"export {folder} --out export")
    assert 'the mission "spot"' in Path("export/argos/controller.lua").read_text(encoding="utf-8")


def test_a_run_folder_stands_for_a_mission_and_a_controller():
    command("simulate finished --episodes 3 --seed 1 --out ends.csv")
    assert len(Path("ends.csv").read_text().splitlines()) == 1 + 3 * 6
    assert "Verdict: matched" in command("assess finished marks.csv")


def test_exporting_again_tells_the_old_files_from_edited_ones():
    Path("finished/argos/viewer.argos").write_text("mine")
    command("export finished --out finished")
    assert [path.name for path in Path("finished").rglob("*-edited-*")] == ["viewer-edited-1.argos"]


def test_a_run_with_cues_has_both_arenas():
    cued, bare = democho.load_mission("cues"), democho.load_mission("cues/without-cues")
    assert ([patch.colour for patch in cued.patches], len(cued.lights)) == (["white"], 1)
    assert (len(bare.patches), len(bare.lights)) == (0, 0)
    assert cued.demonstrations == bare.demonstrations


def test_an_interrupted_run_keeps_its_best_and_resumes():
    assert str(democho.load_controller("interrupted")) == (STORED / "interrupted/controller.fsm").read_text().strip()
    assert "Verdict:" in command("design --resume interrupted --threads 1")

    run = Run.open(Path("interrupted"))
    assert (run.finished, run.result.settings.seed, run.result.settings.budget) == (True, 2, 2000)
    assert run.result.controller == str(democho.load_controller("interrupted"))
    assert Path("interrupted/report.html").is_file()


def test_a_study_continues_in_its_folder_and_keeps_its_designs():
    command("compare study.toml --out study --threads 1")

    def cases(folder):
        with (folder / "results.csv").open(newline="", encoding="utf-8-sig") as file:
            keys = "mission", "method", "repeat", "model", "seed", "budget", "controller", "error"
            return [[row[key] for key in keys] for row in csv.DictReader(file)]

    assert cases(Path("study")) == cases(STORED / "study")
    assert changed_files("study/designs") == []
    assert "small study" in Path("study/report.html").read_text(encoding="utf-8")


@pytest.fixture
def studio(in_a_copy):
    client = studio_client(Path("workspace"), threads=1)
    return lambda path: client.get(f"/api/{path}").raise_for_status()


def test_a_workspace_opens_its_drawing(studio):
    assert [card["id"] for card in studio("drawings").json()] == ["bare"]
    mission = studio("drawings/bare").json()["mission"]
    assert (mission["robots"], mission["demonstrations"][0]["points"]) == (6, MARKS)
    assert studio("drawings/bare/answers").json()["floor_fixed"] is True
    assert {run["id"]: run["cues"] for run in studio("drawings/bare/runs").json()} == {
        "bare": False,
        "bare-with-cues": True,
    }


@pytest.mark.parametrize("name", ["bare", "bare-with-cues"])
def test_a_workspace_shows_its_designs(studio, name):
    folder = f"workspace/runs/{name}"
    result, status = stored_json(folder, "result.json"), studio(f"runs/{name}/status").json()
    assert (status["state"], status["verdict"]) == ("finished", result["verdict"])
    assert_holds(studio(f"runs/{name}").json()["origin"], stored_json(folder, "studio.json"))
    assert result["assessment"]["summary"][0] in studio(f"runs/{name}/result").json()["html"]
    assert studio(f"runs/{name}/files/controller.fsm").text.strip() == result["controller"]
    assert changed_files("workspace") == []


def test_a_workspace_offers_its_export(studio):
    archive = zipfile.ZipFile(io.BytesIO(studio("runs/bare-with-cues/files/export.zip").content))
    assert "bare-with-cues/argos/experiment.argos" in archive.namelist()
