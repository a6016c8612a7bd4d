"""What a design does differently for a GPU. Most of it runs on any device."""

import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from design_samples import disc, drawn, swarm, white_spot
from simulator_samples import needs_gpu

from democho import Mission, design, load_mission
from democho.methods.registry import choose_settings
from democho.runs import Run
from democho.runs.designer import Designer
from democho.runs.plan import make_plan


@pytest.mark.parametrize(
    ("given", "budget", "depth"),
    [
        ({}, 165_000, 8),
        ({"budget": 2000}, 2000, 1),
        ({"budget": 2_000_000}, 2_000_000, 8),
        ({"method": "paper"}, 500_000, 2),
        ({"optimizer": "pymoo"}, 55_000, 2),
    ],
)
def test_a_gpu_gets_more_episodes_and_deeper_races_where_the_budget_allows(given, budget, depth):
    settings = choose_settings(load_mission("aac"), device="cuda", **given)
    assert (settings.budget, settings.depth) == (budget, depth)
    assert choose_settings(load_mission("aac"), **given).depth == 1


def test_the_default_design_for_a_gpu_offers_hundreds_of_episodes_at_a_time():
    mission, batches = white_spot(seconds=20), []
    memory = SimpleNamespace(recall=lambda trials: None, record=lambda trials, readings: batches.append(len(trials)))
    designer = Designer(mission, choose_settings(mission, seed=1, device="cuda").model_copy(update={"device": "cpu"}))
    list(designer.search(memory))
    assert sum(batches) <= 165_000
    assert np.mean(batches) > 500
    assert designer.conclude()[0][0].assessment.objective > 3


@needs_gpu
def test_a_design_on_cuda_matches_and_repeats_whether_stopped_or_not(tmp_path):
    command = [sys.executable, "-m", "democho", "design", "aac", "--device", "cuda", "--seed", "1", "--out"]
    subprocess.run([*command, tmp_path / "whole"], check=True)
    whole = json.loads((tmp_path / "whole" / "result.json").read_text())
    assert (whole["verdict"], "gpu" in whole["versions"]) == ("matched", True)
    mission, calls = load_mission("aac"), iter(range(1000))
    run = Run.create(tmp_path / "stopped", make_plan([mission], seed=1, device="cuda"))
    list(run.design(stop=lambda: next(calls) > 10))
    assert run.result.stopped_early
    list(Run.open(run.folder).design())
    assert run.result.controller == whole["controller"]


@needs_gpu
def test_a_design_on_cuda_is_also_scored_with_more_robots_than_a_gpu_takes():
    mission = Mission(robots=200, seconds=1)
    found = design(drawn(mission, swarm(mission, disc(0, 0, 0.9))), budget=2000, seed=1, device="cuda")
    assert [variation.name for variation in found.result.assessment.variations][-2:] == ["100 robots", "300 robots"]
