from random import Random

import pytest
from design_samples import EXPLORE, STOP_ON_WHITE, disc, drawn, patch, small, swarm, white_spot

from democho import Controller, assess, design
from democho.assessment import Judge
from democho.controller.chocolate import COUNT
from democho.methods import repertoire
from democho.methods.democho import ABOUT_AS_GOOD, Democho
from democho.methods.evaluator import Evaluator
from democho.methods.registry import choose_settings
from democho.methods.spaces import space_for
from democho.objective.reading import read_objective
from democho.simulation import Simulator

# Two certain transitions: one to the light, and one away from it.
SPLIT_BY_ORDER = Controller.parse(
    "--nstates 3 --s0 1 --n0 2 --n0x0 0 --c0x0 5 --p0x0 1 --n0x1 1 --c0x1 5 --p0x1 1 "
    "--s1 2 --n1 1 --n1x0 0 --c1x0 5 --p1x0 0 --s2 3 --n2 1 --n2x0 0 --c2x0 5 --p2x0 0"
)
# It stands still until it hears seven others, and then drives to the light.
COUNTS_SEVEN = Controller.parse(
    "--nstates 2 --s0 1 --n0 1 --n0x0 0 --c0x0 3 --p0x0 7 --w0x0 20 --s1 2 --n1 1 --n1x0 0 --c1x0 5 --p1x0 0"
)
LAMP = [{"position": (0, -0.8)}]


def counts(machine):
    ways = [way for state in machine.states for way in state.transitions]
    return [way.values[0] for way in ways if way.condition.parameters[:1] == (COUNT,)]


@pytest.mark.parametrize(
    ("controller", "said", "unsaid"), [(SPLIT_BY_ORDER, "same order", "five"), (COUNTS_SEVEN, "at most five", "order")]
)
def test_an_assessment_says_what_a_controller_depends_on(controller, said, unsaid, tmp_path):
    mission = white_spot(robots=16, seconds=20, lights=LAMP, noise={"message_loss": 0.5})
    (sentence,) = assess(mission, controller, out=tmp_path / "report.html").dependences
    assert said in sentence
    assert unsaid not in sentence
    assert sentence in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("controller", [EXPLORE, STOP_ON_WHITE])
def test_a_plain_controller_depends_on_nothing(controller):
    assert Judge(white_spot(robots=16, seconds=20)).dependences(controller) == ()


def test_a_design_does_not_keep_a_start_that_splits_by_the_order_of_transitions():
    mission = small(robots=10, seconds=20, lights=LAMP, patches=[patch("black", 0, y, 0.3) for y in (-0.45, 0.45)])
    mission = drawn(mission, swarm(mission, disc(0, -0.45, 0.14), disc(0, 0.45, 0.14)))
    assert design(mission, start=SPLIT_BY_ORDER, budget=3000, seed=1).result.assessment.dependences == ()


def test_only_the_baselines_count_more_neighbours_than_a_robot_hears():
    mission = white_spot()
    default, baseline = (space_for([mission], choose_settings(mission, method=m)) for m in ("democho", "chocolate"))
    for space, most in (default, 5), (baseline, 10):
        drawn_machines = [space.sample(Random(seed)) for seed in range(500)]
        assert max(count for machine in drawn_machines for count in counts(machine)) == most
    assert max(count for machine in repertoire.shipped() for count in counts(machine)) <= 5


@pytest.mark.parametrize(("behind", "is_chosen"), [(ABOUT_AS_GOOD / 2, True), (2 * ABOUT_AS_GOOD, False)])
def test_a_tie_goes_to_the_machine_that_survives_other_profiles(behind, is_chosen, monkeypatch):
    judge = Judge(white_spot())
    method = Democho(Evaluator([judge]), choose_settings(judge.mission, seed=1), read_objective([judge.sketch]))
    method.evaluate([EXPLORE, STOP_ON_WHITE], 2)
    method.best, noises, run = EXPLORE, set(), Simulator.run
    monkeypatch.setattr(method, "mean", {EXPLORE: 0, STOP_ON_WHITE: -behind}.get)
    monkeypatch.setattr(Simulator, "run", lambda *given, **more: noises.update(more["noise"]) or run(*given, **more))
    method._prefer_robust([EXPLORE, STOP_ON_WHITE], 64)
    assert (method.best == STOP_ON_WHITE) == is_chosen
    assert judge.mission.noise not in noises
