"""What an export holds, without running it."""

import io
import re
import subprocess
import sys
from importlib import resources
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from export_samples import AWKWARD, HOSTILE_NAME, PHOTOTAXIS, STOP, STOP_ON_BLACK, disc, needs_poppler, square
from PIL import Image
from scipy.spatial.distance import pdist
from typer.testing import CliRunner

import democho
from democho.argos.experiment import Experiment
from democho.argos.printing.plan import arena_plan, drawing_scale
from democho.argos.robots import robot_files
from democho.argos.starts import plan_starts
from democho.cli import app
from democho.core.errors import InputError
from democho.inputs.mission_file import write_mission
from democho.mission import PROFILES, Mission
from democho.mission.checks import check_mission
from democho.mission.colours import colour_at
from democho.mission.floor import compile_floor
from democho.mission.space import free_space, start_space


def numbers(element, attribute):
    return np.array(element.get(attribute).split(","), float)


def test_export_writes_both_folders(tmp_path):
    paths = democho.export("aac", str(STOP_ON_BLACK), tmp_path)
    assert {path.relative_to(tmp_path).as_posix() for path in paths} == {
        *(f"argos/{name}" for name in ("experiment.argos", "viewer.argos", "controller.lua", "floor.png")),
        *(f"robots/{name}" for name in ("controller.fsm", "automode.xml", "README.md", "arena-plan.pdf")),
        *(f"robots/{name}" for name in ("controller.lua", "host.xml")),
        *(f"robots/host/{path.name}" for path in (resources.files("democho_argos") / "host").iterdir()),
    }
    assert democho.load_controller(tmp_path / "robots/controller.fsm") == STOP_ON_BLACK
    assert (tmp_path / "robots/controller.lua").read_text() == (tmp_path / "argos/controller.lua").read_text()
    camera = ElementTree.parse(tmp_path / "argos/viewer.argos").find("visualization/qt-opengl/camera")
    assert [child.get("idx") for child in camera] == ["0"]  # beta48 refuses a child without one
    assert ElementTree.parse(tmp_path / "argos/experiment.argos").find("visualization") is None
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in paths)


def test_a_second_export_replaces_its_own_files_and_keeps_edited_ones(tmp_path):
    democho.export(AWKWARD["tiny"], STOP, tmp_path)
    (tmp_path / "argos/controller.lua").write_text("-- my work")
    democho.export(AWKWARD["tiny"], PHOTOTAXIS, tmp_path)
    assert [path.read_text() for path in tmp_path.rglob("*edited*")] == ["-- my work"]
    assert 'behaviour = "phototaxis"' in (tmp_path / "argos/controller.lua").read_text()
    assert democho.load_controller(tmp_path / "robots/controller.fsm") == PHOTOTAXIS


def test_a_run_folder_named_like_a_shipped_mission_stands_for_its_own_mission(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "aac").mkdir()
    (tmp_path / "aac/mission.toml").write_text(write_mission(Mission(seconds=7)))
    (tmp_path / "aac/controller.fsm").write_text(str(STOP))
    assert CliRunner().invoke(app, ["export", "aac", "--out", "out", "--target", "stock"]).exit_code == 0
    root = ElementTree.parse(tmp_path / "out/argos/experiment.argos")
    assert root.find("framework/experiment").get("length") == "7"
    assert root.find(".//differential_steering") is not None


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("aac --out out", "not a run folder"),
        ("aac stop.fsm --out out --target stok", "Did you mean 'stock'"),
        ("aac stop.fsm --out stop.fsm", "needs a folder"),
    ],
)
def test_bad_arguments_are_refused_and_nothing_is_written(tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "stop.fsm").write_text(str(STOP))
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, ["export", *words.split()], catch_exceptions=False)
    assert [path.name for path in tmp_path.iterdir()] == ["stop.fsm"]


def test_a_missions_name_stays_text_in_the_xml():
    experiment = Experiment(Mission(name=HOSTILE_NAME), STOP)
    files = experiment.files() | robot_files(experiment)
    for name in ("argos/experiment.argos", "argos/viewer.argos", "robots/automode.xml"):
        written = ElementTree.fromstring(files[name]).find(".//params").get("mission")
        assert written == re.sub("[\n\r\0]", " ", HOSTILE_NAME)


def test_traits_are_in_the_experiment_alone_and_are_read_back(tmp_path):
    noise = {"top_speed": 0.1, "wheel_bias": 0.05, "pause_rate": 0.5, "message_cap": 5, "shared_order": True}
    mission = Mission(robots=1, fixed_starts=[(0, 0)], noise=noise)
    files, usual = Experiment(mission, STOP).files(), Experiment(Mission(), STOP).files()
    assert files["argos/controller.lua"] == usual["argos/controller.lua"]
    assert "simulated_" not in usual["argos/experiment.argos"]
    democho.export(mission, STOP, tmp_path)
    assert democho.load_mission(tmp_path / "argos/experiment.argos").noise == mission.noise


def test_the_robots_xml_has_what_the_program_on_the_robot_reads():
    mission = Mission(seconds=12.5, noise=PROFILES["pseudo-reality"])
    root = ElementTree.fromstring(robot_files(Experiment(mission, STOP_ON_BLACK, "stock"))["robots/automode.xml"])
    assert root.find("framework/experiment").attrib == {"length": "13", "ticks_per_second": "10", "random_seed": "0"}
    controller = root.find("controllers/automode_controller[@id='automode']")
    assert controller.find("params").get("fsm-config") == str(STOP_ON_BLACK)
    assert [device.tag for device in controller.find("actuators")] == ["epuck_wheels", "epuck_range_and_bearing"]
    sensors = {device.tag.removeprefix("epuck_"): device.get("calibrated") for device in controller.find("sensors")}
    assert sensors == dict.fromkeys(["proximity", "light", "ground", "range_and_bearing"], "true") | {
        "omnidirectional_camera": None
    }
    assert controller.find("sensors/epuck_light").get("noise_level") == "0.9"


@pytest.mark.parametrize("name", ["off the origin", "tiny", "concave", "far light", "floor image"])
def test_the_floor_image_is_the_missions_floor_as_argos_stretches_it(name):
    mission = AWKWARD[name]
    files = Experiment(mission, STOP).files()
    arena = ElementTree.fromstring(files["argos/experiment.argos"]).find("arena")
    size, shades = numbers(arena, "size"), np.asarray(Image.open(io.BytesIO(files["argos/floor.png"])))[::-1]
    points = np.random.default_rng(1).uniform(*np.reshape(mission.arena.geometry.bounds, (2, 2)), (4000, 2))
    columns, rows = ((points / size[:2] + 0.5) * shades.shape[::-1]).astype(int).T
    expected = np.array([0, 128, 255])[colour_at(compile_floor(mission), points)]
    assert np.mean(shades[rows, columns] == expected) > 0.98
    assert size.min() >= 1
    for light in arena.iter("light"):
        assert (np.abs(numbers(light, "position") - numbers(arena, "center")) < size / 2).all()


@pytest.mark.parametrize("name", ["concave", "ring start", "several starts", "far light"])
def test_masks_and_walls_leave_the_start_space_and_nothing_else(name):
    mission = AWKWARD[name]
    starts, space = plan_starts(mission), start_space(mission)
    pieces = [shapely.Polygon(mask.corners) for mask in starts.masks]
    for mask, piece in zip(starts.masks, pieces, strict=True):
        assert piece.exterior.is_ccw
        assert piece.area == pytest.approx(piece.convex_hull.area)
        assert piece.contains(shapely.Point(mask.centre))
    clear_of_walls = free_space(mission).union(space.envelope.difference(mission.arena.geometry.buffer(0.045)))
    left = space.envelope.intersection(clear_of_walls).difference(shapely.union_all(pieces))
    assert left.symmetric_difference(space).area < 0.03 * space.area


@pytest.mark.parametrize("region", [disc(0, 0, 0.19), {"shape": "rectangle", "centre": (0, 0), "size": (2, 0.01)}])
def test_a_crowded_start_gives_each_robot_room_of_its_own(region):
    check_mission(mission := Mission(start_regions=[region]))
    boxes = np.array([draw.bounds for draw in plan_starts(mission).draws]).reshape(20, 2, 2)
    assert pdist(boxes.mean(1)).min() - np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1).max() >= 0.07
    assert shapely.intersects_xy(start_space(mission).buffer(1e-6), boxes[..., 0], boxes[..., 1]).all()


def test_fixed_starts_keep_their_places_and_draw_a_heading_where_argos_can():
    starts = plan_starts(AWKWARD["fixed starts"])
    assert [(draw.first, draw.bounds) for draw in starts.draws] == [(1, (0.5, 0.5, 0.5, 0.5))]
    assert [robot.position for robot in starts.posed] == [(0, 0), (-0.5, 0), (-0.43, 0), (1.191, 0)]
    assert starts.posed[0].heading == 90


@needs_poppler
def test_the_plan_is_to_scale_and_lists_every_part():
    walls = [{"centre": (0.02 * i + 0.1, 1.9), "size": (0.01, 0.05)} for i in range(40)]
    mission = Mission(
        name=HOSTILE_NAME[:-2],
        arena={"corners": square(0, 0, 2)},
        walls=walls,
        patches=[disc(1, 1, 0.4, colour="black")],
    )
    pdf = arena_plan(mission)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    assert all(words in text for words in ("Scale 1:20", "radius 400", "W40", "2000", "$x^$"))
    command = ["pdftoppm", "-gray", "-singlefile", "-r", "127", "-"]  # five pixels to a millimetre
    page = np.asarray(
        Image.open(io.BytesIO(subprocess.run(command, input=pdf, capture_output=True, check=True).stdout))
    )
    assert (page[560:630] < 60).sum(1).max() / 5 == pytest.approx(800 / drawing_scale(mission), abs=1)


def test_an_export_does_without_matplotlib(tmp_path):
    code = (
        "import sys, democho; democho.export('aac', '--nstates 1 --s0 1', '.'); sys.exit('matplotlib' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


def test_a_run_folder_takes_no_other_controller(tmp_path):
    (tmp_path / "run.json").write_text("{}")
    (tmp_path / "controller.fsm").write_text(str(STOP))
    democho.export(AWKWARD["tiny"], STOP, tmp_path)
    with pytest.raises(InputError, match="another controller"):
        democho.export(AWKWARD["tiny"], PHOTOTAXIS, tmp_path)
    assert democho.load_controller(tmp_path / "robots/controller.fsm") == STOP


@pytest.mark.filterwarnings("error:Glyph")
def test_the_plan_says_when_no_font_has_a_character(monkeypatch, caplog):
    monkeypatch.setattr("democho.figures.fonts._installed", list)
    arena_plan(Mission(name="Σμήνος Рой سرب"))
    assert not caplog.text
    arena_plan(Mission(name="群"))
    assert "no font on this computer" in caplog.text
