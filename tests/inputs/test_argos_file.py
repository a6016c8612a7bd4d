import pytest
import shapely
from input_samples import DEMO_CHO, REAL, ROBOTS, SQUARE, argos, box, boxes, needs_real_files
from PIL import Image

from democho.core.errors import InputError
from democho.inputs import InputFile, load_mission, read_demonstrations, read_mission
from democho.mission import Circle, Light, Noise, Rectangle

ELL = [(-1, -1), (1, -1), (1, 1), (0.2, 1), (0.2, 0), (-1, 0)]
PATCH = '<circle position="0,0" radius="0.2" color="black"/>'


def read(text):
    return read_mission(InputFile("lab.argos", text.encode()))


def test_a_demo_cho_file_gives_its_whole_mission():
    mission = read(argos())
    assert (mission.name, mission.robots, mission.seconds, mission.walls) == ("lab", 5, 90, ())
    white, black = mission.patches
    assert (white.colour, white.size, white.angle, black.colour) == ("white", (0.4, 0.2), -30, "black")
    assert mission.lights == (Light(position=(0, -1.3), height=0.4, intensity=3),)
    assert mission.noise == Noise(wheels=0.15, light=0.9, ground=0, message_loss=0.9, message_range=0.5)
    assert mission.start_regions == (Circle(centre=(0, 0), radius=0.8),)
    assert mission.demonstrations[0].points == ((-0.5, -0.5), (-0.4, -0.5))


@pytest.mark.parametrize("corners", [SQUARE, ELL, [(-2, -1), (2, -1), (0, 2)]], ids=["square", "concave", "triangle"])
@pytest.mark.parametrize("slack", [-0.02, 0, 0.05], ids=["gaps", "exact", "overlaps"])
def test_the_boxes_give_the_outline(corners, slack):
    mission = read(argos(walls=boxes(corners, slack)))
    inner_face = shapely.Polygon(corners).buffer(-0.005, join_style="mitre")
    assert mission.arena.geometry.symmetric_difference(inner_face).area < 0.01
    assert mission.walls == ()


def test_inner_walls_keep_their_height_even_if_they_meet_or_cross_the_outer_one():
    closed_room = boxes([(0.1, -0.8), (0.4, -0.8), (0.4, -0.5), (0.1, -0.5)])
    mission = read(argos(extra=box(0, 0.1, 2.2, height=0.2) + box(0.8, -0.3, 0.4, height=0.03) + closed_room))
    assert mission.arena.geometry.area == pytest.approx(1.99**2)
    assert [wall.height for wall in mission.walls] == [0.2, 0.03, 0.08, 0.08, 0.08, 0.08]


def test_a_cylinder_becomes_a_post():
    mission = read(
        argos(extra='<cylinder radius="0.1" height="0.2" movable="false"><body position="0,0,0"/></cylinder>')
    )
    post = shapely.union_all([wall.geometry for wall in mission.walls])
    assert post.hausdorff_distance(shapely.Point(0, 0).buffer(0.1)) < 0.004


def test_starts_come_from_the_loop_functions_before_the_arena():
    spawn = '<spawnRectangle center="0,0.5" angle="0" width="0.7" height="0.25"/>'
    assert read(argos(DEMO_CHO + spawn)).start_regions == (Rectangle(centre=(0, 0.5), size=(1.4, 0.5)),)
    assert read(argos(DEMO_CHO + '<epuck position="0.1,0.2"/>', robots=ROBOTS.replace("5", "1"))).fixed_starts == (
        (0.1, 0.2),
    )
    assert read(argos(PATCH)).start_regions == (Rectangle(centre=(-0.5, -0.45), size=(0.8, 0.9)),)
    placed = '<e-puck id="epuck0"><body position="0.1,0.2,0" orientation="45,0,0"/></e-puck>'
    assert read(argos(PATCH, robots=placed)).fixed_starts == ((0.1, 0.2, 45),)


def test_a_grid_gives_fixed_starts():
    grid = ROBOTS.replace('"uniform"', '"grid" center="0,0,0" distances="0.2,0.4,0" layout="2,2,1"').replace("5", "4")
    assert set(read(argos(PATCH, robots=grid)).fixed_starts) == {(x, y) for x in (-0.1, 0.1) for y in (-0.2, 0.2)}


def test_the_loop_functions_give_the_swarm_size_if_the_arena_has_no_robots():
    assert read(argos(robots="")).robots == 7


def test_a_floor_image_is_read_from_disk_but_not_from_an_upload(tmp_path):
    Image.new("L", (4, 4)).save(tmp_path / "floor.png")
    text = argos("", floor=f'source="image" path="{tmp_path}/floor.png"')
    (tmp_path / "lab.xml").write_text(text)
    assert load_mission(tmp_path / "lab.xml").floor_image.size == (4, 3)
    with pytest.raises(InputError, match="refers to another file"):
        read(text)


def test_an_external_entity_is_not_followed(tmp_path):
    (tmp_path / "patch.xml").write_text(PATCH)
    doctype = f'<!DOCTYPE a [<!ENTITY patch SYSTEM "{(tmp_path / "patch.xml").as_uri()}">]><argos-configuration>'
    with pytest.raises(InputError, match="entities, which are not followed"):
        read(argos("&patch;").replace("<argos-configuration>", doctype))


def test_a_demo_cho_file_may_have_a_plain_floor():
    mission = read(argos('<demo><epuck position="0.1,0.2"/></demo>'))
    assert (mission.patches, mission.demonstrations[0].points) == ((), ((0.1, 0.2),))


def test_a_file_with_demonstrations_is_demo_chos_but_other_loop_functions_are_named(caplog):
    assert read(argos()) == read(argos(label="aggregation_single"))
    (warning,) = caplog.messages
    assert "'aggregation_single'" in warning


@pytest.mark.parametrize("config", ["--fsm-config --nstates 1 --s0 1", "--nstates 1 --s0 1 --brd0 0"])
def test_a_chocolate_string_may_be_written_as_labs_do(config):
    assert read(argos().replace("--nstates 1 --s0 1", config)) == read(argos())


def generated(start, shape="Square"):
    description = (
        f"--m homing --a tetragon --as 2 --r 5 --ip {start} --np 2 --p0 Circle --ps0 0.3 --pcx0 -0.5 --pcy0 0.5 "
        f"--pc0 white --p1 {shape} --ps1 0.6 --pcx1 0.2 --pcy1 -0.4 --pc1 black "
    )
    return argos(f'<params dist_radius="0.5" mission_description="{description}"/>', label="generic_homing")


def test_a_generated_mission_has_its_patches_and_starts_in_its_description():
    mission = read(generated("'uniform'"))
    square, disc = mission.patches
    assert (square.centre, square.size, square.colour) == ((0.2, -0.4), (0.6, 0.6), "black")
    assert (disc.centre, disc.radius, disc.colour, mission.start_regions) == ((-0.5, 0.5), 0.3, "white", ())
    assert read(generated("'oneside' 1")).start_regions[0].geometry.bounds == (-0.995, -0.995, 0.995, 0)
    (bare,) = read(generated("'notpatches'")).start_regions
    assert bare.geometry.area == pytest.approx(1.99**2 - square.geometry.area - disc.geometry.area, abs=0.005)


SEQUENCE = "<demo>" + '<epuck id="a" position="0,0"/><epuck id="b" position="0.1,0"/>' * 2 + "</demo>"
REFUSED = [
    (argos('<params number_robots="20"/>'), "floor is drawn by compiled loop functions"),
    (argos(PATCH, label="chocolate_cfa"), "may also add walls.*'chocolate_cfa' is not known to read them"),
    (generated("'uniform'", "Star"), "--p1 in mission_description"),
    (generated("'middle'"), "--ip in mission_description"),
    (argos(walls=""), "walls are built by compiled"),
    (argos(walls=boxes(SQUARE, -0.2)), "do not close an arena"),
    (argos(walls=boxes(SQUARE, -0.2) + boxes([(0, 0), (0.5, 0), (0, 0.5)])), "do not close an arena"),
    (argos(walls=boxes(SQUARE).split("\n", 1)[1]), r"open near \(-?0.00, -1.00\)"),
    (argos().replace("e-puck", "foot-bot"), "its robot is the foot-bot"),
    (argos().replace("--s0 1", "--s0 1 --cle0 4"), "not Chocolate's .it uses --cle"),
    (argos().replace("automode_controller", "automode_controller_bt"), "<automode_controller_bt>"),
    (argos().replace("epuck_wheels", "differential_steering"), "stock e-puck"),
    (argos(PATCH + SEQUENCE), "several snapshots"),
    (argos().replace('second="10"', 'second="20"'), "line 3, <experiment>: ticks_per_second is 20"),
    (argos().replace('length="90"', 'length="0"'), "set length"),
    (argos().replace('radius="0.2"', 'radius="nan"'), "line 5, <circle>: radius='nan'"),
    (argos().replace('radius="0.2"', 'radius="-1"'), "line 5, <circle>: radius.*greater than 0"),
    (argos().replace('color="black"', 'colour="black"'), "'color' is missing.*'colour'"),
    (argos().replace("<circle", "<cirle"), "Did you mean 'circle'"),
    (argos().replace("nois_std_deviation", "noise_std_dev"), "noise_std_dev is set"),
    (argos(extra=box(0, 0, 0.1).replace("false", "true")), "robots can push"),
    (argos().replace("-0.4,-0.5", "-1.4,-0.5"), "demonstration 1, mark 2 .* outside"),
    (argos()[:-30], "not well-formed XML.*line"),
    ("<svg/>", "not an ARGoS experiment"),
]


@pytest.mark.parametrize(("text", "message"), REFUSED, ids=[message for _, message in REFUSED])
def test_what_cannot_be_simulated_is_refused(text, message):
    with pytest.raises(InputError, match=rf"^lab\.argos: .*{message}"):
        read(text)


def test_an_argos_file_can_lend_its_demonstrations():
    assert read_demonstrations(InputFile("lab.argos", argos().encode())) == read(argos()).demonstrations


@needs_real_files
@pytest.mark.parametrize(("name", "demonstrations"), [("homing", 1), ("aac", 5), ("sac", 5), ("cfa", 5)])
def test_the_published_missions_are_the_shipped_ones(name, demonstrations):
    real, shipped = load_mission(REAL / f"{name}.argos"), load_mission(name)
    assert [len(d.points) for d in real.demonstrations] == [20] * demonstrations
    assert real.arena.geometry.hausdorff_distance(shipped.arena.geometry) < 0.006
    assert (real.walls, real.lights, real.noise) == (shipped.walls, shipped.lights, shipped.noise)


@needs_real_files
@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("chocolate-aac.xml", "floor is drawn by compiled"),
        ("vanilla-aggregation.argos", "floor is drawn by compiled"),
        ("demofruit-sequence.argos", "not Chocolate's.*walls are built by compiled.*several snapshots"),
    ],
)
def test_published_files_that_do_not_hold_a_mission_say_why(name, reason):
    with pytest.raises(InputError, match=reason):
        load_mission(REAL / name)
