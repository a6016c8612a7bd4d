"""Awkward missions, and marks for the tests that need real ARGoS."""

import base64
import io
import shutil

import numpy as np
import pytest
from PIL import Image

from democho.controller import Controller
from democho.mission import Mission

needs_argos = pytest.mark.skipif(not shutil.which("argos3"), reason="argos3 is not on PATH")
needs_automode = pytest.mark.skipif(not shutil.which("automode_main"), reason="automode_main is not on PATH")
needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="poppler's tools are not on PATH")

STOP = Controller.parse("--nstates 1 --s0 1")
STOP_ON_BLACK = Controller.parse("--nstates 2 --s0 0 --rwm0 8 --n0 1 --n0x0 0 --c0x0 0 --p0x0 1 --s1 1")
PHOTOTAXIS = Controller.parse("--nstates 1 --s0 2")
ATTRACTION = Controller.parse("--nstates 1 --s0 4 --att0 5")
HOSTILE_NAME = "a \"b\" 'c' ]] ]]> --> -- & <d/> \\ $x^$ {{ e }}\nos.exit(3)\r\x00 é 群"


def square(x, y, side):
    return [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


def disc(x, y, radius, **more):
    return {"shape": "circle", "centre": (x, y), "radius": radius, **more}


def black_top_left():
    shades = np.full((40, 40), 128, np.uint8)
    shades[:20, :20] = 0
    Image.fromarray(shades).save(png := io.BytesIO(), "PNG")
    return base64.b64encode(png.getvalue()).decode()


AWKWARD = {
    "off the origin": Mission(
        arena={"corners": square(3, -4.5, 1.2)},
        patches=[disc(3.3, -3.7, 0.25, colour="black")],
        lights=[{"position": (4.3, -4)}],
    ),
    "tiny": Mission(robots=1, arena={"corners": square(0, 0, 0.2)}, patches=[disc(0.15, 0.15, 0.06, colour="black")]),
    "concave": Mission(
        arena={"corners": [(-1, -1), (1, -1), (1, 1), (0.4, 1), (0.4, -0.3), (-0.4, -0.3), (-0.4, 1), (-1, 1)]},
        walls=[{"centre": (0, -0.6), "size": (0.3, 0.05), "angle": 30}],
        patches=[{"shape": "polygon", "corners": [(-1, 1), (-1, 0.2), (-0.4, 1)], "colour": "black"}],
    ),
    "ring start": Mission(
        start_regions=[{"shape": "polygon", "corners": square(-0.7, -0.7, 1.4), "holes": [square(-0.4, -0.4, 0.8)]}]
    ),
    "several starts": Mission(
        start_regions=[
            disc(-0.7, 0, 0.3),
            disc(1.2, 0.2, 0.35),
            {"shape": "rectangle", "centre": (0.1, -0.6), "size": (0.8, 0.3), "angle": 25},
        ],
        lights=[{"position": (0, 1.35)}, {"position": (1.35, 0), "intensity": 3}],
    ),
    "fixed starts": Mission(robots=5, fixed_starts=[(0, 0, 90), (0.5, 0.5), (-0.5, 0), (-0.43, 0), (1.191, 0)]),
    "crowded": Mission(start_regions=[disc(0.3, 0.3, 0.19)]),
    "far light": Mission(lights=[{"position": (-9, 4), "height": 3, "intensity": 40}]),
    "floor image": Mission(floor_image={"png": black_top_left(), "size": (2, 1.6), "centre": (0.1, 0.1)}),
    "no noise": Mission(
        noise={"wheels": 0, "proximity": 0, "light": 0, "ground": 0, "message_loss": 0, "message_range": 0}
    ),
    "hostile name": Mission(name=HOSTILE_NAME),
}
