"""A wrong type gets an InputError in all that the manual shows, and NumPy's types are right ones."""

import inspect
import pkgutil
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import ArrayLike

import democho
from democho import Demonstration, InputError, Mission
from democho.core.record import Record
from democho.reinforcement.environment import Environments
from democho.runs import Run
from democho.simulation import Simulator

STOP = "--nstates 1 --s0 1"
SMALL = Mission(robots=3, seconds=1)
ELSEWHERE = [
    "hooks:Hooks",
    "inputs:InputFile",
    "inputs:read_demonstrations",
    "inputs:read_mission",
    "optimisers.mutation:mutate",
    "reinforcement.environment:Environments",
    "reinforcement.parallel:MissionEnv",
    "runs:Run",
    "simulation:Simulator",
    "simulation:prepare",
    "simulation.decider:Decider",
]
PUBLIC = [*democho.__all__, *ELSEWHERE]


class Stranger:
    pass


def calls_of(public):
    if public is democho.Controller:
        return [public.parse]
    if not isinstance(public, type):
        return [public]
    names = [name for name in vars(public) if name[0] != "_" and inspect.isroutine(getattr(public, name))]
    return [public.__new__ if issubclass(public, tuple) else public.__init__, *(getattr(public, n) for n in names)]


@pytest.mark.parametrize("name", [name for name in PUBLIC if name not in ("InputError", "missions")])
def test_every_argument_refuses_a_wrong_type(name):
    public = pkgutil.resolve_name(f"democho{'.' if ':' in name else ':'}{name}")
    if isinstance(public, type) and issubclass(public, Record):
        tried = [(public, field) for field in public.model_fields]
    else:
        tried = [
            (call, each.name)
            for call in calls_of(public)
            if inspect.isfunction(call) or inspect.ismethod(call)
            for each in inspect.signature(call).parameters.values()
            if each.annotation not in (each.empty, ArrayLike) and each.kind != each.VAR_KEYWORD
        ]
    assert tried
    for call, argument in tried:
        with pytest.raises(InputError) as refusal:
            call(**{argument: Stranger()})
        if not isinstance(call, type):
            assert f"`{argument}` takes " in str(refusal.value)
            assert str(refusal.value).endswith("not a Stranger.")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: democho.simulate("aac", STOP, episodes=1.5), "`episodes` takes a whole number, not the float 1.5."),
        (lambda: democho.simulate("aac", STOP, episodes="3"), "not the str '3'."),
        (lambda: democho.simulate("aac", STOP, episodes=True), "not the bool True."),
        (lambda: democho.simulate("aac", STOP, times=30), "`times` takes a list of numbers, not the int 30."),
        (lambda: democho.simulate(None, STOP), "`mission` takes a Mission, a string or a path, not None."),
        (lambda: democho.score("run", "aac", [], time="end"), "score: `time` takes a number, not the str 'end'."),
        (lambda: Run.open(3), "Run.open: `folder` takes a string or a path, not the int 3."),
        (lambda: Run.open("folder"), "folder is not a run folder"),
        (lambda: Simulator(SMALL).run([STOP], [1]), "`controllers` takes a list of Controllers"),
        (lambda: democho.simulate(democho.simulate(SMALL, STOP), STOP), "not a Simulation. Pass its `.mission`."),
        (lambda: SMALL.replace(robots="many"), "Mission: robots: the value should be a valid integer"),
        (lambda: SMALL.replace(robot=3), "unknown key 'robot'. Did you mean 'robots'?"),
        (lambda: Mission(walls=[{"centre": (0, 0), "size": 1}]), "walls 1, size: a list is expected, not 1."),
        (lambda: Demonstration([(0, 0)]), "Demonstration takes its values by name: points, strokes"),
    ],
)
def test_the_message_says_what_was_given_and_what_is_taken(call, message):
    with pytest.raises(InputError) as refusal:
        call()
    assert message in str(refusal.value)


def test_numpy_numbers_and_arrays_are_right_types():
    mission = Mission(robots=np.int64(3), seconds=np.float32(1), demonstrations=[Demonstration(points=np.eye(2) / 2)])
    given = {"episodes": np.int32(2), "seed": np.uint8(7), "times": np.array([0.5], np.float32), "progress": np.False_}
    found, plain = democho.simulate(mission, STOP, **given), democho.simulate(SMALL, STOP, episodes=2.0, seed=7)
    assert np.array_equal(found.positions, plain.positions)
    assert (type(found.seed), found.times) == (int, (0.5,))


def test_a_name_stands_for_a_mission_and_any_path_for_a_file(tmpdir):
    democho.convert("aac", tmpdir / "aac.toml")  # not a pathlib.Path
    assert democho.load_mission(tmpdir / "aac.toml") == Simulator("aac").mission
    assert len(democho.load_demonstrations(Path(tmpdir).glob("*.toml"), "aac")) == 5


@pytest.mark.parametrize("objective", [lambda positions: 0, democho.whole_run(lambda tracks: 0)])
def test_an_objective_that_forgets_the_mission_is_told_so(objective):
    with pytest.raises(InputError, match=r"has to take the arguments \(mission, positions\)"):
        democho.simulate(SMALL, STOP, objective=objective)


@pytest.mark.parametrize(
    ("hook", "message"),
    [
        ({"landmarks": lambda: {}}, r"has to take the arguments \(mission\)"),
        ({"optimizer": lambda search: None}, "gave None, which lacks `ask`"),
    ],
)
def test_landmarks_and_optimisers_of_the_wrong_form_are_refused(hook, message):
    with pytest.raises(InputError, match=message):
        democho.design(SMALL.replace(demonstrations=[Demonstration(points=[(0, 0)])]), budget=2000, threads=1, **hook)


def test_an_environment_refuses_uneven_actions_and_has_no_positions_before_a_reset():
    batch = Environments("homing", reward="objective")
    with pytest.raises(InputError, match="Call reset first"):
        print(batch.positions)
    batch.reset([1, 2])
    with pytest.raises(InputError, match="rows differ in length"):
        batch.step([[1] * 20, [1]])


def test_export_takes_a_profile_as_its_command_does(tmp_path):
    democho.export(SMALL, STOP, tmp_path / "given", profile="pseudo-reality")
    democho.export(democho.load_mission(SMALL, profile="pseudo-reality"), STOP, tmp_path / "own")
    democho.export(SMALL, STOP, tmp_path / "plain")
    given, own, plain = (next(tmp_path.glob(f"{n}/argos/*.argos")).read_text() for n in ("given", "own", "plain"))
    assert given == own != plain
