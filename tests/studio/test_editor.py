"""Drawing, in real Chromium."""

import io

import numpy as np
import pytest
from picture_samples import TWO_STATES
from PIL import Image, ImageDraw
from scipy.spatial.distance import pdist
from studio_driver import COMPILATION_MS, expect

from democho.inputs import load_mission
from democho.inputs.mission_file import write_mission
from democho.mission.paint import marks_of
from democho_sim import ROBOT_RADIUS

TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True, "is_mobile": True}


def near(value):
    return pytest.approx(value, abs=0.015)


def marks(tab, index=0):
    mission = tab.saved()
    return marks_of(mission.demonstrations[index], mission)


def test_strokes_share_the_swarm_at_a_legal_spacing_and_undo_one_by_one(open_tab):
    tab = open_tab("new")
    tab.drag((-0.7, 0.3), (-0.4, 0.3))
    tab.drag((0.4, -0.3), (0.7, -0.3))
    both = marks(tab)
    assert len(both) == 20
    assert pdist(both).min() >= 0.07
    assert 8 <= (both[:, 0] < 0).sum() <= 12
    tab.keys("Control+z")
    assert (marks(tab)[:, 0] < 0).all()
    tab.press("Redo")
    assert (marks(tab) == both).all()
    tab.type("Robots", 30)
    tab.sees("30 of 30 on paint")


def test_lines_areas_placing_and_erasing(open_tab):
    tab = open_tab("new")
    tab.press("Place")
    tab.drag((0, 0.8))
    tab.press("Line")
    tab.drag((-0.9, 0), (0.9, 0))
    placed, *line = marks(tab)
    assert list(placed) == near([0, 0.8])
    assert [y for _, y in line] == near([0] * 19)
    tab.press("Erase")
    tab.drag((0.07, 0), (1, 0))
    assert marks(tab)[1:, 0].max() < 0.1
    assert len(marks(tab)) == 20
    tab.press("Clear")
    tab.press("Area")
    tab.drag((0, 0), (0.6, 0), (0.6, 0.6), (0, 0.6))
    assert np.abs(marks(tab) - 0.3).max() < 0.3 + ROBOT_RADIUS + 0.01  # a robot may just touch the outline


def test_the_arena_is_drawn_moved_resized_and_deleted(open_tab):
    tab = open_tab("new")
    for tool, *path in [
        ("Disc", (0.5, 0.5), (0.7, 0.5)),
        ("Wall", (-0.8, 0), (-0.2, 0.01)),
        ("Light", (0, 1.35)),
        ("Start", (0, -0.6), (0.4, -0.6)),
        ("Box", (-0.7, 0.3), (-0.3, 0.6)),
    ]:
        tab.press(tool)
        tab.drag(*path)
    tab.press("White")
    tab.drag((-0.3, 0.6), (-0.1, 0.8))
    tab.drag((0.5, 0.5), (0.4, 0.3))
    tab.drag((0.6, 0.3), (0.7, 0.3))
    mission = tab.saved()
    disc, box = mission.patches
    assert (*disc.centre, disc.radius, disc.colour) == near((0.4, 0.3, 0.3, "black"))
    assert (*box.geometry.bounds, box.colour) == near((-0.7, 0.3, -0.1, 0.8, "white"))
    assert (*mission.walls[0].size, mission.walls[0].angle) == near((0.6, 0.03, 0))
    assert (*mission.lights[0].position, mission.start_regions[0].radius) == near((0, 1.35, 0.4))

    for place in (0, 1.35), (-0.5, 0), (0, -0.6), (-0.5, 0.5):
        tab.drag(place)
        tab.keys("Delete")
    tab.press("Shape")
    tab.drag((-0.8, -0.6), (-0.2, -0.1), (-0.2, -0.6), (-0.8, -0.1))  # a bow tie
    tab.saved()
    tab.type("Arena width", 4.904)
    mission = tab.saved()
    assert (mission.lights, mission.walls, mission.start_regions) == ((), (), ())
    assert [patch.shape for patch in mission.patches] == ["circle", "polygon", "polygon"]
    assert (mission.arena.geometry.bounds[2], mission.patches[0].centre[0]) == near((2.452, 0.8))


def test_the_outer_wall_is_reshaped_but_never_crosses_itself_or_passes_the_limits(open_tab):
    tab = open_tab("new")
    tab.press("Rectangle arena")
    square = tab.saved().arena
    tab.press("Select")
    tab.drag((1.226, 0.6))
    tab.drag((1.226, 0), (-1.5, 0))
    tab.sees("cannot cross itself")
    assert tab.saved().arena == square
    tab.drag((1.226, 0), (0, 0))
    notched = tab.saved()
    assert notched.arena.geometry.area == pytest.approx(0.75 * square.geometry.area, rel=0.01)

    tab.press("Disc")
    tab.drag((-0.5, 0))
    tab.type("x", 20)
    inside = tab.saved()
    tab.type("Arena width", 10)
    tab.sees("less than or equal to 25")
    assert tab.saved() == inside


def test_a_robot_in_a_wall_shows_at_once_is_kept_and_stops_a_design(open_tab):
    tab = open_tab("new")
    tab.press("Wall")
    tab.drag((-0.5, 0), (0.5, 0))
    tab.press("Place")
    tab.drag((0, 0.5))
    tab.press("Select")
    tab.drag((0, 0.5), (0, 0), release=False)
    tab.sees("1 robot is inside a wall.")
    tab.page.mouse.up()
    tab.saved()
    tab.page.reload()
    tab.press("Design")
    tab.sees("Put that right")
    tab.type("Robots", 2000)
    tab.drag((0, 0), (0, 0.5))
    tab.sees("2000 robots do not fit")


def test_demonstrations_are_copied_varied_and_set_at_several_times(open_tab):
    tab = open_tab("new")
    tab.press("Place")
    tab.drag((0.3, 0.5), (0.6, 0.5))
    tab.saved()
    tab.press("Copy")
    tab.press("Vary")
    expect(tab.page.get_by_role("button", name="Demonstration 3")).to_be_visible()
    tab.press("Earlier step")
    tab.sees("be at 60 s")
    tab.drag((-0.5, -0.5))
    tab.saved()
    tab.type("Duration", 60)
    first, copy, varied, earlier = tab.saved().demonstrations
    assert first == copy != varied
    assert list(varied.positions.mean(0)) == pytest.approx([0.45, 0.5], abs=0.04)
    assert (varied.time, earlier.time) == (None, 30)
    tab.press("Remove")
    assert tab.saved().demonstrations == (first, copy, varied)


def test_the_keyboard_alone_draws(open_tab):
    tab = open_tab("new")
    tab.keys("l", "Shift+ArrowLeft", " ", *["Shift+ArrowUp"] * 4, " ")
    line = marks(tab)
    assert np.ptp(line[:, 1]) > 0.7
    tab.keys("n", "Shift+ArrowRight", "ArrowRight")
    assert list(marks(tab).mean(0) - line.mean(0)) == near([0.11, 0])
    tab.keys("d", "Enter", "Escape", "n", "Control+d")
    assert len(tab.saved().patches) == 2
    tab.keys("?")
    tab.sees("Undo, redo")


def test_on_a_tablet_a_finger_paints_and_two_zoom(open_tab):
    tab = open_tab("new", **TABLET)
    tab.touch([(-0.5, 0.5), (-0.3, 0.5), (0, 0.5)])
    painted = marks(tab)
    assert np.abs(painted[:, 1] - 0.5).max() < 0.16
    width = tab.pixel((1, 0))[0] - tab.pixel((0, 0))[0]
    tab.touch([(-0.2, 0), (-0.3, 0), (-0.4, 0)], [(0.2, 0), (0.3, 0), (0.4, 0)])
    assert (marks(tab) == painted).all()
    assert tab.pixel((1, 0))[0] - tab.pixel((0, 0))[0] == pytest.approx(2 * width, rel=0.05)
    assert tab.page.evaluate("document.documentElement.scrollWidth") == TABLET["viewport"]["width"]


def test_dropped_tables_profiles_and_pictures_join_the_drawing(open_tab):
    tab = open_tab("new")
    profile = b"format = 2\nwheels = 0.2\nmessage_cap = 5\nshared_order = true\n"
    files = {"a.csv": b"x (cm);y (cm)\n10,5;20\n", "bad.csv": b"x,y\n9,9\n", "lab.toml": profile}
    tab.drop(files)
    tab.sees("bad.csv: ")
    tab.press("Close")
    mission = tab.saved()
    assert ([d.points for d in mission.demonstrations], mission.noise.wheels) == ([((0.105, 0.2),)], 0.2)
    assert mission.noise.traits == {"message_cap": 5, "shared_order": True}

    picture, png = Image.open(tab.download("Files", "Download a template").path()), io.BytesIO()
    ImageDraw.Draw(picture).circle((picture.width / 2, picture.height / 4), picture.width / 8, "red")
    picture.save(png, "PNG")
    tab.drop({"drawn.png": png.getvalue()})
    tab.sees(" found. If that")
    tab.press("Add as a demonstration")
    tab.sees("Added 1 demonstration")
    assert marks(tab, 1)[:, 1].mean() > 0.4
    assert tab.saved().demonstrations[1].paint
    tab.drop({"drawn.png": png.getvalue()})
    tab.press("Use as the floor")
    tab.sees("Remove the floor picture")
    assert tab.saved().floor_image.size == (2.452, 2.452)


def test_a_mission_dropped_on_the_gallery_opens_and_a_controller_plays_in_it(open_tab):
    tab, mission = open_tab(), load_mission("sac").replace(name="<b>Ours</b> & theirs")
    tab.drop({"ours.toml": write_mission(mission).encode()})
    expect(tab.page.get_by_label("Name")).to_have_value(mission.name)
    assert tab.saved() == mission
    tab.drop({"best.txt": TWO_STATES.encode()})
    tab.sees("Stand still", timeout=COMPILATION_MS)
    tab.press("Close")
    tab.page.get_by_label("Gallery").click()
    tab.sees(mission.name)


def test_two_tabs_keep_both_versions(open_tab):
    first = open_tab("examples/homing")
    first.type("Robots", 11)
    first.saved()
    original = first.id
    second = open_tab(f"drawings/{original}")
    first.page.route("**/api/drawings/*", lambda r: r.abort() if r.request.method == "GET" else r.continue_())
    second.type("Robots", 12)
    second.saved()
    first.type("Robots", 13)
    first.sees("also changed elsewhere")
    first.press("Carry on with mine")
    assert (first.saved().robots, first.server.drawing(original).robots) == (13, 12)
    assert first.id != original


def test_a_tab_that_comes_back_shows_what_the_other_saved(open_tab):
    first = open_tab("examples/homing")
    first.type("Robots", 11)
    first.saved()
    second = open_tab(f"drawings/{first.id}")
    second.type("Robots", 12)
    second.saved()
    first.page.evaluate("dispatchEvent(new Event('focus'))")
    expect(first.page.get_by_role("spinbutton", name="Robots")).to_have_value("12")


def test_a_stroke_waits_for_a_silent_server_and_another_tab_leaves_it_alone(open_tab):
    tab = open_tab("new")
    tab.page.route("**/api/enclose", lambda route: route.abort())
    tab.press("Area")
    tab.drag((0, 0), (0.6, 0), (0.6, 0.6))
    tab.page.wait_for_url("**/drawings/*")
    open_tab()
    assert not tab.server.drawing(tab.id).demonstrations
    tab.page.unroute("**/api/enclose")
    assert len(marks(tab)) == 20


def test_an_objective_stays_until_a_patch_moves_from_under_it(open_tab):
    tab, objective = open_tab("examples/aac"), load_mission("aac").objective
    tab.press("Disc")
    tab.drag((0.8, 0))
    assert tab.saved().objective == objective
    tab.drag((0, 0.6), (-0.2, 0.6))
    tab.sees("Undo brings both back")
    assert tab.saved().objective is None
    tab.press("Undo")
    tab.type("Arena width", 4.904)
    assert tab.saved().objective.regions[0].geometry.area > objective.regions[0].geometry.area
    tab.press("Remove the objective")
    assert tab.saved().objective is None


def test_designing_nothing_says_what_to_do_and_leaves_no_file(open_tab, server):
    tab, before = open_tab("new"), set(server.workspace.glob("missions/*"))
    tab.press("Design")
    tab.sees("First paint")
    assert set(server.workspace.glob("missions/*")) == before


def test_edits_and_strokes_outlive_a_killed_server_and_a_closed_tab(open_tab, server):
    tab = open_tab("new")
    tab.drag((0, 0.5))
    painted, id = marks(tab), tab.id
    server.kill()
    for tool, *path in [
        ("Disc", (0.5, 0)),
        ("Shape", (-0.8, 0), (-0.4, 0), (-0.4, 0.4)),
        ("Earlier step", (0, -0.5)),
        ("Paint", (0.6, -0.5)),
        ("Light", (0, -1.3)),
    ]:
        tab.press(tool)
        tab.drag(*path)
    tab.sees("Kept in this browser")
    tab.page.close()
    server.start()
    tab = open_tab(f"drawings/{id}")
    mission = tab.saved()
    assert ([patch.shape for patch in mission.patches], len(mission.lights)) == (["circle", "polygon"], 1)
    last, earlier = mission.demonstrations
    assert (marks_of(last, mission) == painted).all()
    assert (earlier.time, *marks_of(earlier, mission).mean(0)) == pytest.approx((60, 0.3, -0.5), abs=0.07)
    assert (tab.id, "draft" in tab.page.evaluate("Object.keys(localStorage).join()")) == (id, False)


def test_paint_is_erased_given_a_share_and_reloaded_as_paint(open_tab):
    tab = open_tab("new")
    tab.press("Area")
    tab.drag((-0.9, -0.3), (-0.2, -0.3), (-0.2, 0.3), (-0.9, 0.3))
    tab.press("Line")
    tab.drag((0.2, 0), (1, 0))
    tab.press("Erase")
    tab.drag((-0.55, 0.4), (-0.55, -0.6), (0.6, -0.6), (0.6, 0.4))
    tab.saved()
    tab.page.reload()
    tab.page.wait_for_selector(".canvas .painted path", state="attached")
    tab.drag((0.9, 0))
    tab.type("Share", "22,5")
    tab.page.get_by_label("Anywhere").check()
    (shown,) = tab.saved().demonstrations
    assert ([stroke.share for stroke in shown.strokes], len(shown.areas), shown.anywhere) == ([None, 0.225], 2, True)
    tab.type("Robots", 3)
    tab.page.get_by_role("button", name="Use ").click()
    assert tab.saved().robots > 3
    tab.page.get_by_label("Not like this").check()
    assert not tab.saved().followed


def test_undo_erasing_and_the_swarm_need_no_server(open_tab):
    tab = open_tab("new")
    tab.drag((-0.8, 0), (0.8, 0))
    tab.saved()
    tab.page.route("**/api/**", lambda route: route.abort())
    tab.press("Area")
    tab.drag((0, 0.4), (0.5, 0.4), (0.5, 0.8))
    tab.keys("Control+z", "e")
    tab.drag((0, 0))
    tab.type("Robots", 12)
    expect(tab.page.locator(".canvas .painted path")).to_have_count(2)
    tab.page.unroute("**/api/**")
    mission = tab.saved()
    assert (mission.robots, len(mission.demonstrations[0].strokes), mission.demonstrations[0].areas) == (12, 2, ())


def test_a_moved_patch_offers_to_take_its_paint_and_typed_figures_stay(open_tab):
    tab = open_tab("new")
    tab.drag((0, 0.5))
    tab.press("Box")
    tab.drag((-0.3, 0.2), (0.3, 0.8))
    tab.type("x", 0.5)
    tab.press("Take the drawing along")
    assert list(marks(tab).mean(0)) == pytest.approx([0.5, 0.5], abs=0.03)
    tab.type("Angle", 22.5)
    tab.type("Reached by", 500)
    tab.sees("is not between 0.1 and 120")
    assert tab.saved().patches[0].angle == 22.5
    tab.type("Arena width", 3.125)
    tab.type("Arena depth", "2,5")
    tab.press("Rectangle arena")
    assert tab.saved().arena.geometry.bounds == (-1.5625, -1.25, 1.5625, 1.25)
    tab.page.get_by_role("spinbutton", name="Robots").fill("7")
    tab.keys("Escape")
    assert tab.saved().robots == 20


def test_a_file_joins_the_step_shown_and_a_problem_is_found_from_its_notice(open_tab):
    tab = open_tab("new")
    tab.drag((0, 0.5))
    tab.press("Earlier step")
    tab.page.route("**/api/upload", lambda route: None)
    tab.drop({"a.csv": b"x,y\n0.1,0.2\n"})
    expect(tab.page.get_by_role("progressbar", name="Reading a.csv")).to_be_visible()
    tab.page.unroute("**/api/upload")
    tab.sees("Added 1 demonstration")
    assert [shown.time for shown in tab.saved().demonstrations] == [None, 60]
    tab.drag((1.2, 1.2))
    tab.press("Demonstration 2")
    tab.press("Show me")
    tab.sees("Stroke 1 is outside the arena")
    tab.keys("Delete")
    expect(tab.page.locator(".problem")).to_be_hidden()

    tab.page.get_by_role("spinbutton", name="Robots").fill("7")
    tab.keys("Enter", "Control+z")
    assert tab.saved().robots == 20
    tab.page.get_by_label("Resize the drawing").uncheck()
    tab.page.reload()
    expect(tab.page.get_by_label("Resize the drawing")).not_to_be_checked()
    tab.keys(*["Shift+ArrowUp"] * 12)
    expect(tab.page.locator(".pen")).to_be_in_viewport()


def test_a_far_light_says_how_far_it_is_and_a_drag_keeps_it_there(open_tab):
    tab = open_tab("new", viewport={"width": 1024, "height": 700}, locale="de-DE")
    tab.press("Light")
    tab.drag((0, 1.35))
    tab.type("y", "4,5")
    expect(tab.page.locator(".canvas .light text")).to_have_text("+3.0 m")
    tab.drag((0, 1.52), (0.1, 1.52))
    assert list(tab.saved().lights[0].position) == near([0.1, 4.5])
    for part in tab.page.locator(".saved"), tab.page.get_by_role("button", name="Design", exact=True):
        expect(part).to_be_in_viewport(ratio=1)


def test_a_drawing_is_renamed_duplicated_and_restored_and_its_template_finds_it(open_tab, server):
    tab = open_tab("examples/homing")
    tab.page.get_by_label("Name").fill("Two cats")
    tab.keys("Enter")
    tab.page.wait_for_url("**/drawings/two-cats")
    template = tab.download("Files", "Download a template")
    tab.page.get_by_label("Gallery").click()
    for name in "Duplicate Two cats", "Remove Two cats copy", "Remove":
        tab.press(name)
    tab.page.get_by_text("Removed (1)").click()
    tab.press("Restore")
    tab.sees("two-cats-copy.toml")

    picture, png = Image.open(template.path()), io.BytesIO()
    ImageDraw.Draw(picture).circle((picture.width / 2, picture.height / 3), picture.width / 10, "red")
    picture.save(png, "PNG")
    before = len(server.drawing("two-cats").demonstrations)
    tab.drop({"photo.png": png.getvalue()})
    tab.page.get_by_label("Arena", exact=True).select_option("Your drawing two-cats")
    tab.press("Open")
    tab.press("Add as a demonstration")
    tab.page.wait_for_url("**/drawings/two-cats")
    assert len(tab.saved().demonstrations) == before + 1


def test_a_tab_tells_of_a_missing_studio_and_never_saves_into_another_workspace(open_tab, server, tmp_path):
    tab, own = open_tab("new"), server.workspace
    tab.drag((0, 0.5))
    tab.saved()
    assert "token" not in tab.page.url
    server.kill()
    tab.sees("The studio is not running")
    tab.press("Files")
    tab.page.get_by_text("Download the mission").click()
    tab.sees("Nothing was downloaded. The studio is not running")
    tab.type("Robots", 9)
    server.workspace = tmp_path
    server.start()
    tab.sees("another workspace")
    server.kill()
    server.workspace = own
    server.start()
    assert tab.saved().robots == 9
    expect(tab.page.locator("#connection")).to_be_hidden()
    assert not (tmp_path / "missions").exists()
