"""What Jupyter shows, and the notebook that is shipped."""

import pkgutil
from pathlib import Path
from types import SimpleNamespace

import nbclient
import nbformat
import pytest
from bs4 import BeautifulSoup
from IPython.core.formatters import DisplayFormatter
from learner_samples import random_table
from picture_samples import chromium

import democho
from democho.lessons.lesson import Lesson
from democho.notebook import VIEWS, register

NOTEBOOK = Path(__file__).parents[2] / "examples" / "sketch-to-study.ipynb"
MARKUP = '"></iframe></script><u id="mine">$x$ & co</u>'
LONGEST_REPR = 600


@pytest.fixture(scope="module")
def show():
    formatter = DisplayFormatter()
    register(SimpleNamespace(display_formatter=formatter))
    return lambda value: formatter.formatters["text/html"].lookup(value)(value)


@pytest.fixture(scope="module")
def found():
    marks = [{"points": [(0, 0), (0.1, 0), (0, 0.1)]}]
    mission = democho.Mission(name=MARKUP, description=MARKUP, robots=3, seconds=2, demonstrations=marks)
    return democho.design(mission, budget=2000, seed=1, optimizer="pymoo")


@pytest.fixture(scope="module")
def things(found):
    mission, result = found.mission, found.result
    simulations = [democho.simulate(each, random_table()) for each in (mission, mission.replace(demonstrations=()))]
    parts = [result.objective, result.assessment, result.front, democho.assess(mission, simulations[0].positions)]
    return [found, mission, mission.noise, found.controller, random_table(), *parts, *simulations]


def test_each_view_is_named_by_the_module_of_its_class():
    for name, view in VIEWS.items():
        assert pkgutil.resolve_name(f"democho.{name}").__module__ == f"democho.{name.partition(':')[0]}"
        assert callable(pkgutil.resolve_name(f"democho.notebook.{view}"))


def test_everything_shows_itself_and_users_text_stays_text(show, things):
    for thing in things:
        cell = BeautifulSoup(show(thing), "html.parser")
        pages = [BeautifulSoup(frame["srcdoc"], "html.parser") for frame in cell("iframe")]
        assert cell(["img", "table", "iframe"])
        assert not any(part.find("u") for part in (cell, *pages))
    assert MARKUP in BeautifulSoup(show(things[1]), "html.parser").text


def test_reprs_are_short(found, things):
    for thing in *things, found.result, democho.load_mission("aac"), *democho.load_mission("aac").demonstrations:
        assert len(repr(thing)) < LONGEST_REPR


def test_a_designs_tables_hold_its_figures(found):
    result = found.result
    assert democho.table(found).distance_cm.tolist() == [result.assessment.stages[0].distance_cm]
    assert democho.table(found, "variations").name.tolist() == [each.name for each in result.assessment.variations]
    assert democho.table(found, "terms").share.sum() == pytest.approx(1)
    assert democho.table(found, "iterations").episodes.tolist() == [each.episodes for each in result.iterations]
    assert democho.table(result.front).controller[0] == result.front.kept.controller


def test_a_lesson_shows_its_curve_and_its_animation(show):
    files = {"weights.csv": "w\n1\n", "learning-curve.csv": "trial,score\n1,0.5\n"}
    taught = Lesson(("reaching, seed 1",), files | {"learning-curve.png": b"curve", "animation.gif": b"film"})
    pictures = [picture["src"].partition(";")[0] for picture in BeautifulSoup(show(taught), "html.parser")("img")]
    assert pictures == ["data:image/png", "data:image/gif"]
    assert democho.table(taught).to_dict("list") == {"trial": [1], "score": [0.5]}


def test_the_replay_plays_in_a_frame_that_fits_it(show, found):
    with chromium() as browser:
        page = browser.new_page()
        page.set_content(show(found))
        frame = page.frames[1]
        frame.wait_for_function("document.querySelector('.player input')?.value > 0")
        page.wait_for_function("document.querySelector('iframe').style.height !== '640px'")
        assert frame.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_the_shipped_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    client, bars = nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}), []
    process = client.process_message

    def overhear(message, *place):
        if message["msg_type"] == "update_display_data":
            bars.append(message["content"]["data"]["text/plain"])
        return process(message, *place)

    monkeypatch.setattr(client, "process_message", overhear)
    client.execute()
    results = [output.data for cell in cells for output in cell.outputs if output.output_type == "execute_result"]
    assert len(results) == 9
    assert all("text/html" in result for result in results)  # IPython would hide a view that fails
    assert results[1]["text/plain"].startswith("<Design for 'gather': matched")
    assert "democho is better" in results[-1]["text/plain"]
    assert "Comparing: 15 of 15 designs" in bars
    assert any(bar.endswith("of 2,000 episodes at most") for bar in bars)
