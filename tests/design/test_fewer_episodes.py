import numpy as np
import pytest
from design_samples import EXPLORE, disc, drawn, patch, swarm, white_spot

from democho import Mission, design
from democho.controller import State, StateMachine, Transition
from democho.controller.chocolate import PHOTOTAXIS, STOP
from democho.controller.extended import TIME_IN_RUN
from democho.methods.miniature import ROBOTS, miniature_of
from democho.methods.registry import choose_settings
from democho.methods.spaces import space_for
from democho.mission.colours import COLOURS, colour_at
from democho.mission.floor import compile_floor
from democho.objective.sketch import Sketch
from democho.runs import Run
from democho.runs.plan import make_plan
from democho.simulation import Simulator

HALL = {"corners": [(-1.6, -1.6), (1.6, -1.6), (1.6, 1.6), (-1.6, 1.6)]}


def crowd(**fields):
    mission = Mission(**{"robots": 64, "seconds": 8, "arena": HALL, "patches": [patch("black", 0.6, 0, 0.9)], **fields})
    return drawn(mission, swarm(mission, disc(0.6, 0, 0.8)))


def stop_at(time):
    return StateMachine((State(PHOTOTAXIS, (), (Transition(1, TIME_IN_RUN, (time,)),)), State(STOP)))


def test_an_episode_that_ends_early_is_the_beginning_of_the_whole():
    simulator = Simulator(white_spot())
    whole, short = simulator.run([EXPLORE], [3], times=[24]), simulator.run([EXPLORE], [3], until=24)
    assert np.array_equal(short.positions, whole.snapshots[:, 0])


def test_mutants_first_run_to_the_first_moment_unless_there_are_later_stages(monkeypatch):
    lengths, run = [], Simulator.run
    monkeypatch.setattr(
        Simulator, "run", lambda *given, **more: lengths.append(more.get("until")) or run(*given, **more)
    )
    mission = white_spot(seconds=20)
    design(mission, budget=2000, seed=1)
    assert set(lengths) == {None, 8}
    lengths.clear()
    design(drawn(mission, swarm(mission, disc(-0.3, -0.3, 0.2)), time=10), budget=2000, seed=1)
    assert set(lengths) == {None}


def test_a_miniature_is_as_dense_and_shows_the_same():
    mission = crowd(robots=96, seconds=100, lights=[{"position": (0, -2)}])
    miniature = miniature_of(Sketch(mission))
    small = miniature.sketch.mission
    assert small.robots / small.arena.geometry.area == pytest.approx(96 / mission.arena.geometry.area)
    assert (small.robots, small.seconds, small.lights[0].position, small.lights[0].intensity) == (
        ROBOTS,
        50,
        (0, -1),
        2.5,
    )
    assert (colour_at(compile_floor(small), miniature.sketch.stages[0].swarms[0]) == COLOURS.index("black")).all()


def test_times_in_the_run_come_later_at_full_size():
    mission = crowd(robots=96, seconds=100)
    space = space_for([mission], choose_settings(mission, modules="extended"))
    enlarged = miniature_of(Sketch(mission)).enlarged(stop_at(20), space)
    assert enlarged == space.tidy(stop_at(40).states)


def test_there_is_no_miniature_of_a_small_swarm_or_of_a_door_that_would_close():
    halves = [{"centre": (-0.6, y), "size": (0.02, 1.55)} for y in (-0.85, 0.85)]
    assert miniature_of(Sketch(white_spot())) is None
    assert miniature_of(Sketch(crowd(robots=200)))
    assert miniature_of(Sketch(crowd(robots=200, walls=halves))) is None


def test_a_design_in_miniature_keeps_its_budget_and_resumes_to_the_same_controller(tmp_path):
    stages = []
    whole = design(crowd(), budget=2000, seed=1, on_progress=lambda progress: stages.append(progress.stage))
    assert stages[0] == "Trying a smaller swarm"
    assert whole.result.episodes <= 2000
    run, calls = Run.create(tmp_path / "run", make_plan([crowd()], budget=2000, seed=1)), iter(range(99))
    list(run.design(stop=lambda: next(calls) > 8))
    assert run.result.stopped_early
    list(Run.open(run.folder).design())
    assert run.controller == whole.controller
