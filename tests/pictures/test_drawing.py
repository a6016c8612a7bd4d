import base64
import io

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from picture_samples import TWO_STATES, sample_mission, sample_runs
from PIL import Image, ImageColor

from democho.controller import Controller
from democho.figures import palette
from democho.figures.animation import write_animation
from democho.figures.swarms import draw_swarms
from democho.mission import Mission
from democho.mission.view import light_spots, view_bounds

L_SHAPE = {"corners": [(0, 0), (3, 0), (3, 1), (1, 1), (1, 2), (0, 2)]}


def colours_at(figure, *points):
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[::-1]
    places = figure.axes[0].transData.transform(points).astype(int)
    return ["#" + pixels[y, x, :3].tobytes().hex() for x, y in places]


def test_a_concave_arena_clips_its_patches_and_keeps_their_holes():
    outer, hole = [(1.5, 0.2), (2.8, 0.2), (2.8, 1.8), (1.5, 1.8)], [(2, 0.4), (2.4, 0.4), (2.4, 0.8), (2, 0.8)]
    patch = {"shape": "polygon", "corners": outer, "holes": [hole], "colour": "black"}
    mission = Mission(arena=L_SHAPE, patches=[patch], walls=[{"centre": (0.5, 1.5), "size": (0.5, 0.2)}])
    figure = draw_swarms(mission, {"robots": [(0.5, 0.5)]})
    found = colours_at(figure, (1.7, 0.5), (2.2, 0.6), (2, 1.5), (0.5, 1.5), (0.5, 0.5))
    assert found == [palette.FLOOR["black"], palette.FLOOR["grey"], "#ffffff", palette.WALL, palette.ROBOT]


def test_the_top_row_of_a_floor_image_is_at_the_top():
    png = io.BytesIO()
    Image.fromarray(np.uint8([[0], [255]])).save(png, "PNG")
    mission = Mission(floor_image={"png": base64.b64encode(png.getvalue()).decode(), "size": (3, 3)})
    assert colours_at(draw_swarms(mission, {}), (0, 0.8), (0, -0.8)) == [palette.FLOOR["black"], palette.FLOOR["white"]]


def test_a_distant_light_is_shown_in_its_direction_and_one_that_is_off_is_not():
    mission = Mission(lights=[{"position": (20, 10)}, {"position": (0, 0)}, {"position": (0, 2), "intensity": 0}])
    (x, y), overhead = light_spots(mission)
    assert y / x == pytest.approx(0.5)
    assert 1.226 < x < view_bounds(mission)[2] < 2
    assert overhead == (0, 0)


def test_titles_stay_text():
    figure = draw_swarms(Mission(), {r"$\nonsense{$": np.zeros((3, 20, 2))})
    figure.savefig(io.BytesIO(), format="png")
    assert figure.axes[0].get_title() == r"$\nonsense{$"


@pytest.mark.parametrize("frames", [2, 30])
def test_the_animation_colours_robots_by_state(tmp_path, frames):
    mission = sample_mission()
    write_animation(mission, Controller.parse(TWO_STATES), sample_runs(mission, frames=frames)[1], tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames == frames
        orange = []
        for frame in (0, frames - 1):
            animation.seek(frame)
            orange.append((np.asarray(animation.convert("RGB")) == ImageColor.getrgb(palette.STATES[1])).all(-1).sum())
    assert orange[1] > orange[0]
