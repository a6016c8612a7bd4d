import numpy as np
import pytest
from PIL import Image

from democho.core import limits
from democho.core.errors import InputError
from democho.inputs import InputFile, load_mission, load_profile, read_mission
from democho.inputs.mission_file import parse_mission, write_mission
from democho.mission import PROFILES, Noise
from democho.mission.checks import IN_A_WALL, OUTSIDE, mark_problems
from democho.mission.floor import compile_floor

DISC = '[[patches]]\nshape = "circle"\ncentre = [0, 0]\nradius = 0.3\ncolour = "black"\n'
DIVIDER = "[[walls]]\ncentre = [0, 0]\nsize = [0.02, 3]\n"
LEFT_START = '[[start_regions]]\nshape = "circle"\ncentre = [-0.6, 0]\nradius = 0.4\n'


def parse(text):
    return parse_mission(f"format = 1\n{text}", "lab.toml", None)


def marks(*points):
    return f"[[demonstrations]]\npoints = {[list(point) for point in points]}\n"


@pytest.fixture
def lab(tmp_path):
    Image.fromarray(np.array([[0, 255], [128, 128]], np.uint8)).save(tmp_path / "floor.png")
    (tmp_path / "marks.csv").write_text("x,y\n0.1,0.2\n")
    (tmp_path / "robots.toml").write_text("format = 1\nwheels = 0.2\n")
    (tmp_path / "lab.toml").write_text(
        'format = 1\nnoise = "robots.toml"\n[floor_image]\nfile = "floor.png"\nsize = [2, 2]\n'
        '[[demonstrations]]\nfile = "marks.csv"\ntime = 30\n',
        encoding="utf-8-sig",
    )
    return tmp_path / "lab.toml"


def test_files_beside_a_mission_are_read_and_then_written_inline(lab):
    mission = load_mission(lab)
    assert (mission.name, mission.noise) == ("lab", Noise(wheels=0.2))
    assert [(d.points, d.time) for d in mission.demonstrations] == [(((0.1, 0.2),), 30)]
    shades = compile_floor(mission).shades
    assert (shades[-200, 200], shades[-200, -200], shades[200, 200]) == (0, 255, 128)
    assert parse_mission(write_mission(mission), "copy.toml", None) == mission


@pytest.mark.parametrize(
    "reference",
    ['noise = "{}/robots.toml"', '[floor_image]\nfile = "{}/floor.png"', '[[demonstrations]]\nfile = "{}/marks.csv"'],
)
def test_an_upload_follows_no_path(lab, reference):
    with pytest.raises(InputError, match="refers to another file"):
        read_mission(InputFile("lab.toml", f"format = 1\n{reference.format(lab.parent)}".encode()))


def test_demos_replace_those_of_a_mission_even_if_they_are_gone(lab):
    other = (lab.parent / "marks.csv").rename(lab.parent / "other.csv")
    mission = load_mission(lab, demos=[other], profile="pseudo-reality")
    assert (mission.demonstrations[0].time, mission.noise) == (None, PROFILES["pseudo-reality"])


def test_a_run_folder_stands_for_its_mission(tmp_path):
    (tmp_path / "mission.toml").write_text(write_mission(load_mission("sac")))
    assert load_mission(tmp_path) == load_mission("sac")


def test_a_run_folder_is_not_mistaken_for_the_shipped_mission_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "aac").mkdir()
    (tmp_path / "aac" / "mission.toml").write_text("format = 1\nrobots = 3")
    assert load_mission("./aac").robots == 3
    with pytest.raises(InputError, match="both a shipped mission and a folder"):
        load_mission("aac")


def test_noise_is_a_name_or_a_table():
    assert parse('noise = "pseudo-reality"').noise == PROFILES["pseudo-reality"]
    assert parse("[noise]\nlight = 0.5").noise == Noise(light=0.5)


def test_the_robots_traits_are_read_and_are_written_only_if_they_are_used(tmp_path):
    (tmp_path / "lab.toml").write_text("format = 2\ntop_speed = 0.1\nmessage_cap = 5\nshared_order = true\n")
    mission = load_mission("aac", profile=tmp_path / "lab.toml")
    assert mission.noise == Noise(top_speed=0.1, message_cap=5, shared_order=True)
    text = write_mission(mission)
    assert text.startswith("format = 2")
    assert "stall_rate" not in text
    assert parse_mission(text, "aac.toml", None) == mission


@pytest.mark.parametrize("line", ["top_speed = 12", "message_cap = 0", "message_cap = true", "shared_order = 2"])
def test_a_trait_out_of_bounds_is_named(line):
    with pytest.raises(InputError, match=line.split()[0]):
        parse(f"[noise]\n{line}")


def test_a_profile_is_versioned_and_spelt_right(tmp_path):
    path = tmp_path / "lab.toml"
    for text, message in [("wheels = 0.1", "format = 2"), ("format = 1\nwheel = 0.1", "Did you mean 'wheels'")]:
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            load_profile(path)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'homing'"):
        load_mission("homming")


def test_a_later_format_is_refused():
    with pytest.raises(InputError, match=r"format 3.*Upgrade"):
        parse_mission("format = 3", "lab.toml", None)


REFUSED = [
    ("robot = 5", "unknown key 'robot'. Did you mean 'robots'"),
    (DISC + DISC.replace("centre", "center"), "patches 2: unknown key 'center'. Did you mean 'centre'"),
    (DISC.replace("circle", "cirle"), "Did you mean 'circle'"),
    (DISC.replace("black", "Black"), "patches 1, colour.*Did you mean 'black'"),
    (DISC.replace('shape = "circle"', ""), "say which shape"),
    (DISC + "robots = 5", "belongs at the top"),
    (DISC.replace("0.3", "nan"), "patches 1, radius.*finite"),
    (DISC.replace("0.3", "0,3"), "not valid TOML.*line 5"),
    (DISC.replace("[0, 0]", "[0, 5, 0, 3]"), "patches 1, centre.*4 entries"),
    (DISC.replace("[0, 0]", "[5, 5]"), "patch 1 lies wholly outside"),
    ("seconds = inf", "seconds.*finite"),
    ("robots = true", "robots.*not true or false"),
    ("ticks_per_second = 20", "always 10 ticks a second"),
    (f"robots = {limits.ROBOTS + 1}", "robots.*2000"),
    (DIVIDER * (limits.WALLS + 1), "walls.*limit is 1,000"),
    ("[arena]\ncorners = [[0, 0], [1, 1], [1, 0], [0, 1]]", "arena, corners.*crosses itself"),
    ("[arena]\ncorners = [[0, 0], [0.05, 0], [0, 0.05]]", "no room for a robot"),
    (LEFT_START.replace("0.4", "0.1"), "20 robots do not fit in the start region"),
    (LEFT_START.replace("-0.6", "5"), "no start region has room"),
    ("robots = 2000", "do not fit in the arena"),
    ("fixed_starts = [[0, 0]]", "1 fixed starts for 20 robots"),
    ("robots = 2\nfixed_starts = [[0, 0], [0.05, 0, 90]]", "fixed starts 1 and 2 overlap"),
    ("robots = 1\nfixed_starts = [[1.21, 0]]", "fixed start 1 at .* in a wall"),
    (marks((0, 0)) + marks((0, 0), (2, 0)), r"demonstration 2, mark 2 at \(2, 0\) is outside the arena"),
    (DIVIDER + marks((0, 0)), "mark 1 .* is inside a wall"),
    (DIVIDER + LEFT_START + marks((-0.5, 0), (0.5, 0)), "mark 2 .* is walled off"),
    (marks((0, 0)) + "time = 121", "after the mission ends"),
    ('[[demonstrations]]\nfiel = "a.csv"', "Did you mean 'file'"),
    ('[objective]\nkind = "time-in-region"', "has no region"),
    ('[floor_image]\npng = "AAAA"\nsize = [1, 1]', "floor_image: this is not an image"),
    ("floor_missing = true", "the floor is missing"),
    ("a = " + "[" * 5000, "not valid TOML"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_a_bad_mission_is_refused_with_the_place(text, message):
    with pytest.raises(InputError, match=rf"^lab\.toml: .*{message}"):
        parse(text)


def test_marks_may_overlap_walls_and_each_other():
    mission = parse(DIVIDER + LEFT_START + marks((-0.02, 0), (-0.03, 0), (-1.22, 0)))
    assert len(mission.demonstrations[0].points) == 3


def test_a_door_has_to_be_wider_than_a_robot():
    def divided(door):
        walls = "".join(f"[[walls]]\ncentre = [0, {y * (1 + door / 2)}]\nsize = [0.02, 2]\n" for y in (1, -1))
        return parse(walls + LEFT_START + marks((0.5, 0)))

    assert divided(0.08).demonstrations
    with pytest.raises(InputError, match="walled off"):
        divided(0.06)


def test_every_bad_mark_is_listed():
    mission = parse(DIVIDER).replace(demonstrations=[{"points": [(0.5, 0), (0, 0)]}, {"points": [(9, 9)]}])
    assert [(p.demonstration, p.mark, p.reason) for p in mark_problems(mission)] == [(0, 1, IN_A_WALL), (1, 0, OUTSIDE)]


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit of 20 MB"):
        InputFile("lab.toml", bytes(limits.FILE_BYTES + 1))
