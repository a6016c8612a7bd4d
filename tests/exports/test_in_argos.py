"""Exports in the real ARGoS that is on PATH, whichever e-puck it has."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import shapely
from export_samples import (
    ATTRACTION,
    AWKWARD,
    PHOTOTAXIS,
    STOP,
    STOP_ON_BLACK,
    disc,
    needs_argos,
    needs_automode,
)
from scipy.stats import chisquare
from typer.testing import CliRunner

import democho
from democho.argos.experiment import Experiment
from democho.argos.verification.api import verify
from democho.argos.verification.installation import find_argos, read_positions, run_in_argos
from democho.cli import app
from democho.inputs.mission_file import write_mission
from democho.mission import PROFILES, Mission
from democho.mission.space import start_space

pytestmark = needs_argos


@pytest.fixture(scope="module")
def argos():
    return find_argos()


def run(folder, **environment):
    command = ["argos3", "-c", "experiment.argos"]
    return subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=False
    )


def test_an_export_runs_wherever_it_is_copied(argos, tmp_path):
    democho.export(
        democho.load_mission("sac").replace(seconds=2, demonstrations=()), STOP_ON_BLACK, tmp_path, target=argos.target
    )
    ended = run(shutil.move(tmp_path / "argos", tmp_path / "some other é"))
    assert ended.returncode == 0
    assert sum(line.startswith("FINAL epuck") for line in ended.stdout.splitlines()) == 20


@pytest.mark.parametrize("name", AWKWARD)
def test_robots_start_in_the_start_space_and_the_seed_moves_them(argos, name):
    mission = AWKWARD[name].replace(seconds=0.1)
    starts = run_in_argos(Experiment(mission, STOP, argos.target), [1, 2, 1])[:, -1]
    assert shapely.dwithin(start_space(mission), shapely.points(starts), 0.003).all()
    assert (starts[0] == starts[2]).all()
    assert (starts[0] == starts[1]).all() == bool(mission.fixed_starts)


def test_starts_are_uniform_over_several_regions(argos):
    regions = [disc(-0.6, 0, 0.5), disc(0.7, 0.2, 0.3)]
    mission = Mission(robots=10, seconds=0.1, start_regions=regions)
    starts = run_in_argos(Experiment(mission, STOP, argos.target), range(1, 41)).reshape(-1, 2)
    cells = [shapely.Point(region["centre"]).buffer(region["radius"] * part) for region in regions for part in (0.7, 1)]
    cells[1], cells[3] = cells[1] - cells[0], cells[3] - cells[2]
    counts = np.array([shapely.contains_xy(cell, *starts.T).sum() for cell in cells])
    assert chisquare(counts, counts.sum() * shapely.area(cells) / shapely.area(cells).sum()).pvalue > 0.001


@pytest.mark.parametrize(
    ("mission", "controller"),
    [
        (AWKWARD["off the origin"], STOP_ON_BLACK),
        (AWKWARD["floor image"].replace(start_regions=[disc(0, 0, 0.4)]), STOP_ON_BLACK),
        (AWKWARD["far light"].replace(noise=PROFILES["pseudo-reality"]), PHOTOTAXIS),
        (AWKWARD["concave"], ATTRACTION),
        (AWKWARD["far light"].replace(noise={"top_speed": 0.08, "stall_rate": 3, "message_cap": 1}), PHOTOTAXIS),
    ],
    ids=["off the origin", "floor image", "far light", "concave", "traits"],
)
def test_argos_and_the_fast_simulator_agree(argos, mission, controller):
    verification = verify(mission.replace(seconds=10), controller, argos, episodes=12, seed=1)
    assert verification.disagreements == []


def test_messages_work_whichever_library_loads_first(argos, tmp_path):
    generic = Path(shutil.which("argos3")).resolve().parents[1] / "lib/argos3/libargos3plugin_simulator_genericrobot.so"
    if not generic.exists():
        pytest.skip("this installation keeps its libraries elsewhere")
    (tmp_path / generic.name).symlink_to(generic)
    mission = Mission(robots=2, seconds=4, fixed_starts=[(-0.1, 0, 90), (0.1, 0, 90)], noise={"message_loss": 0})
    democho.export(mission, ATTRACTION, tmp_path, target=argos.target)
    ends = read_positions(run(tmp_path / "argos", ARGOS_PLUGIN_PATH=str(tmp_path)).stdout, "FINAL", 2)
    assert np.linalg.norm(ends[0] - ends[1]) < 0.15  # robots that hear nothing go straight, and stay 0.2 m apart


def test_a_failure_during_the_run_is_loud(argos, tmp_path):
    democho.export(AWKWARD["tiny"], STOP, tmp_path, target=argos.target)
    script = tmp_path / "argos/controller.lua"
    script.write_text(script.read_text().replace("tick = tick + 1", "tick = tick < 5 and tick + 1 or missing + 1"))
    ended = run(script.parent)
    assert ended.returncode == 1
    assert "ERROR in the controller of epuck0 at tick 5" in ended.stderr
    assert "FINAL" not in ended.stdout


def test_verify_exports_afresh_and_gives_a_verdict_and_a_picture(tmp_path):
    shown = [{"points": [(0, 0), (0.2, 0), (0, 0.2)], "time": time} for time in (1, None)]
    (tmp_path / "mission.toml").write_text(write_mission(Mission(robots=3, seconds=3, demonstrations=shown)))
    (tmp_path / "controller.fsm").write_text(str(STOP_ON_BLACK))
    (tmp_path / "argos").mkdir()
    (tmp_path / "argos/controller.lua").write_text("error('an old export')")
    result = CliRunner().invoke(
        app, ["verify", str(tmp_path), "--episodes", "5", "--seed", "1"], catch_exceptions=False
    )
    assert all(words in result.stdout for words in ("At 1 s", "At 3 s", "the sketch is", "fast simulator agree"))
    assert (tmp_path / "verification.png").read_bytes().startswith(b"\x89PNG")


@needs_automode
def test_automode_runs_the_robots_xml_to_the_end(tmp_path):
    mission = Mission(robots=1, seconds=3, fixed_starts=[(0, 0, 0)], patches=[disc(0.4, 0, 0.3, colour="black")])
    democho.export(mission, STOP_ON_BLACK, tmp_path)
    # Without loop functions automode_main fails as it asks for the score, but by then it has logged each tick's state.
    command = [
        "automode_main",
        "-n",
        "-t",
        "-c",
        "automode.xml",
        "-s",
        "1",
        "--fsm-config",
        *str(STOP_ON_BLACK).split(),
    ]
    subprocess.run(command, cwd=tmp_path / "robots", capture_output=True, check=False)
    (history,) = (tmp_path / "robots").glob("*history*")
    ticks = history.read_text().splitlines()
    assert len(ticks) == 30
    assert ticks[0].split()[2:4] == ["--s0", "0"]
    assert ticks[-1].split()[2:4] == ["--s1", "1"]
