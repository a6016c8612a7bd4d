import json
import sys
from pathlib import Path

import pytest
from input_samples import argos
from PIL import Image, ImageDraw

from democho.cli import main
from democho.inputs import load_mission


@pytest.fixture
def democho(monkeypatch, capsys, tmp_path):
    """Run a command in an empty folder, for its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    def run(command):
        monkeypatch.setattr(sys, "argv", ["democho", *command.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("template aac --out notes/sketch.png", "sketch.png: a part of this path is a file"),
        ("design aac --out notes/run", "run: a part of this path is a file"),
        ("design aac --device gpu --out run", "Did you mean 'cuda'?"),
        ("design acc", "Did you mean 'aac'?"),
    ],
)
def test_a_slip_is_named_and_leaves_nothing_behind(democho, tmp_path, command, message):
    (tmp_path / "notes").touch()
    status, _, errors = democho(command)
    assert status == 2
    assert message in errors
    assert [path.name for path in tmp_path.iterdir()] == ["notes"]


def test_missions_lists_each_with_its_description(democho):
    status, out, _ = democho("missions")
    assert status == 0
    assert load_mission("cfa").description in next(line for line in out.splitlines() if line.startswith("cfa "))


def test_check_says_and_draws_what_it_understood(democho):
    status, out, _ = democho("check homing")
    assert status == 0
    assert "5 of 20 marks at 120 s" in out
    assert Image.open(out.split()[-1]).format == "PNG"


def test_check_prints_demonstrations_as_json(democho):
    Path("marks.csv").write_text("x (cm);y (cm)\n10;-20,5\n")
    _, out, _ = democho("check aac --demos marks.csv --json")
    assert json.loads(out)["demonstrations"] == [[[0.1, -0.205]]]


def test_check_passes_no_control_characters_to_the_terminal(democho):
    Path("lab.toml").write_text('format = 1\nname = "a\\u001b[2J"')
    status, out, _ = democho("check lab.toml")
    assert status == 0
    assert "\x1b" not in out


@pytest.mark.parametrize(("command", "hint"), [("check AAC", "Did you mean 'aac'"), ("check aac --demo a", "--demos")])
def test_a_misspelling_gets_a_suggestion_and_status_2(democho, command, hint):
    status, out, err = democho(command)
    assert (status, out) == (2, "")
    assert hint in err


def test_a_template_can_be_drawn_on_and_is_never_overwritten_unasked(democho):
    assert democho("template homing --out sketch.png")[0] == 0
    image = Image.open("sketch.png")
    ImageDraw.Draw(image).circle((image.width / 2, image.height / 2), 10, "red")
    image.save("sketch.png")
    assert democho("template homing --out sketch.png")[0] == 2
    assert democho("check homing --demos sketch.png --out sketch.png")[0] == 2
    _, out, _ = democho("check homing --demos sketch.png --json")
    assert json.loads(out)["demonstrations"] == [[pytest.approx([0, 0], abs=0.005)]]


def test_convert_writes_the_same_mission(democho):
    Path("lab.argos").write_text(argos())
    assert democho("convert lab.argos --out lab.toml")[0] == 0
    assert load_mission("lab.toml") == load_mission("lab.argos")
    assert democho("convert lab.argos")[1] == Path("lab.toml").read_text()


def test_a_converted_mission_is_refused_until_its_compiled_floor_is_added(democho, caplog):
    Path("lab.argos").write_text(argos(""))
    assert democho("convert lab.argos --out lab.toml")[0] == 0
    assert "any walls that they add" in caplog.text
    assert "may also add walls" in Path("lab.toml").read_text()
    assert "the floor is missing" in democho("check lab.toml --json")[2]
    with Path("lab.toml").open("a") as file:
        file.write('[[patches]]\nshape = "circle"\ncentre = [0, 0]\nradius = 0.3\ncolour = "black"\n')
    assert democho("check lab.toml --json")[0] == 0
