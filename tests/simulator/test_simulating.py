"""The Simulator, `democho.simulate` and the command."""

import _thread
import os
import subprocess
import sys
import threading

import numpy as np
import pytest
from PIL import Image
from simulator_samples import ATTRACTION, BUSY, PHOTOTAXIS, STOP, WALK
from typer.testing import CliRunner

import democho
from democho.cli import app
from democho.core.errors import InputError
from democho.inputs import load_mission
from democho.mission import Mission
from democho.simulation import Simulator, prepare


@pytest.fixture
def command(tmp_path):
    (tmp_path / "walk.fsm").write_text(str(WALK))

    def run(*words):
        return CliRunner().invoke(app, ["simulate", "aac", str(tmp_path / "walk.fsm"), *map(str, words)])

    return run


@pytest.mark.parametrize("robots", [20, 40])
def test_results_do_not_depend_on_order_or_threads(robots):
    mission = load_mission("sac").replace(robots=robots, seconds=15)
    controllers, seeds = [BUSY, STOP, PHOTOTAXIS, WALK, ATTRACTION] * 9, np.arange(45) // 2
    first = Simulator(mission, threads=1).run(controllers, seeds).positions
    order = np.random.default_rng(0).permutation(45)[:31]
    second = Simulator(mission, threads=3).run([controllers[k] for k in order], seeds[order]).positions
    assert np.array_equal(first[order], second)
    assert len(np.unique(first[::5], axis=0)) == 9


def test_no_episodes_give_empty_arrays():
    assert Simulator(Mission()).run([], [], times=[1]).snapshots.shape == (0, 1, 20, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": -1}, "seed"),
        ({"episodes": 0}, "0 episodes"),
        ({"episodes": 10**8}, "streams"),
        ({"times": [121]}, "no time 121"),
        ({"threads": 0}, "at least 1"),
        ({"device": "cdua"}, "Did you mean 'cuda'"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(InputError, match=message):
        democho.simulate("aac", WALK, **options)


@pytest.mark.parametrize("seed", [-1, 2**32, 0.5])
def test_a_seed_out_of_range_is_not_wrapped_round(seed):
    with pytest.raises(InputError, match="seed"):
        Simulator(Mission()).run([STOP], [seed])


def test_more_episodes_extend_fewer_and_other_seeds_share_none():
    few, more = (democho.simulate("homing", str(WALK), episodes=count, seed=1).positions for count in (3, 40))
    other = democho.simulate("homing", WALK, episodes=40, seed=2).positions
    assert np.array_equal(few, more[:3])
    assert len(np.unique(np.concatenate([more, other]), axis=0)) == 80


def test_ctrl_c_stops_every_thread_in_the_middle_of_a_long_episode():
    mission = Mission(robots=400, seconds=3600)
    Simulator(mission.replace(seconds=0.1)).run([STOP], [0])
    simulator, before = Simulator(mission, threads=2), threading.active_count()
    (timer := threading.Timer(0.2, _thread.interrupt_main)).start()
    with pytest.raises(KeyboardInterrupt):
        simulator.run([ATTRACTION] * 500, range(500))
    timer.join()
    assert threading.active_count() <= before


def test_the_files_hold_what_the_api_gives(command, tmp_path, monkeypatch):
    monkeypatch.setattr(Simulator, "portion", 2)
    expected = democho.simulate("aac", WALK, episodes=5, seed=8).positions
    for name in "a.csv", "a.npz":
        assert command("--episodes", 5, "--seed", 8, "--out", tmp_path / name).exit_code == 0
    assert np.array_equal(np.load(tmp_path / "a.npz")["positions"], expected)
    demonstrations = democho.load_demonstrations(tmp_path / "a.csv")
    assert np.array([demo.positions for demo in demonstrations]) == pytest.approx(expected, abs=6e-5)


def test_the_summary_gives_the_seed_and_true_figures(command):
    lines = command("--episodes", 30).stdout.splitlines()
    positions = democho.simulate("aac", WALK, episodes=30, seed=int(lines[0].split()[-1])).positions
    gaps = np.sort(np.linalg.norm(positions[:, None] - positions[:, :, None], axis=-1))[..., 1].mean(1)
    mean, _, deviation = next(line for line in lines if "nearest peer" in line).split()[-3:]
    assert (float(mean), float(deviation)) == pytest.approx((gaps.mean(), gaps.std(ddof=1)), abs=6e-4)


def test_a_gif_is_animated(command, tmp_path, monkeypatch):
    monkeypatch.setattr("democho.figures.animation.MOST_FRAMES", 7)
    assert command("--out", tmp_path / "a.gif").exit_code == 0
    assert Image.open(tmp_path / "a.gif").n_frames == 7


def test_an_unknown_suffix_is_refused_before_any_work(command, tmp_path):
    result = command("--episodes", 10**8, "--out", tmp_path / "a.txt")
    assert isinstance(result.exception, InputError)
    assert not (tmp_path / "a.txt").exists()


def test_compilation_is_announced_once_and_follows_a_helper_in_another_file(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "entry.py").write_text(
        "from democho_sim.compilation import compiled\nfrom helper import value\n"
        "@compiled\ndef entry():\n    return value()\nprint(entry())\n"
    )

    def run(value):
        helper = f"from democho_sim.compilation import stage\n@stage\ndef value():\n    return {value}\n"
        (source / "helper.py").write_text(helper)
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        ended = subprocess.run([sys.executable, "-B", "entry.py"], cwd=source, env=environment, capture_output=True)
        return int(ended.stdout), ended.stderr.count(b"Compiling")

    assert [run(1), run(1), run(2)] == [(1, 1), (1, 0), (2, 1)]
    for kept in (tmp_path / "cache").rglob("*.nb?"):
        kept.write_bytes(kept.read_bytes()[:50])
    assert [run(1), run(1)] == [(1, 1), (1, 0)]
    for kept in list((tmp_path / "cache").rglob("*.nb?")):  # neither readable nor replaceable, even by root
        kept.unlink()
        kept.mkdir()
    assert run(1) == (1, 1)
    assert not (source / "__pycache__").exists()


def python(code, folder=None, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run([sys.executable, "-B", *code], cwd=folder, env=environment, capture_output=True, text=True)


def test_the_cache_follows_stages_and_constants_in_other_packages(tmp_path):
    for package in "entry", "stages", "constants":
        (tmp_path / package).mkdir()
    (tmp_path / "entry" / "main.py").write_text(
        "from democho_sim.compilation import cache_folder, compiled\nfrom stages import helper\n"
        "@compiled\ndef entry():\n    return later()\n"
        "@compiled\ndef later():\n    return helper.value()\nprint(cache_folder(entry))\n"
    )

    def folder(factor, size):
        (tmp_path / "constants" / "sizes.py").write_text(f"SIZE = {size}\n")
        (tmp_path / "stages" / "helper.py").write_text(
            "from democho_sim.compilation import stage\nfrom constants.sizes import SIZE\n"
            f"@stage\ndef value():\n    return {factor} * SIZE\n"
        )
        return python(["-m", "entry.main"], tmp_path).stdout

    assert len({folder(1, 1), folder(2, 1), folder(1, 2)} - {""}) == 3


def test_a_second_process_loads_the_simulator_from_disk():
    """The cache rests on private parts of Numba, and forgives their failure, so only this shows that it works."""
    prepare()
    code = (
        "from democho.simulation import prepare; from democho_sim.drivers.small_swarms import advance; prepare();"
        "print(len(advance.stats.cache_hits), len(advance.stats.cache_misses))"
    )
    ended = python(["-c", code])
    assert (ended.stdout.split(), ended.stderr) == (["1", "0"], "")


def test_numba_without_its_compiler_gets_a_plain_message(tmp_path):
    (tmp_path / "stop.fsm").write_text(str(STOP))
    ended = python(["-m", "democho", "simulate", "aac", "stop.fsm"], tmp_path, NUMBA_DISABLE_JIT="1")
    assert ended.returncode
    assert "NUMBA_DISABLE_JIT is set" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_a_stage_can_print(tmp_path):
    script = tmp_path / "printing.py"
    script.write_text(
        "from democho_sim.compilation import compiled, stage\n"
        "@stage\ndef twice(x):\n    return 2 * x\n"
        "@stage\ndef show(x):\n    print('it is', twice(x))\n"
        "@stage\ndef between(x):\n    show(x)\n"
        "@compiled\ndef entry(x):\n    between(x)\n"
        "entry(21)\n"
    )
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    ended = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True, timeout=120)
    assert ended.stdout == "it is 42\n"
