import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from learner_samples import table_policy
from workbench_samples import tiny_mission

from democho import Controller, InputError, design, save_figures
from democho.figures.columns import COLUMN_INCHES
from democho.figures.diagram import diagram
from democho.figures.svg import svg_figure

RELEASED = Path(__file__).parents[1] / "released" / "0.1.0"
MACHINE = "--nstates 2 --s0 0 --rwm0 5 --n0 1 --n0x0 0 --c0x0 3 --p0x0 10 --w0x0 19.99 --s1 3"


def test_figures_are_vectors_one_column_wide_and_only_drawn_when_asked_for(tmp_path):
    missions = [tiny_mission().replace(name=r"$\nothing{$"), tiny_mission().replace(name="second", robots=3)]
    run = design(missions, budget=4000, seed=1, out=tmp_path / "run").folder
    assert not (run / "figures").exists()
    files = {path.name: path.read_bytes() for path in save_figures(run)}
    stems = "controller", "objective", "positions", "positions-second"
    assert set(files) == {f"{stem}.{kind}" for stem in stems for kind in ("pdf", "svg")}
    for stem in stems:
        pdf, svg = files[f"{stem}.pdf"], ElementTree.fromstring(files[f"{stem}.svg"])
        assert b"/FontFile2" in pdf
        assert not re.search(rb"/Subtype /(Type3|Image)", pdf)
        assert float(svg.get("width").removesuffix("pt")) == pytest.approx(72 * COLUMN_INCHES)


def test_a_design_with_no_folder_is_drawn_where_it_is_told_to(tmp_path):
    found = design(tiny_mission().replace(demonstrations=()), method="chocolate", budget=2000, seed=1)
    with pytest.raises(InputError, match="no folder"):
        save_figures(found)
    assert {path.stem for path in save_figures(found, tmp_path)} == {"controller", "positions"}


def test_an_earlier_run_is_drawn_alike_each_time_and_an_edited_figure_is_kept(tmp_path):
    first = {path: path.read_bytes() for path in save_figures(RELEASED / "finished", tmp_path)}
    (tmp_path / "objective.svg").write_text("mine")
    assert {path: path.read_bytes() for path in save_figures(RELEASED / "finished", tmp_path)} == first
    assert (tmp_path / "objective-edited-1.svg").read_text() == "mine"


@pytest.mark.parametrize("controller", [Controller.parse(MACHINE), table_policy(1)])
def test_a_diagram_keeps_every_word_apart_and_on_the_page(controller):
    svg = diagram(controller, with_key=False)
    figure = svg_figure(svg, COLUMN_INCHES)
    texts = figure.axes[0].texts
    assert [text.get_text() for text in texts] == re.findall(r">([^<]+)</text>", svg)
    boxes = [text.get_window_extent() for text in texts]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)
