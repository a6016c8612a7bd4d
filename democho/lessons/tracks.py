"""A track painted on the floor, from any picture."""

import base64
import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from democho.core.errors import InputError, located
from democho.inputs.images import flatten, open_image
from democho.inputs.input_file import InputFile
from democho.mission import Mission
from democho_sim import Array

PER_METRE = 250
LEAST_WIDTH = 0.05  # a thinner line could slip between the ring's points
MARGIN = 0.12
SECONDS = 60


@dataclass(frozen=True)
class Track:
    mission: Mission
    places: Array  # (pixels, 2): the points of the floor that are on it

    def starts(self, random: np.random.Generator, count: int) -> Array:
        """Anywhere on it, and facing any way."""
        return np.column_stack([random.choice(self.places, count), random.uniform(-np.pi, np.pi, count)])


def load_track(path: Path, size: float) -> Track:
    """The track is whatever stands out from the picture's commonest shade. Its longer side is `size` metres."""
    file = InputFile.open(path)
    with located(file.name):
        image = open_image(file.data)
        for background in 255, 0:  # a white line on a transparent sheet shows only against black
            shades = np.asarray(flatten(image, background, 2048).convert("L"), float)
            if (contrast := np.abs(shades - np.median(shades))).max() > 24:
                return _lay(Image.fromarray(contrast > _threshold(contrast)), size)
        raise InputError("there is no track in the picture. Draw a dark line on a light sheet, or the reverse.")


def _threshold(values: Array) -> float:
    """Midway between the means of the two classes that it makes."""
    level = values.max() / 2
    for _ in range(8):
        level = (values[values > level].mean() + values[values <= level].mean()) / 2
    return level


def clover(size: float) -> Track:
    """The track to learn on."""
    angle = np.linspace(0, 2 * np.pi, 400)
    return _drawn((0.6 + 0.24 * np.sin(3 * angle) + 0.1 * np.cos(5 * angle)) * np.exp(1j * angle), size)


def circuit(size: float) -> Track:
    """The track to test on. It has straights and sharp corners, which the first has not."""
    arc = 0.45 + 0.3j + 0.45 * np.exp(1j * np.linspace(-0.5, 2.6, 60))
    corners = [-0.25 + 0.3j, -0.55 + 0.8j, -0.9 + 0.55j, -0.6 - 0.1j, -0.85 - 0.75j, 0 - 0.75j, 0.15 - 0.4j, 0.8 - 0.6j]
    return _drawn(np.array([*arc, *corners, arc[0]]), size)


def _drawn(points: Array, size: float) -> Track:
    image = Image.new("1", (1000, 1000))
    ImageDraw.Draw(image).line([(500 + 500 * point.real, 500 - 500 * point.imag) for point in points], 1)
    return _lay(image, size)


def _lay(line: Image.Image, size: float) -> Track:
    scale = size * PER_METRE / max(line.size)
    shape = max(1, round(scale * line.width)), max(1, round(scale * line.height))
    on = np.asarray(line.convert("F").resize(shape, Image.Resampling.BOX)) > 0
    on = np.pad(on, round(MARGIN * PER_METRE))
    width = 4 * (ndimage.distance_transform_edt(on)[on].mean() - 0.5)  # in pixels
    on = ndimage.distance_transform_edt(~on) <= max(LEAST_WIDTH * PER_METRE - width, 0) / 2
    Image.fromarray(np.where(on, 0, 255).astype(np.uint8)).save(png := io.BytesIO(), "PNG")
    y, x = np.array(on.shape) / PER_METRE / 2
    mission = Mission.model_validate(
        {
            "robots": 1,
            "seconds": SECONDS,
            "arena": {"corners": [(-x, -y), (x, -y), (x, y), (-x, y)]},
            "floor_image": {"png": base64.b64encode(png.getvalue()).decode(), "size": (2 * x, 2 * y)},
        }
    )
    return Track(mission, (np.argwhere(on[::-1])[:, ::-1] + 0.5) / PER_METRE - (x, y))
