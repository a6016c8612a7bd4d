import re
import subprocess
import sys

import numpy as np
import pytest
from picture_samples import TWO_STATES, chromium, sample_mission, sample_result, sample_runs

from democho.assessment import Judge
from democho.methods.records import Front
from democho.mission import Mission
from democho.objective.weights import LandmarkWeights
from democho.runs.report import render_report
from democho.runs.report.charts import line_chart, weight_charts
from democho.runs.report.scene import scene


def report(mission, result):
    return render_report(mission, result, *sample_runs(mission, max(len(result.assessment.stages), 1)))


def words(page):
    body = page[page.index("<main") : page.index("</main>")]
    return " ".join(re.sub(r"<[^>]+>", " ", body).split())


def test_the_verdict_comes_first_with_its_reason_and_its_yardsticks():
    text = words(report(sample_mission(), sample_result(verdict="not matched", reason="Nothing marks that place.")))
    opening = text[: text.index("The sketch and the swarm")]
    for part in ("Not matched", "Nothing marks that place.", "redrawn 5.5 cm", "By chance 81.5 cm", "88%"):
        assert part in opening
    for part in (
        "Black patch Be near",
        "Margin by iteration",
        "Pseudo-reality Partly matched",
        "seed 7",
        "--nstates 2",
    ):
        assert part in text


def test_a_front_is_listed_by_file():
    member = {"controller": TWO_STATES, "values": (7.5, 2)}
    front = Front(axes=("distance", "size"), members=[member | {"values": (9, 1)}], kept=member)
    text = words(report(sample_mission(), sample_result().model_copy(update={"front": front})))
    assert "File distance size controller.fsm 7.5 2 front/1.fsm 9 1" in text


def test_a_design_with_no_sketch_and_no_weights_claims_neither():
    text = words(report(sample_mission(times=()), sample_result(times=(), learned=False)))
    assert "objective 12,346" in text
    assert not any(part in text for part in ("Matched", "care about", "Margin", "demonstration"))


def test_each_stage_has_its_own_demonstrations():
    text = words(report(sample_mission(times=(60, None, 120)), sample_result(times=(60, 120))))
    assert "swarm at 60 s The demonstration Where robots are" in text
    assert "swarm at 120 s The 2 demonstrations, overlaid Where robots end" in text
    assert "As designed, at 60 s Matched" in text


def test_a_run_is_shown_on_the_paint_with_its_misses():
    dots = [{"points": [(x, 0)], "width": 0.5} for x in (-0.6, 0.6)]
    judge = Judge(Mission(robots=6, demonstrations=[{"strokes": dots}]))
    run = np.array([(-0.6, y) for y in (-0.2, -0.1, 0, 0.1, 0.2)] + [(0, 0.9)])
    (stage,) = scene(judge, [120], [[run]], None)["stages"]
    (shown,) = stage["samples"]
    assert (shown["off"], shown["caption"]) == ([[0, 0.9]], "5 of 6: wrong shares")
    assert stage["paint"].count("M") == 2
    assert "0.850 0.000" in shown["misses"]


def test_pseudo_reality_is_not_called_noisier_than_a_noisier_mission():
    text = words(report(sample_mission(noise={"wheels": 0.5}), sample_result()))
    assert "less for wheels (0.15, not 0.5)" in text


def test_a_large_swarm_with_many_demonstrations_stays_small_and_says_what_it_leaves_out():
    page = report(sample_mission(times=[None] * 1000, marks=100, robots=1000), sample_result())
    assert len(page) < 2_500_000
    assert "64 of the 1,000 demonstrations" in words(page)


def test_the_report_does_not_import_matplotlib():
    code = "import sys, democho.runs.report; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_weights_are_named_for_what_they_pay_for():
    blocks = {"a": (1, 1), "b": (-1, -0.5), "c": (1, -1), "d": (0.01, 0)}
    charts = weight_charts([LandmarkWeights(landmark=name, time=1, weights=w) for name, w in blocks.items()])
    assert {chart.landmark: chart.wish for chart in charts} == {"a": "near", "b": "away", "c": "mixed", "d": "slight"}
    assert weight_charts([LandmarkWeights(landmark="a", time=1, weights=(0, 0))]) == []


@pytest.mark.parametrize("values", [[0], [None, 3e-5], [-0.3, 2.5, None, 1], list(range(1000))])
def test_a_line_chart_holds_its_points(values):
    points = line_chart(values).points
    assert len(points) == sum(value is not None for value in values)
    assert all(0 <= x <= 1 and 0 <= y <= 1 for x, y in points)


def test_in_a_browser_it_loads_nothing_keeps_names_as_text_and_lights_the_diagram_in_step(tmp_path):
    name = "</script><b>R&D</b>"
    path = tmp_path / "report.html"
    path.write_text(report(sample_mission(name=name, description=name), sample_result()), "utf-8")
    with chromium() as browser:
        page, requests, errors = browser.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(path.as_uri())
        assert page.inner_text("h1") == name
        assert page.locator("svg.arena").count() == 7
        assert page.locator(".samples .astray").first.get_attribute("d")
        page.get_by_label("Time").fill("5")
        assert page.locator(".state .count").all_text_contents() == ["15 robots", "5 robots"]
        assert page.locator(".swarm .robots").first.get_attribute("d").startswith("M-0.458 ")
        assert (requests, errors) == ([path.as_uri()], [])
