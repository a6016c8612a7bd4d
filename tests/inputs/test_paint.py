import json

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import pdist

from democho.core.errors import InputError
from democho.inputs import load_demonstrations, load_mission
from democho.inputs.mission_file import parse_mission, write_mission
from democho.mission import Area, Circle, Demonstration, Mission, Stroke, Wall
from democho.mission.checks import check_mission
from democho.mission.paint import marks_of, paint_shares, painted_parts, too_few_robots
from democho.mission.space import free_space
from democho.mission.summary import as_data, summarise


def square(x, y, half, **more):
    return Area(
        corners=[(x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)], **more
    )


def line(*points, **more):
    return Stroke(points=points, **more)


def ring(radius, start=0, end=2 * np.pi):
    return line(*((radius * np.cos(a), radius * np.sin(a)) for a in np.linspace(start, end, 40)), width=0.08)


def painted(*paint, points=(), **settings):
    strokes, areas = ([item for item in paint if isinstance(item, kind)] for kind in (Stroke, Area))
    return Mission(demonstrations=[Demonstration(points=points, strokes=strokes, areas=areas)], **settings)


def dues(mission):
    return sorted(part.robots for part in painted_parts(mission.demonstrations[0], mission))


def marks(mission):
    return marks_of(mission.demonstrations[0], mission)


BOX = [Wall(centre=c, size=s) for k in (-0.3, 0.3) for c, s in (((k, 0), (0.02, 0.62)), ((0, k), (0.62, 0.02)))]
FACE = (ring(0.9), ring(0.5, 3.6, 5.8), line((-0.3, 0.3), width=0.12), line((0.3, 0.3), width=0.12))
CASES = {
    "by area": (painted(square(-0.5, 0, 0.15), square(0.5, 0, 0.3)), [4, 16]),
    "by length": (painted(line((0, 0.5), (0.45, 0.5)), line((-0.9, 0), (0.9, 0))), [4, 16]),
    "a share and the rest": (painted(square(-0.5, 0, 0.15, share=0.75), square(0.5, 0, 0.3)), [5, 15]),
    "thirds": (painted(*(square(x, 0, 0.2, share=0.34) for x in (-0.6, 0, 0.6)), robots=21), [7, 7, 7]),
    "touching": (painted(line((-1, 0), (1, 0)), line((0, -1), (0, 1))), [20]),
    "one inside another": (painted(square(0, 0, 0.2, share=0.4), square(0, 0, 0.6, share=0.6)), [8, 12]),
    "twice the same": (painted(square(0, 0, 0.3, share=0.5), square(0, 0, 0.3, share=0.5)), [20]),
    "marks and paint": (painted(square(0, 0, 0.3), points=[(0, 0), (0.8, 0)]), [18]),
    "a speck": (painted(square(0, 0, 0.6), line((1, 0))), [1, 19]),
    "too small": (painted(line((0, 0))), [20]),
    "half outside": (painted(square(1.2, 0, 0.4)), [20]),
    "over a closed room": (
        painted(square(0, 0, 0.6), walls=BOX, start_regions=[Circle(centre=(0, 0.8), radius=0.3)]),
        [20],
    ),
    "fewer robots than parts": (painted(*(square(x, 0, 0.1) for x in (-0.6, 0, 0.6)), robots=2), [2 / 3] * 3),
}


@pytest.mark.parametrize("name", CASES)
def test_paint_shares_the_swarm(name):
    mission, expected = CASES[name]
    check_mission(mission)
    assert dues(mission) == pytest.approx(expected, abs=0.02)
    assert len(marks(mission)) == mission.robots
    assert pdist(marks(mission)).min() >= 0.07
    assert shapely.contains_xy(free_space(mission), *marks(mission).T).all()
    assert parse_mission(write_mission(mission), "a.toml", None) == mission


def test_marks_stand_on_a_bare_line_also_where_it_meets_an_area():
    mission = painted(line((-0.9, 0), (0.3, 0)), square(0.45, 0, 0.15))
    on_line = marks(mission)[marks(mission)[:, 0] < 0.28]
    assert len(on_line) >= 8
    assert np.abs(on_line[:, 1]).max() < 0.003
    assert paint_shares(mission.demonstrations[0], mission) == pytest.approx([0.5, 0.5], abs=0.02)


def test_callers_cannot_spoil_the_marks_for_each_other():
    mission = painted(*FACE)
    first = marks(mission).copy()
    marks(mission)[:] = 0
    assert np.array_equal(marks(mission), first)


@pytest.mark.parametrize(
    ("paint", "message"),
    [
        ([square(3, 0, 0.2)], "area 1 is outside the arena"),
        ([square(-0.5, 0, 0.2, share=0.7), square(0.5, 0, 0.2, share=0.7)], "add up to 140%"),
        ([square(0, 0, 0.2, share=0.5)], "no paint takes the other robots"),
        ([square(-0.5, 0, 0.2, share=1), square(0.5, 0, 0.2)], "leaves no robot"),
        ([line((0, 0), (0.5, 0), width=10)], "stroke 1 is 10 m wide"),
        ([square(0, 0, 20)], "area 1 is 40 m across"),
    ],
)
def test_paint_that_cannot_be_meant_is_refused(paint, message):
    with pytest.raises(InputError, match=message):
        check_mission(painted(*paint))


@pytest.mark.parametrize(
    "text",
    [
        '[[patches]]\nshape = "circle"\ncentre = [0.6, -0.5]\nradius = 30\ncolour = "black"',
        '[[patches]]\nshape = "circle"\ncentre = [20, 10]\nradius = 30\ncolour = "black"',
        '[[patches]]\nshape = "polygon"\ncorners = [[0, 0], [20, 0], [0, 20]]\ncolour = "white"',
        '[[start_regions]]\nshape = "rectangle"\ncentre = [0, 0]\nsize = [60, 40]',
        "[[walls]]\ncentre = [0, 0]\nsize = [50, 0.02]",
        "[[lights]]\nposition = [0, 1.5]\nheight = 45",
        "[arena]\nwall_height = 8",
    ],
)
def test_lengths_in_centimetres_are_refused(text):
    with pytest.raises(InputError, match="Lengths are metres: write"):
        parse_mission(f"format = 1\n{text}", "a.toml", None)


def test_a_number_of_robots_is_offered_that_shows_the_drawing():
    few = too_few_robots(painted(*FACE, robots=8))
    assert 15 < few.robots < 40
    assert too_few_robots(painted(*FACE, robots=few.robots)) is None
    assert few.message in summarise(painted(*FACE, robots=8))[-1]
    assert too_few_robots(painted(square(0, 0, 0.6), robots=2)) is None
    cramped = painted(*FACE, robots=8, start_regions=[Circle(centre=(0, 0), radius=0.14)])
    check_mission(cramped.replace(robots=too_few_robots(cramped).robots))


def test_flags_stand_beside_a_file_and_avoided_marks_are_listed_apart(tmp_path):
    (tmp_path / "bad.csv").write_text("x,y\n0.1,0.2\n")
    (tmp_path / "a.toml").write_text(
        'format = 2\n[[demonstrations]]\nfile = "bad.csv"\navoid = true\ntime = 30\n'
        "[[demonstrations]]\nanywhere = true\n[[demonstrations.strokes]]\npoints = [[-1, 0], [1, 0]]\n"
    )
    mission = load_mission(tmp_path / "a.toml")
    data = json.loads(json.dumps(as_data(mission)))
    assert ([len(d) for d in data["demonstrations"]], data["avoided"], data["avoided_times"]) == (
        [20],
        [[[0.1, 0.2]]],
        [30],
    )
    assert mission.followed[0].anywhere
    assert "false" not in write_mission(mission)


def test_a_run_folder_gives_its_demonstrations(tmp_path):
    mission = painted(*FACE)
    for name, text in {"mission.toml": write_mission(mission), "run.json": "{}", "report.html": "<p>"}.items():
        (tmp_path / name).write_text(text)
    assert load_demonstrations(tmp_path, Mission()) == mission.demonstrations
