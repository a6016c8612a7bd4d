import functools
import io
import itertools

import numpy as np
import pytest
import shapely
from input_samples import REAL, SQUARE, needs_real_files
from photographs import photograph
from PIL import Image, ImageDraw, ImageFilter, ImageOps
from scipy.spatial.distance import cdist

from democho.core.errors import InputError
from democho.figures.template import draw_template, draw_view, view_offset
from democho.inputs import InputFile, load_demonstrations, load_mission, read_demonstrations
from democho.mission import Mission
from democho.mission.view import view_bounds

AAC = load_mission("aac")
DOTS = np.array([(0, -0.6), (0.1, -0.5), (0, 0.6), (-0.8, 0.3), (1.15, 0), (0.3, -0.6)])
BOX = shapely.box(0, 0, 0.6, 0.6)
template = functools.cache(lambda mission: draw_template(mission).convert("RGB"))
unmarked = functools.cache(lambda mission: draw_view(mission).convert("RGB"))  # the template of version 0.1


class Canvas:
    """A picture to draw on in metres."""

    def __init__(self, mission=AAC, image=None, bounds=None):
        self.image = image or template(mission).copy()
        self.offset = (0, 0) if image else view_offset(unmarked(mission).size)
        self.left, _, right, self.top = bounds or view_bounds(mission)
        self.scale = (self.image.width - 2 * self.offset[0]) / (right - self.left)
        self.pen = ImageDraw.Draw(self.image)

    def pixels(self, points):
        column, row = self.offset
        return [(column + (x - self.left) * self.scale, row + (self.top - y) * self.scale) for x, y in points]

    def dots(self, points, colour="red", radius=0.03):
        r = radius * self.scale
        for x, y in self.pixels(points):
            self.pen.ellipse((x - r, y - r, x + r, y + r), fill=colour)
        return self

    def line(self, points, colour="black", width=3):
        self.pen.line(self.pixels(points), fill=colour, width=width)
        return self

    def fill(self, shape, colour="black"):
        mask = Image.new("1", self.image.size)
        for part in shapely.get_parts(shape):
            for number, ring in enumerate(shapely.get_rings(part)):
                ImageDraw.Draw(mask).polygon([(x - 0.5, y - 0.5) for x, y in self.pixels(ring.coords)], not number)
        self.image.paste(colour, mask=mask)
        return self

    def write(self, words, at, size=30, **style):
        self.pen.text(self.pixels([at])[0], words, "black", font_size=size, **style)
        return self


def demonstration(image, mission=AAC, form="PNG", rotation=None, **options):
    stream = io.BytesIO()
    image.save(stream, form, **options)
    file = InputFile(f"sketch.{form.lower()}", stream.getvalue())
    return read_demonstrations(file, mission, rotation=rotation)[0]


def read(image, mission=AAC, **options):
    found = demonstration(image, mission, **options)
    assert not found.areas
    return found.positions


def paint(found):
    return shapely.union_all([area.geometry for area in found.areas])


def overlap(first, second):
    return first.intersection(second).area / first.union(second).area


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
    "turned": lambda image: read(image.rotate(140, Image.Resampling.BILINEAR, expand=True)),
    "sharpened": lambda image: read(image.filter(ImageFilter.UnsharpMask(3, 150)), form="JPEG"),
    "mirrored": lambda image: read(ImageOps.mirror(image)),
}


@pytest.mark.parametrize(("treatment", "colour"), list(zip(TREATMENTS, itertools.cycle(["red", "black"]))))
def test_dots_are_read_where_they_were_drawn(treatment, colour):
    assert_same_marks(TREATMENTS[treatment](Canvas().dots(DOTS, colour).image), DOTS)


def lit(image, light):
    return Image.fromarray((np.asarray(image) * light).astype(np.uint8))


def on_a_page(image):
    return ImageOps.expand(image, 150, "white")


WITHOUT_MARKERS = {
    "as it is": lambda image: image,
    "cropped": lambda image: image.crop((14, 10, image.width - 4, image.height - 50)),
    "turned": lambda image: image.rotate(90, expand=True),
    "in warm light": lambda image: lit(on_a_page(image), (0.95, 0.88, 0.75)),
    "half in shadow": lambda image: lit(image, np.where(np.arange(image.width) > 400, 0.6, 1)[:, None]),
    "tilted": lambda image: on_a_page(image).rotate(10, Image.Resampling.BICUBIC, fillcolor="white"),
}


@pytest.mark.parametrize("treatment", WITHOUT_MARKERS)
def test_a_template_from_before_the_markers_is_read(treatment):
    drawn = Canvas(image=unmarked(AAC).copy()).dots(DOTS, "blue").image
    assert_same_marks(read(WITHOUT_MARKERS[treatment](drawn), form="JPEG"), DOTS)


@pytest.mark.parametrize("colour", ["#555555", "#808080", "pink"])
def test_faint_ink_shows_on_every_floor(colour):
    assert_same_marks(read(Canvas().dots(DOTS, colour).image), DOTS)


@pytest.mark.parametrize(("seed", "colour", "shadow"), [(0, "black", 3), (1, "red", 12), (5, "#2040a0", 40)])
def test_dots_are_read_from_a_photograph(seed, colour, shadow):
    photo = photograph(Canvas().dots(DOTS, colour).image, seed, shadow=shadow)
    assert_same_marks(read_demonstrations(InputFile("IMG_1.jfif", photo), AAC)[0].positions, DOTS)


def test_paint_is_read_from_a_photograph():
    photo = photograph(Canvas().fill(SHAPES["face"]).image, 4)
    (found,) = read_demonstrations(InputFile("IMG_1.jpg", photo), AAC)
    assert not found.points
    assert overlap(paint(found), SHAPES["face"]) > 0.85


@pytest.mark.parametrize(
    ("drawn_on", "colour", "message"),
    [(AAC.replace(patches=()), "red", "this mission's floor"), (AAC, "#707070", "too pale")],
)
def test_a_photograph_that_is_in_doubt_is_refused(drawn_on, colour, message):
    photo = photograph(Canvas(drawn_on).dots([(0.4, -0.6), (0.2, -0.6)], colour).image, 4)
    with pytest.raises(InputError, match=message):
        read_demonstrations(InputFile("IMG_1.jpg", photo), AAC)


@pytest.mark.parametrize("page", ["white", (0, 0, 0, 0)])
@pytest.mark.parametrize("ink", [shapely.MultiPoint(DOTS).buffer(0.03), BOX, BOX.boundary.buffer(0.01)])
def test_ink_on_a_blank_page_is_refused(page, ink):
    square = Mission(arena={"corners": SQUARE})
    with pytest.raises(InputError, match=r"does not show this mission's|nothing is drawn"):
        read(Canvas(square, Image.new("RGBA", (400, 400), page)).fill(ink, "red").image, square)


def test_dots_that_touch_are_told_apart():
    drawn = [(0.5, 0), (0.555, 0), (0.61, 0.01), (-0.5, 0), (-0.452, 0), (-0.476, 0.042), *DOTS]
    assert_same_marks(read(Canvas().dots(drawn).image), drawn)


def test_a_thin_stroke_is_kept_beside_a_dot():
    stroke = [(-0.9, -0.3), (0, -0.7), (0.9, -0.3)]
    found = demonstration(Canvas().line(stroke).dots([(0, 0.5)]).image, form="JPEG")
    assert_same_marks(found.positions, [(0, 0.5)])
    assert len(found.areas) == 1
    assert paint(found).hausdorff_distance(shapely.LineString(stroke)) < 0.015


TURNS = np.linspace(0, 6 * np.pi, 300)
SMILE = shapely.LineString([(0.5 * np.cos(a), 0.5 * np.sin(a)) for a in np.linspace(3.6, 5.8, 30)])
SHAPES = {
    "face": shapely.union_all([shapely.Point(0, 0).buffer(0.9).boundary, SMILE]).buffer(0.04)
    | shapely.MultiPoint([(-0.3, 0.3), (0.3, 0.3)]).buffer(0.11),
    "A": shapely.MultiLineString([[(-0.6, -0.7), (0, 0.8), (0.6, -0.7)], [(-0.35, -0.1), (0.35, -0.1)]]).buffer(0.04),
    "spiral": shapely.LineString(np.column_stack([np.cos(TURNS), np.sin(TURNS)]) * TURNS[:, None] / 18).buffer(0.03),
    "X": shapely.MultiLineString([[(-0.7, -0.7), (0.7, 0.7)], [(-0.7, 0.7), (0.7, -0.7)]]).buffer(0.05),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_drawing_keeps_its_shape_and_its_holes(name):
    found = demonstration(Canvas().fill(SHAPES[name], "blue").image)
    assert not found.points
    assert overlap(paint(found), SHAPES[name]) > 0.9
    assert sum(len(area.holes) for area in found.areas) == (name in ("face", "A"))


def test_a_ragged_outline_is_simplified_to_the_limit_on_corners():
    angles = np.linspace(0, 2 * np.pi, 60, endpoint=False)
    rays = [
        [
            (r * np.cos(a + 0.008 * (-1) ** k), r * np.sin(a + 0.008 * (-1) ** k))
            for k, r in enumerate(np.r_[0:1.15:30j])
        ]
        for a in angles
    ]
    star = shapely.MultiLineString(rays).buffer(0.015)
    (area,) = demonstration(Canvas().fill(star, "red").image).areas
    assert area.geometry.buffer(0.02).contains(star)


def test_filled_regions_stop_at_the_wall():
    found = demonstration(Canvas().dots([(-0.5, 0)], "blue", 0.3).dots([(1.0, 0)], "#7f7f7f", 0.27).image)
    drawn = shapely.Point(-0.5, 0).buffer(0.3) | shapely.Point(1, 0).buffer(0.27) & AAC.arena.geometry
    assert overlap(paint(found), drawn) > 0.96


def test_the_paint_bucket_fills_the_grey_floor_up_to_the_wall():
    canvas = Canvas()
    ImageDraw.floodfill(canvas.image, tuple(map(int, canvas.pixels([(-0.7, 0)])[0])), (0, 0, 0))
    grey = AAC.arena.geometry - shapely.union_all([patch.geometry for patch in AAC.patches])
    assert overlap(paint(demonstration(canvas.image)), grey) > 0.97


def test_stray_pixels_and_words_beside_the_arena_are_not_marks():
    canvas = Canvas().dots(DOTS).write("by Ana", (0.5, -1.3))
    for x, y in np.random.default_rng(0).integers(200, 800, (30, 2)):
        canvas.pen.rectangle((x, y, x + x % 3, y + x % 3), "black")
    assert_same_marks(read(canvas.image), DOTS)


@pytest.mark.parametrize(
    ("words", "size", "bold"),
    [("robots here", 30, 0), ("GOAL", 90, 0), ("start", 16, 0), ("stay away", 40, 2), ("3", 40, 0)],
)
def test_words_in_the_arena_are_refused(words, size, bold):
    with pytest.raises(InputError, match="seems to be writing"):
        read(Canvas().dots(DOTS).write(words, (-0.7, 0.1), size, stroke_width=bold).image)


def test_crosses_and_rings_close_together_are_marks():
    canvas, drawn = Canvas(), [(0.1 * column, 0.1 * row) for column in range(5) for row in range(2)]
    for x, y in drawn[:6]:
        canvas.line([(x - 0.04, y - 0.04), (x + 0.04, y + 0.04)]).line([(x - 0.04, y + 0.04), (x + 0.04, y - 0.04)])
    canvas.fill(shapely.MultiPoint(drawn[6:]).buffer(0.035).boundary.buffer(0.004))
    assert_same_marks(read(canvas.image), drawn)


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
    with pytest.raises(InputError, match=r"turned by 90° or 270°.*give the rotation"):
        read(top_view(twins, DOTS).rotate(90, expand=True), twins)


REFUSED = {
    "nothing is drawn": lambda: read(template(AAC), form="JPEG"),
    r"mark at \(1.1\d, 1.1\d\) is outside the arena": lambda: read(Canvas().dots([(1.15, 1.15)]).image),
    "mark at .* is outside": lambda: read(Canvas().line([(0.5, -1.35), (1.1, -1.35)]).image),
    "is inside a wall": lambda: read(Canvas(load_mission("sac")).dots([(0, 0.15)]).image, load_mission("sac")),
    "does not show this mission's": lambda: read(Canvas(load_mission("cfa")).dots(DOTS).image),
    "something covers much": lambda: read(Canvas().fill(shapely.box(0.6, -1.4, 1.3, 1.3), "brown").image),
    "If it is glare or a shadow": lambda: read(Canvas().dots([(-0.6, 0)], "#999999", 0.3).image),
    "does not show this mission's floor": lambda: read(top_view(AAC, DOTS).rotate(90, expand=True), rotation=270),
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
