"""From an empty arena to a downloaded controller, in real Chromium."""

import zipfile

from studio_driver import COMPILATION_MS, expect

from democho.controller import Controller
from democho.inputs import load_mission
from democho.objective.file import load_objective
from democho.runs import Run


def open_run(server, id):
    return Run.open(server.workspace / "runs" / id)


def small_blob(tab):
    tab.type("Robots", 8)
    tab.type("Duration", 60)
    tab.drag((0.3, 0.5), (0.6, 0.5), (0.6, 0.3), (0.3, 0.3))
    return tab.saved(), tab.id


def test_a_blob_gets_a_preview_cues_both_outcomes_an_export_and_a_longer_search(open_tab, server):
    tab = open_tab()
    page = tab.page
    page.get_by_text("Empty arena").click()
    page.get_by_label("Show a preview").check()
    drawn, drawing = small_blob(tab)
    expect(page.locator(".preview .swarm .robots").first).to_be_attached(timeout=COMPILATION_MS)
    tab.sees("with a guess at cues")
    tab.sees("at the drawn place")
    page.get_by_role("group", name="Shared over it").get_by_text("More").click()
    tab.press("Design")
    page.get_by_role("button", name="Design with these cues").dblclick(timeout=COMPILATION_MS)
    expect(page.locator(".outcome").get_by_text("cm from the sketch")).to_have_count(2, timeout=COMPILATION_MS)

    cued, plain = open_run(server, f"{drawing}-with-cues"), open_run(server, drawing)
    assert cued.result.assessment.stages[0].distance_cm < plain.result.assessment.stages[0].distance_cm / 2
    assert plain.mission == drawn == server.drawing(drawing)
    assert (cued.settings.modules, cued.settings.emphasis) == ("extended", {"even spread": 3})
    expect(page.locator(".verdict")).to_have_attribute("data-verdict", cued.result.verdict)
    tab.sees("you made it count 3 times")
    tab.sees(cued.controller.runs_on[:30], among="main")

    page.set_viewport_size({"width": 360, "height": 640})
    expect(page.get_by_role("button", name="Download")).to_be_in_viewport(ratio=1)
    export = tab.download("Download", "ARGoS export").path()
    with zipfile.ZipFile(export) as archive:
        assert Controller.parse(archive.read(f"{tab.id}/controller.fsm").decode()) == cued.controller
        assert f"{tab.id}/argos/experiment.argos" in archive.namelist()
    assert load_objective(tab.download("Download", "Objective").path()) == cued.result.objective
    assert "design report" in tab.download("Download", "Report").path().read_text("utf-8")

    tab.press("Search longer")
    page.wait_for_url("**/runs/*-2")
    longer = open_run(server, tab.id)
    assert (longer.settings.start, longer.plan.cues) == (str(cued.controller), cued.plan.cues)
    assert (longer.settings.budget, longer.settings.emphasis) == (6000, cued.settings.emphasis)
    for id in tab.id, drawing:
        page.get_by_label(f"Compare {id}", exact=True).check(timeout=COMPILATION_MS)
    tab.press("Compare two")
    expect(page.locator(".comparison .verdict")).to_have_count(2)

    page.locator(".comparison a.card").last.click()
    page.get_by_role("button", name="Not like this").first.click()
    tab.sees("something to avoid")
    assert [(len(shown.points), shown.avoid) for shown in tab.saved().demonstrations] == [(0, False), (8, True)]
    tab.drop({"export.zip": export.read_bytes()})
    tab.press("Open as a new drawing")
    tab.sees("export.zip in its arena")
    tab.press("Close")
    expect(page.get_by_label("Earlier designs")).to_be_hidden()
    assert tab.saved() == load_mission(cued.folder)


def test_a_design_with_cues_is_stopped_killed_and_carried_on_to_both_outcomes(open_tab, server):
    server.kill()
    server.budget = 2_000_000
    server.start()
    tab = open_tab("new")
    _, drawing = small_blob(tab)
    tab.page.get_by_label("It must run on real e-pucks").check()
    tab.press("Design")
    tab.page.get_by_role("button", name="Design with these cues").click(timeout=COMPILATION_MS)
    tab.sees("What it is aiming for", timeout=COMPILATION_MS)
    tab.press("Stop and keep the best")
    tab.sees("The search was stopped early.")
    cued = open_run(server, tab.id)
    kept = cued.result
    assert kept.stopped_early
    assert kept.controller

    tab.press("Carry on designing")
    tab.sees("The earlier result is kept")
    expect(tab.page.locator(".outcome").last).to_contain_text("Waiting")
    assert tab.download("Download", "Controller").path().read_text().strip() == kept.controller
    server.kill()
    server.start()
    tab.sees("The search was stopped early.")
    assert cued.result == kept

    tab.page.get_by_role("link", name="Drawing").click()
    tab.press("Design")
    tab.press("The floor cannot change")
    expect(tab.page.get_by_role("button", name="Design with these lamps")).to_be_visible()
    tab.press("Keep drawing")
    tab.page.reload()
    expect(tab.page.get_by_label("The floor cannot change")).to_be_checked()
    assert tab.id == drawing
