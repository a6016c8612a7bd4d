"""The floor at full size, measured on its rendered pages."""

import io
import re
import subprocess

import numpy as np
import pytest
import shapely
from export_samples import AWKWARD, HOSTILE_NAME, STOP, disc, needs_poppler, square
from PIL import Image

import democho
from democho.argos.printing.floor import full_size_floor
from democho.argos.printing.tiling import BOTTOM, LEFT, OVERLAP, divide_floor
from democho.core.errors import InputError
from democho.mission import Mission
from democho.mission.colours import colour_at
from democho.mission.floor import compile_floor

SMALL = Mission(
    name=HOSTILE_NAME,
    robots=1,
    arena={"corners": square(3, -4.5, 0.5)},
    patches=[disc(3.2, -4.2, 0.15, colour="black"), disc(3.3, -4.3, 0.1, colour="white")],
)
LARGE = Mission(arena={"corners": square(-20, 12, 7)}, patches=[disc(-15, 15, 1.5, colour="black")])


def poppler(pdf, *command):
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout


def render(pdf, page, per_millimetre):
    """Its rows run from the top down."""
    options = ["-gray", "-singlefile", "-f", str(page), "-r", str(25.4 * per_millimetre)]
    return np.asarray(Image.open(io.BytesIO(poppler(pdf, "pdftoppm", *options, "-"))))


@needs_poppler
@pytest.mark.parametrize(
    ("mission", "paper", "detail", "sheets"),
    [
        (SMALL, "a4", 2, 6),
        (SMALL, "letter", 2, 9),
        (SMALL, "300mm", 2, 2),
        (AWKWARD["floor image"], "plotter", 0.5, 1),
        (LARGE, "plotter", 0.25, 4),
    ],
)
def test_each_sheet_shows_its_part_of_the_floor_in_true_shades(mission, paper, detail, sheets):
    pdf, tiling = full_size_floor(mission, paper), divide_floor(mission, paper)
    assert len(tiling.tiles) == sheets
    assert max(tiling.page) <= 5080
    inside, matches = mission.arena.geometry.buffer(-0.005), []
    for page, tile in enumerate(tiling.tiles, 2 if paper in ("a4", "letter") else 1):
        offsets = np.random.default_rng(page).uniform((0, -OVERLAP), np.add(tiling.cell, (OVERLAP, 0)), (3000, 2))
        points = (tile.corner + offsets) / 1000
        x, y = (offsets + np.array([LEFT, BOTTOM + OVERLAP])).T
        shades = render(pdf, page, detail)[((tiling.page[1] - y) * detail).astype(int), (x * detail).astype(int)]
        expected = np.array([0, 128, 255])[colour_at(compile_floor(mission), points)]
        matches.extend((shades == expected)[shapely.contains_xy(inside, *points.T)])
    assert np.mean(matches) > 0.98


@needs_poppler
def test_a_sheet_has_its_name_and_rulers_of_the_stated_length():
    pdf = full_size_floor(SMALL, "a4")
    assert re.search(r"(?s)B2.*Sheet 5 of 6", poppler(pdf, "pdftotext", "-f", "6", "-l", "6", "-", "-").decode())
    dark = render(pdf, 6, 10) < 128
    (across,), (up,) = dark[-92, : 10 * (LEFT + 102)].nonzero(), dark[-1390:-340, 92].nonzero()  # through the ticks
    assert (np.ptp(across), np.ptp(up)) == pytest.approx((1000, 1000), abs=2)


@pytest.mark.parametrize("paper", ["a4", "letter", "914mm", "plotter"])
@pytest.mark.parametrize("side", [0.2, 1.7685, 4.96, 6])
def test_the_sheets_leave_no_gap(paper, side):
    mission = Mission(robots=1, arena={"corners": square(-1, 2, side)})
    tiling = divide_floor(mission, paper)
    cells = [shapely.box(*tile.corner, *np.add(tile.corner, tiling.cell)) for tile in tiling.tiles]
    assert shapely.union_all(cells).buffer(1e-6).covers(shapely.Polygon(np.multiply(mission.arena.corners, 1000)))
    assert len({tile.name for tile in tiling.tiles}) == len(cells)


@pytest.mark.parametrize(("paper", "message"), [("a5", "Choose plotter"), ("20mm", "Choose plotter"), ("a4", "limit")])
def test_a_floor_that_cannot_be_printed_is_refused(tmp_path, paper, message):
    with pytest.raises(InputError, match=message):
        democho.export(Mission(arena={"corners": square(-6, -6, 12)}), STOP, tmp_path, floor=paper)
    assert not list(tmp_path.iterdir())


def test_a_floor_is_written_on_request_and_never_left_showing_another_arena(tmp_path):
    democho.export(AWKWARD["concave"], STOP, tmp_path)
    assert not list(tmp_path.rglob("floor-*"))
    democho.export(AWKWARD["concave"], STOP, tmp_path, floor=["Plotter"])
    democho.export(AWKWARD["tiny"], STOP, tmp_path)
    assert (tmp_path / "robots/floor-plotter.pdf").read_bytes() == full_size_floor(AWKWARD["tiny"], "plotter")
