import functools
import io

import numpy as np
import pytest
import shapely
from input_samples import REAL, needs_real_files
from PIL import Image, ImageDraw, ImageOps
from scipy.spatial.distance import cdist

from democho.core.errors import InputError
from democho.figures.template import draw_template
from democho.inputs import InputFile, load_demonstrations, load_mission, read_demonstrations
from democho.mission import Mission
from democho.mission.view import view_bounds

AAC = load_mission("aac")
DOTS = np.array([(0, -0.6), (0.1, -0.5), (0, 0.6), (-0.8, 0.3), (1.15, 0), (0.3, -0.6)])
template = functools.cache(lambda mission: draw_template(mission).convert("RGB"))


class Canvas:
    """A picture to draw on in metres."""

    def __init__(self, mission=AAC, image=None, bounds=None):
        self.image = image or template(mission).copy()
        self.left, _, right, self.top = bounds or view_bounds(mission)
        self.scale, self.pen = self.image.width / (right - self.left), ImageDraw.Draw(self.image)

    def pixels(self, points):
        return [((x - self.left) * self.scale, (self.top - y) * self.scale) for x, y in points]

    def dots(self, points, colour="red", radius=0.03):
        r = radius * self.scale
        for x, y in self.pixels(points):
            self.pen.ellipse((x - r, y - r, x + r, y + r), fill=colour)
        return self

    def line(self, points, colour="black", width=3):
        self.pen.line(self.pixels(points), fill=colour, width=width)
        return self


def read(image, mission=AAC, form="PNG", rotation=None, **options):
    stream = io.BytesIO()
    image.save(stream, form, **options)
    file = InputFile(f"sketch.{form.lower()}", stream.getvalue())
    return read_demonstrations(file, mission, rotation=rotation)[0].positions


def assert_same_marks(found, drawn, within=0.012):
    assert len(found) == len(drawn)
    assert cdist(found, drawn).min(axis=0).max() < within


def top_view(mission, marks):
    """As another program draws it: off centre, grey floor white, white floor grey, and a lamp."""
    canvas = Canvas(image=Image.new("RGB", (700, 900), "white"), bounds=(-1.3, -2.1, 1.5, 1.5))
    canvas.line([*mission.arena.corners, mission.arena.corners[0]], "grey", 1)
    for patch in mission.patches:
        canvas.dots([patch.centre], {"black": "black", "white": "grey"}[patch.colour], patch.radius)
    return canvas.dots([(0, -1.7)], "gold", 0.13).dots(marks, "lime").image


TREATMENTS = {
    "as it is": lambda image: read(image),
    "halved, as a poor JPEG": lambda image: read(image.reduce(2), form="JPEG", quality=40),
    "stretched": lambda image: read(image.resize((1500, 800)), form="JPEG"),
    "on a larger canvas": lambda image: read(ImageOps.expand(image, (90, 20, 10, 60), "white")),
    "cropped": lambda image: read(image.crop((14, 10, image.width - 4, image.height - 50))),
    "turned": lambda image: read(image.rotate(180)),
}


@pytest.mark.parametrize("colour", ["red", "black"])
@pytest.mark.parametrize("treatment", TREATMENTS)
def test_dots_are_read_where_they_were_drawn(treatment, colour):
    assert_same_marks(TREATMENTS[treatment](Canvas().dots(DOTS, colour).image), DOTS)


def test_dots_that_touch_are_told_apart():
    drawn = [(0.5, 0), (0.555, 0), (0.61, 0.01), (-0.5, 0), (-0.452, 0), (-0.476, 0.042), *DOTS]
    assert_same_marks(read(Canvas().dots(drawn).image), drawn)


def test_a_stroke_takes_the_robots_that_the_dots_leave():
    stroke = [(-0.9, -0.3), (0, -0.7), (0.9, -0.3)]
    found = read(Canvas().line(stroke).dots([(0, 0.5)]).image, form="JPEG")
    assert_same_marks(found[:1], [(0, 0.5)])
    assert len(found) == 20
    assert shapely.distance(shapely.LineString(stroke), shapely.points(found[1:])).max() < 0.02
    assert np.ptp(found[1:, 0]) > 1.5


def test_filled_regions_share_the_swarm_and_stop_at_the_wall():
    found = read(Canvas().dots([(-0.5, 0)], "blue", 0.3).dots([(1.0, 0)], "#7f7f7f", 0.27).image)
    near = cdist(found, [(-0.5, 0), (1.0, 0)]) < 0.3
    assert near.any(axis=1).all()
    assert 10 <= near[:, 0].sum() <= 14
    assert found[:, 0].max() < 1.226 - 0.035


def test_the_paint_bucket_fills_the_grey_floor_up_to_the_wall():
    canvas = Canvas()
    ImageDraw.floodfill(canvas.image, (200, 480), (0, 0, 0))
    found = read(canvas.image)
    assert cdist(found, [(0, 0.6), (0, -0.6)]).min() > 0.29
    assert np.ptp(found, axis=0).min() > 1.7


def test_a_concave_arena_with_a_plain_floor_works():
    mission = Mission(arena={"corners": [(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)]})
    drawn = [(2.5, 0.5), (0.5, 1.5)]
    assert_same_marks(read(Canvas(mission).dots(drawn, "black").image.reduce(2), mission), drawn)


@pytest.mark.parametrize(("turn", "given"), [(0, None), (90, 90), (90, None), (20, 20)])
def test_a_top_view_from_another_program_is_read(turn, given):
    picture = top_view(AAC, DOTS).rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    assert_same_marks(read(picture, rotation=given), DOTS, within=0.02)


def test_a_turn_that_the_floor_leaves_in_doubt_is_asked_for():
    twins = AAC.replace(patches=[patch.model_copy(update={"colour": "black"}) for patch in AAC.patches])
    with pytest.raises(InputError, match=r"turned by 90° or 270°.*--rotation"):
        read(top_view(twins, DOTS).rotate(90, expand=True), twins)


REFUSED = {
    "nothing is drawn": lambda: read(template(AAC), form="JPEG"),
    r"mark at \(1.1\d, 1.1\d\) is outside the arena": lambda: read(Canvas().dots([(1.15, 1.15)]).image),
    "mark at .* is outside": lambda: read(Canvas().line([(0.5, -1.35), (1.1, -1.35)]).image),
    "is inside a wall": lambda: read(Canvas(load_mission("sac")).dots([(0, 0.15)]).image, load_mission("sac")),
    "does not show this mission's": lambda: read(Canvas(load_mission("cfa")).dots(DOTS).image),
    "does not show.*turned by 270°": lambda: read(top_view(AAC, DOTS).rotate(90, expand=True), rotation=270),
    "does not show": lambda: read(Image.new("RGB", (1, 1))),
    "50 megapixels": lambda: read(Image.new("1", (8000, 8000))),
    "not an image": lambda: read_demonstrations(InputFile("sketch.png", b"x,y"), AAC),
    "only be read with its mission": lambda: read(template(AAC), None),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_picture_that_cannot_be_understood_is_refused(message):
    with pytest.raises(InputError, match=rf"^sketch\.\w+: .*{message}"):
        REFUSED[message]()


@needs_real_files
@pytest.mark.parametrize(("name", "number", "on_black"), [("aac", 0, 20), ("homing", 1, 20), ("cfa", 0, 0)])
def test_the_published_top_views_give_twenty_robots(name, number, on_black):
    mission = load_mission(name)
    (found,) = load_demonstrations(REAL / f"demo-{name}-{number}.png", mission, rotation=90)
    black = shapely.union_all([patch.geometry for patch in mission.patches if patch.colour == "black"])
    assert len(found.points) == 20
    assert shapely.contains_xy(black, *found.positions.T).sum() == on_black
