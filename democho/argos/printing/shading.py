"""A mission's floor on a page."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import shapely
from PIL import Image, ImageOps

from democho.argos.printing.document import Bounds, Colour, Document
from democho.mission import FloorImage, Mission
from democho.mission.shapes import Point


@dataclass(frozen=True)
class Placement:
    """Where the arena is on a page."""

    origin: Point  # in millimetres
    metre: float  # its length on the page

    def point(self, x: float, y: float) -> Point:
        return self.origin[0] + self.metre * x, self.origin[1] + self.metre * y

    def bounds(self, bounds: Bounds) -> Bounds:
        return *self.point(*bounds[:2]), *self.point(*bounds[2:])

    def shape(self, geometry: shapely.Geometry) -> shapely.Geometry:
        return shapely.transform(geometry, lambda points: self.metre * points + np.array(self.origin))


def shade_floor(document: Document, mission: Mission, placement: Placement, colours: Mapping[str, Colour]) -> None:
    """`colours` are those of black, grey and white."""
    arena = placement.shape(mission.arena.geometry)
    document.fill(arena, colours["grey"])
    with document.within(arena):
        if image := mission.floor_image:
            (x, y), (width, height) = image.centre, image.size
            bounds = x - width / 2, y - height / 2, x + width / 2, y + height / 2
            document.image(_picture(image, colours), placement.bounds(bounds))
        for patch in mission.patches:
            document.fill(placement.shape(patch.geometry), colours[patch.colour])


def _picture(image: FloorImage, colours: Mapping[str, Colour]) -> Image.Image:
    picture = Image.fromarray(image.shades)
    black, grey, white = colours["black"], colours["grey"], colours["white"]
    if isinstance(black, str) and isinstance(grey, str) and isinstance(white, str):
        picture.thumbnail((1200, 1200))  # only a small drawing is in colour
        return ImageOps.colorize(picture, black, white, grey)
    return picture
