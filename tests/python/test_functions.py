"""What the command line does, from Python."""

import io
import subprocess
import sys
import urllib.request

import numpy as np
import pytest

import democho
from democho import InputError, Mission
from democho.cli import app
from democho.core.progress import progress_bar
from democho.simulation import Simulator

WALK = "--nstates 1 --s0 0 --rwm0 30"
SMALL = Mission(robots=3, seconds=1, demonstrations=[{"points": [(0, 0), (0.1, 0), (0, 0.1)]}])
FUNCTIONS = {"studio": "open_studio", "figures": "save_figures"}  # these two names are those of packages


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_every_command_is_a_function():
    commands = [command.name or command.callback.__name__ for command in app.registered_commands]
    assert [name for name in commands if FUNCTIONS.get(name, name) not in democho.__all__] == []


def test_a_mission_made_in_python_is_checked_drawn_and_written(tmp_path):
    assert democho.check(SMALL, out=tmp_path / "a.png") == SMALL
    assert democho.template(SMALL, tmp_path / "b.png").read_bytes()[:4] == (tmp_path / "a.png").read_bytes()[:4]
    assert democho.convert(SMALL, tmp_path / "a.toml") == (tmp_path / "a.toml").read_text()
    assert democho.load_mission(tmp_path / "a.toml") == SMALL
    with pytest.raises(InputError, match="outside"):
        democho.check(SMALL.replace(demonstrations=[{"points": [(5, 5)]}]))


def test_a_summary_and_its_file_are_of_the_episodes_that_simulate_gives(tmp_path):
    runs = democho.simulate(SMALL, WALK, episodes=4, seed=1, out=tmp_path / "a.csv")
    summary = democho.summarise(SMALL, WALK, episodes=4, seed=1, out=tmp_path / "b.csv")
    assert (tmp_path / "a.csv").read_text() == (tmp_path / "b.csv").read_text()
    xs = runs.positions[..., 0].mean(1)
    assert summary.figures["mean x (m)"] == pytest.approx((xs.mean(), xs.std(ddof=1)), abs=1e-5)


def test_an_interrupted_design_resumes_while_its_traceback_is_kept(tmp_path):
    def interrupt(progress):
        raise KeyboardInterrupt

    (tmp_path / "marks.csv").write_text("x,y\n0,0\n0.1,0\n0,0.1\n")
    with pytest.raises(KeyboardInterrupt) as kept:
        democho.design(SMALL, tmp_path / "marks.csv", out=tmp_path / "run", budget=2000, seed=1, on_progress=interrupt)
    with pytest.raises(InputError, match="has not finished"):
        democho.load_design(tmp_path / "run")
    found = democho.resume(tmp_path / "run")
    assert kept.traceback
    assert found == democho.load_design(str(tmp_path / "run"))
    assert (found.mission, found.controller) == (SMALL, democho.design(SMALL, budget=2000, seed=1).controller)


def test_the_studio_serves_in_the_background_until_it_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr("democho.studio.designs.Designs.warm_up", lambda _: None)
    studio = democho.open_studio(tmp_path, port=0, browser=False)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(studio.address) as page:
        assert b"democho" in page.read()
    assert studio.address.partition("token=")[2] not in repr(studio)
    studio.stop()
    assert "stopped" in repr(studio)


@pytest.mark.parametrize(
    ("stream", "progress", "shown"), [(Terminal, True, True), (Terminal, False, False), (io.StringIO, True, False)]
)
def test_progress_shows_in_a_terminal_unless_it_is_switched_off(monkeypatch, stream, progress, shown):
    democho.simulate(SMALL, WALK)  # which may say that it compiles
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(Simulator, "portion", 2)
    monkeypatch.setattr(sys, "stderr", stream())
    democho.simulate(SMALL, WALK, episodes=5, progress=progress)
    assert "Simulating: 5 of 5 episodes" in sys.stderr.getvalue() if shown else not sys.stderr.getvalue()


def test_a_bar_leaves_what_is_printed_to_a_file_there(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stderr", Terminal())
    with progress_bar("Working"):
        print("a result")
    assert capsys.readouterr().out == "a result\n"


def test_a_design_imports_neither_pandas_nor_ipython():
    code = (
        f"import sys, democho; democho.design(democho.Mission(**{SMALL.model_dump()}), budget=2000);"
        "print(*{'pandas', 'IPython', 'democho.notebook'} & set(sys.modules))"
    )
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()


def test_positions_come_as_a_data_frame():
    runs = democho.simulate(SMALL, WALK, episodes=2, seed=1, times=[1, 0.5])
    table = democho.table(runs).set_index(["episode", "time", "robot"])
    assert len(table) == 2 * 2 * 3
    assert np.array_equal(table.loc[1, 0.5], runs.snapshots[1, 1])
    assert np.array_equal(table.loc[0, 1.0], runs.positions[0])
    with pytest.raises(InputError, match="Did you mean 'positions'"):
        democho.table(runs, "position")
