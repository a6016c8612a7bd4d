"""One contract that every optimiser keeps, and what is particular to running R."""

import math
import signal
import subprocess
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import psutil
import pytest
from extended_samples import EVERY_MODULE
from workbench_samples import RandomSearch, needs_r, tiny_mission

from democho import InputError, design
from democho.controller import EXTENDED, Controller, chocolate
from democho.methods.registry import choose_settings
from democho.optimisers import FIRST_FRESH_SEED, Search, Space, r_session
from democho.optimisers.genetic import Evolution
from democho.optimisers.guarded import Guarded
from democho.optimisers.kinds import KINDS
from democho.runs import Run
from democho.runs.plan import Plan, versions

every_kind = pytest.mark.parametrize("kind", [pytest.param(k, marks=[needs_r] * (k == "irace")) for k in KINDS])


def merit(controller):
    """Pays for exploring with short turns at first, and for stopping on black."""
    first = controller.states[0]
    explores = 2 - first.values[0] / 100 if first.behaviour is chocolate.EXPLORATION else 0
    on_black = [t for t in first.transitions if t.condition is chocolate.BLACK_FLOOR]
    stops = [t.values[0] + (controller.states[t.target].behaviour is chocolate.STOP) for t in on_black]
    return explores + max(stops, default=0)


def noisy(trials):
    return np.array([merit(c) + 0.3 * math.sin(seed + len(c.states) * merit(c)) for c, seed in trials])


def drive(optimiser, score=noisy):
    """Every trial, and the best at every step."""
    asked, bests = [], []
    while trials := optimiser.ask():
        assert optimiser.ask() == trials
        bests.append(optimiser.best)
        optimiser.tell(score(trials))
        asked += trials
    return asked, [*bests, optimiser.best]


@cache
def searched(kind, budget, seed=1, **more):
    return drive(KINDS[kind].load()(Search(more.pop("space", Space()), budget, seed, **more)))


@every_kind
@pytest.mark.parametrize("budget", [200, 1400])
def test_it_keeps_its_budget_and_stays_in_the_design_space(kind, budget):
    asked, bests = searched(kind, budget)
    assert 0.8 * budget <= len(asked) <= budget
    assert all(0 <= seed < FIRST_FRESH_SEED for _, seed in asked)
    assert all(map(Space().allows, {controller for controller, _ in asked} | set(bests)))
    assert bests[-1] in {controller for controller, _ in asked}


@every_kind
def test_the_seed_decides_everything(kind):
    assert searched.__wrapped__(kind, 200) == searched(kind, 200)
    assert searched(kind, 200, seed=2)[0] != searched(kind, 200)[0]


@every_kind
def test_it_beats_chance(kind):
    random = Random(0)
    chance = [merit(Space().sample(random)) for _ in range(2000)]
    asked, bests = searched(kind, 1400)
    assert merit(bests[-1]) > np.quantile(chance, 0.97)
    early, late = (np.mean([merit(controller) for controller, _ in part]) for part in (asked[:100], asked[-300:]))
    assert late > early + 0.5


def test_a_deep_race_gives_each_candidate_several_seeds_at_once_and_keeps_its_budget():
    asked, bests = searched("race", 20_000, depth=8, width=1536)
    assert 0.95 * 20_000 < len(asked) <= 20_000
    assert min(Counter(controller for controller, _ in asked).values()) == 8
    assert merit(bests[-1]) > 3


@every_kind
def test_it_tries_the_elites_that_it_is_given_and_loses_nothing(kind):
    good = searched("race", 1400)[1][-1]
    elites = (good, *(Space().sample(Random(seed)) for seed in range(4)))
    asked, bests = searched(kind, 200, elites=elites)
    assert set(elites) <= {controller for controller, _ in asked}
    assert merit(bests[-1]) > merit(good) - 0.3


@every_kind
def test_it_uses_only_the_modules_on_offer_and_bears_equal_scores(kind):
    space = Space((chocolate.STOP, chocolate.ATTRACTION), (chocolate.NEIGHBOUR_COUNT, chocolate.FIXED_PROBABILITY))
    asked, _ = drive(KINDS[kind].load()(Search(space, 300, 1)), lambda trials: np.zeros(len(trials)))
    states = [state for controller, _ in asked for state in controller.states]
    assert {state.behaviour for state in states} == set(space.behaviours)
    assert {t.condition for state in states for t in state.transitions} == set(space.conditions)


@every_kind
def test_it_searches_the_extended_set(kind):
    space = Space(EXTENDED.behaviours, EXTENDED.conditions, most_states=6, seconds=30)
    elite = space.tidy(EVERY_MODULE.states)
    asked, _ = searched(kind, 300, space=space, elites=(elite,))
    tried = {controller for controller, _ in asked}
    assert elite in tried
    assert all(map(space.allows, tried))
    assert sum(controller.module_set is EXTENDED for controller in tried) > len(tried) / 2


def test_nsga_ii_keeps_both_ends_of_a_trade_off():
    search = Evolution(Search(Space(), 3000, 1), objectives=2)
    drive(search, lambda trials: np.column_stack([noisy(trials), [-len(c.states) for c, _ in trials]]))
    assert any(len(controller.states) == 1 and merit(controller) > 1.8 for controller in search.population)
    assert max(map(merit, search.population)) > 3.3


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda trials: trials * 100, "search.budget is 300"),
        (lambda trials: [], "no trials"),
        (lambda trials: [(trials[0][0], FIRST_FRESH_SEED)], "kept for assessment"),
        (lambda trials: [(Controller.parse("--nstates 1 --s0 0 --rwm0 500"), 1)], "design space"),
    ],
)
def test_a_users_optimiser_is_held_to_the_contract(fault, message):
    class Faulty(RandomSearch):
        def ask(self):
            return fault(super().ask())

    with pytest.raises(InputError, match=message):
        Guarded(Faulty, Search(Space(), 300, 1)).ask()


@pytest.mark.parametrize("method", ["democho", "paper", "chocolate"])
@pytest.mark.parametrize("kind", [pytest.param("irace", marks=needs_r), "pymoo"])
def test_every_method_designs_with_it_on_the_least_budget(kind, method):
    result = design(tiny_mission(), method=method, optimizer=kind, budget=2000, seed=1).result
    assert 1500 < result.episodes <= 2000
    assert result.assessment.stages[0].distance_cm < 0.7 * result.assessment.stages[0].random_walk_cm


@needs_r
def test_a_design_by_irace_resumes_to_the_same_controller(tmp_path):
    mission = tiny_mission()
    settings = choose_settings(mission, method="chocolate", optimizer="irace", budget=2000, seed=3)
    run, batches = (
        Run.create(tmp_path / "run", Plan(settings=settings, versions=versions(), mission=mission)),
        iter(range(10**6)),
    )
    list(run.design(stop=lambda: next(batches) > 30))
    assert run.result.stopped_early
    list(Run.open(run.folder).design())
    assert run.controller == design(mission, method="chocolate", optimizer="irace", budget=2000, seed=3).controller


@needs_r
def test_an_error_in_r_is_a_message_and_the_next_search_works():
    with pytest.raises(InputError, match=r"irace failed.*budget"):
        KINDS["irace"].load()(Search(Space(), 5, 1)).ask()
    assert KINDS["irace"].load()(Search(Space(), 200, 1)).ask()


@needs_r
def test_the_death_of_r_is_a_message():
    with r_session.session() as r:
        pass
    search = KINDS["irace"].load()(Search(Space(), 200, 1))
    trials = search.ask()
    r.process.kill()
    with pytest.raises(InputError, match="R ended"):
        search.tell(noisy(trials))


@needs_r
def test_r_ends_with_its_parent_and_ignores_the_profile_of_the_current_folder(tmp_path):
    (tmp_path / ".Rprofile").write_text(f'file.create("{tmp_path}/profile-ran")\n')
    script = """
from democho.optimisers import Search, Space, irace
search = irace.Irace(Search(Space(), 2000, 1))
print(len(search.ask()), flush=True)
input()
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as parent:
        assert int(parent.stdout.readline())
        (child,) = psutil.Process(parent.pid).children()
        scratch = child.cwd()
        parent.send_signal(signal.SIGKILL)
    deadline = time.monotonic() + 20
    while (alive := child.is_running() and child.status() != psutil.STATUS_ZOMBIE) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not alive
    assert not Path(scratch).exists()
    assert not (tmp_path / "profile-ran").exists()


@pytest.mark.parametrize("missing", ["rpy2", "R"])
def test_without_r_it_says_how_to_get_it_and_makes_no_folder(missing, tmp_path, monkeypatch):
    monkeypatch.setattr(r_session, "_idle", [])
    if missing == "rpy2":
        monkeypatch.setitem(sys.modules, "rpy2", None)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("R_HOME", raising=False)
    with pytest.raises(InputError, match=r"(?s)conda-forge r-irace.*\.\[irace\]"):
        design(tiny_mission(), optimizer="irace", out=tmp_path / "run")
    assert not (tmp_path / "run").exists()
