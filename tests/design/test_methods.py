from types import SimpleNamespace

import numpy as np
import pytest
from design_samples import EXPLORE, disc, drawn, small, swarm, white_spot
from scipy.stats import mannwhitneyu

from democho import Controller, InputError, Mission, design, simulate
from democho.methods import repertoire
from democho.methods.archive import Archive
from democho.methods.registry import choose_settings
from democho.methods.rounds import Rounds
from democho.optimisers import FIRST_FRESH_SEED, Space, Trial
from democho.simulation import Simulator


def on_the_spot(mission, controller):
    positions = simulate(mission, controller, episodes=40, seed=5).positions
    return (np.linalg.norm(positions - 0.2, axis=-1) < 0.25).sum(1)


@pytest.mark.parametrize("method", ["democho", "paper", "chocolate"])
def test_each_method_learns_within_its_budget(method):
    mission = white_spot()
    found = design(mission, method=method, budget=4000, seed=1)
    designed, walking = on_the_spot(mission, found.controller), on_the_spot(mission, EXPLORE)
    assert mannwhitneyu(designed, walking + 1, alternative="greater").pvalue < 0.01
    assert 1500 < found.result.episodes <= 4000
    assert bool(found.result.weights) == (method != "chocolate")


def test_the_seed_decides_the_controller_whatever_the_threads():
    one, three, other = (design(white_spot(), budget=2000, seed=s, threads=t) for s, t in ((3, 1), (3, 3), (4, 1)))
    assert one.controller == three.controller != other.controller
    assert one.result.assessment == three.result.assessment


def test_the_search_sees_neither_the_objective_nor_the_seeds_that_judge_it(monkeypatch):
    expected = design(white_spot(), budget=2000, seed=3).controller
    seeds, run = [], Simulator.run
    monkeypatch.setattr(Simulator, "run", lambda self, c, s, **more: seeds.extend(s) or run(self, c, s, **more))
    found = design(white_spot().replace(objective=None), budget=2000, seed=3)
    assert found.controller == expected
    assert max(seeds[: found.result.episodes]) < FIRST_FRESH_SEED <= min(seeds[found.result.episodes :])


def test_a_blob_on_bare_floor_is_not_matched():
    mission = Mission(robots=8, seconds=40)
    result = design(drawn(mission, swarm(mission, disc(0.55, 0.4, 0.18))), budget=3000, seed=1).result
    assert result.verdict == "not matched"
    assert "Nothing that a robot can sense" in result.assessment.reason


def test_one_robot_is_a_swarm():
    result = design(white_spot(robots=1), budget=2000, seed=1).result
    assert result.assessment.objective > 0.6


def test_past_episodes_are_scored_again_under_new_weights():
    other, archive = design(white_spot(), budget=2000, seed=3).controller, Archive()
    archive.add([Trial(EXPLORE, 1), Trial(EXPLORE, 2)], np.array([[1, 0], [1, 0]]))
    archive.add([Trial(other, 1), Trial(other, 2)], np.array([[0, 1], [0, 1]]))
    assert archive.leaders(lambda readings: readings @ [1, 0], 1) == (EXPLORE,)
    assert archive.leaders(lambda readings: readings @ [0, 1], 1) == (other,)


@pytest.mark.parametrize(
    ("mission", "given", "message"),
    [
        (small(), {}, "no demonstrations"),
        (small(), {"method": "chocolate"}, "needs an objective"),
        (white_spot(), {"method": "papr"}, "Did you mean 'paper'"),
        (white_spot(), {"optimizer": "rase"}, "Did you mean 'race'"),
        (white_spot(), {"budget": 1999}, "2000"),
        (white_spot(), {"method": "paper", "iterations": 50, "budget": 2000}, "at least 10,510"),
    ],
)
def test_settings_that_mean_nothing_are_refused(mission, given, message):
    with pytest.raises(InputError, match=message):
        choose_settings(mission, **given)


def test_a_search_stops_once_it_has_stopped_gaining():
    assert design(white_spot(robots=2, seconds=20), budget=40_000, seed=1).result.episodes < 20_000


@pytest.mark.parametrize(("runs", "has_stalled"), [(10, True), (1000, False)])
def test_a_gain_counts_only_if_it_is_more_than_luck(runs, has_stalled):
    scores = {"old": np.resize([-0.1, -0.3], runs), "new": np.resize([-0.08, -0.28], runs)}
    search = SimpleNamespace(best="new", archive=SimpleNamespace(of=scores.get), score=np.asarray)
    assert Rounds.has_stalled(search, ["old"]) == has_stalled


@pytest.mark.parametrize("method", ["democho", "paper", "chocolate"])
def test_only_the_default_method_uses_the_repertoire(method, monkeypatch):
    asked = []
    monkeypatch.setattr(repertoire, "shipped", lambda: asked.append(True) or ())
    design(white_spot(seconds=5), method=method, budget=2000, seed=1)
    assert bool(asked) == (method == "democho")


def test_the_repertoire_is_tried_with_either_colour_and_either_way_to_the_light():
    seeks_black = Controller.parse("--nstates 2 --s0 2 --n0 1 --n0x0 0 --c0x0 0 --p0x0 1 --s1 1")
    found = repertoire.variants(Space(), [seeks_black])
    assert {(m.states[0].behaviour.name, m.states[0].transitions[0].condition.name) for m in found} == {
        (way, floor) for way in ("phototaxis", "anti-phototaxis") for floor in ("black floor", "white floor")
    }
    space = Space.of(white_spot())
    assert len(usable := repertoire.variants(space)) > 20
    assert all(map(space.allows, usable))
