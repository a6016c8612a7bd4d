"""Every reader gives back what was written, and meets anything else with a result or an InputError."""

import contextlib
import io
import math
import re

import openpyxl
import shapely
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from input_samples import FSM, argos, boxes
from PIL import Image

from democho.controller import BEHAVIOURS, CONDITIONS, Controller, State, StateMachine, Transition
from democho.core.errors import InputError
from democho.inputs import InputFile, load_mission, read_controller, read_demonstrations, read_mission
from democho.inputs.mission_file import parse_mission, write_mission
from democho.mission import Mission


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


AAC = load_mission("aac")
AWKWARD = ["", "nan", "inf", "-1", "0", "1e999", "1e-320", "9" * 400, "1,5", "true", '"', "''", "[]", "{}", "[[0]]"]
AWKWARD += ["\n", "\0", "#", ",", ";", "<", "--", "x", "y", "time", "circle", "é", "1979-05-27", "٣"]
coordinates = st.floats(-0.8, 0.8)
points = st.tuples(coordinates, coordinates)
swarms = st.lists(st.lists(points, min_size=1, max_size=5), min_size=1, max_size=3)


@st.composite
def damaged(draw, text):
    """The text with a few of its words or signs replaced."""
    pieces = re.findall(r"[\w.]+|\s+|.", text)
    words = [index for index, piece in enumerate(pieces) if piece[0].isalnum()]
    for _ in range(draw(st.integers(1, 3))):
        index = draw(st.sampled_from(words) | st.integers(0, len(pieces) - 1))
        pieces[index] = draw(st.sampled_from(AWKWARD) | st.sampled_from(pieces))
    return "".join(pieces).encode()


@st.composite
def corrupted(draw, data):
    start = draw(st.integers(0, len(data) - 1))
    return data[:start] + draw(st.binary(max_size=4)) + data[start + draw(st.integers(0, 8)) :]


def outcome(reader, name, data, *arguments):
    """The result, or None after a refusal that names the file."""
    try:
        return reader(InputFile(name, data), *arguments)
    except InputError as error:
        message = str(error)
    assert message.startswith(f"{name}: ")
    return None


@st.composite
def controllers(draw):
    def module(choices):
        chosen = draw(st.sampled_from(choices))
        ranges = [(st.integers if p.integer else st.floats)(p.low, p.high) for p in chosen.parameters]
        return chosen, draw(st.tuples(*ranges))

    count, states = draw(st.integers(1, 12)), []
    for i in range(count):
        others = [k for k in range(count) if k != i]
        targets = draw(st.lists(st.sampled_from(others), max_size=3)) if others else []
        states.append(State(*module(BEHAVIOURS), tuple(Transition(k, *module(CONDITIONS)) for k in targets)))
    return StateMachine(tuple(states))


@seeded(40)
@given(controllers())
def test_a_controller_survives_writing(controller):
    assert Controller.parse(str(controller)) == controller


@seeded(150)
@given(damaged(FSM))
def test_a_damaged_controller_is_refused_or_can_be_written_back(data):
    if controller := outcome(read_controller, "a.fsm", data):
        assert Controller.parse(str(controller)) == controller


lengths, angles = st.floats(0.01, 0.3), st.floats(-360, 360)
triangle = {"shape": "polygon", "corners": [(0, 0), (1, 0), (0, 1)], "holes": [[(0.1, 0.1), (0.2, 0.1), (0.1, 0.2)]]}
shapes = st.one_of(
    st.fixed_dictionaries({"shape": st.just("circle"), "centre": points, "radius": lengths}),
    st.fixed_dictionaries(
        {"shape": st.just("rectangle"), "centre": points, "size": st.tuples(lengths, lengths), "angle": angles}
    ),
    st.just(triangle),
)
missions = st.builds(
    Mission,
    name=st.text(min_size=1, max_size=20),
    description=st.text(max_size=20),
    robots=st.just(2),
    seconds=st.floats(60, 600),
    patches=st.lists(shapes.map(lambda shape: {**shape, "colour": "white"}), max_size=3),
    lights=st.lists(st.fixed_dictionaries({"position": points, "intensity": st.floats(0, 9)}), max_size=2),
    fixed_starts=st.sampled_from([(), ((0, 0), (0.5, 0.5, 90))]),
    noise=st.fixed_dictionaries({}, optional={"wheels": st.floats(0, 1)}),
    objective=st.none() | st.fixed_dictionaries({"kind": st.just("coverage"), "regions": st.lists(shapes, max_size=2)}),
    demonstrations=swarms.map(lambda drawn: [{"points": p, "time": 30 * k or None} for k, p in enumerate(drawn)]),
)


@seeded(60)
@given(missions)
def test_a_mission_survives_writing(mission):
    assert read_mission(InputFile("a.toml", write_mission(mission).encode())) == mission


@seeded(200)
@given(damaged(write_mission(load_mission("sac").replace(demonstrations=[{"points": [(0, 0)], "time": 9}]))))
def test_a_damaged_mission_is_refused_or_can_be_written_back(data):
    if mission := outcome(read_mission, "a.toml", data):
        assert parse_mission(write_mission(mission), "b.toml", None) == mission


@seeded(200)
@given(damaged(argos()))
def test_a_damaged_argos_file_is_refused_or_converts(data):
    if mission := outcome(read_mission, "a.argos", data):
        assert parse_mission(write_mission(mission), "b.toml", None) == mission


@seeded(30)
@given(st.lists(st.floats(1.1, 2), min_size=5, max_size=14), st.floats(-0.01, 0.01))
@example([2, 2, 2, 2, 1.8443267079223542, 1.1, 1.918332367884273], 0)
def test_any_star_of_boxes_gives_its_outline(radii, slack):
    turns = [2 * math.pi * k / len(radii) for k in range(len(radii))]
    corners = [(r * math.cos(turn), r * math.sin(turn)) for r, turn in zip(radii, turns, strict=True)]
    mission = read_mission(InputFile("a.argos", argos(walls=boxes(corners, slack)).encode()))
    assert not mission.walls
    reachable = mission.arena.geometry.buffer(-0.035)
    assert reachable.symmetric_difference(shapely.Polygon(corners).buffer(-0.04)).area < 0.003 * reachable.length


@seeded(100)
@given(
    swarms,
    st.sampled_from([",", ";", "\t", " "]),
    st.sampled_from(".,"),
    st.permutations(["Demo", "x", "Y", "note"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_table_gives_what_was_written(drawn, delimiter, decimal, order, encoding, newline):
    assume(delimiter != decimal)
    rows = [{"Demo": k, "x": x, "Y": y, "note": "é"} for k, swarm in enumerate(drawn) for x, y in swarm]
    lines = [order, *([str(row[name]).replace(".", decimal) for name in order] for row in rows)]
    data = newline.join(map(delimiter.join, lines)).encode(encoding)
    assert [list(d.points) for d in read_demonstrations(InputFile("a.csv", data), AAC)] == drawn


TABLES = [
    "demo,time,id,x (cm),y (cm)\n1,60,a,10,-20.5\n1,60,b,1.200,3\n",
    ",0,1\n0,0.1,0.2\n1,0.3,0.4\n",
    "# x y\n0 1\n",
]


@seeded(300)
@given(st.one_of(*map(damaged, TABLES), st.binary(max_size=30)))
def test_a_damaged_table_is_refused_or_lies_in_the_arena(data):
    for demonstration in outcome(read_demonstrations, "a.csv", data, AAC) or ():
        assert shapely.intersects_xy(AAC.arena.geometry, *demonstration.positions.T).all()


def saved(save):
    with contextlib.closing(io.BytesIO()) as stream:
        save(stream)
        return stream.getvalue()


@seeded(30)
@given(corrupted(saved(openpyxl.Workbook().save)))
def test_an_empty_workbook_gives_nothing_however_corrupted(data):
    assert outcome(read_demonstrations, "a.xlsx", data, AAC) is None


GRADIENT = Image.linear_gradient("L").resize((16, 16))


@seeded(25)
@given(st.one_of(*(corrupted(saved(lambda s, f=form: GRADIENT.save(s, f))) for form in ("PNG", "JPEG", "BMP", "GIF"))))
def test_a_picture_of_something_else_gives_nothing_however_corrupted(data):
    assert outcome(read_demonstrations, "a.png", data, AAC) is None
