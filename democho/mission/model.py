"""The mission: one self-contained record, with its demonstrations."""

import base64
import io
import math
from typing import Any, Literal, Self

import numpy as np
import shapely
from numpy.typing import NDArray
from pydantic import Field, model_validator

from democho.core import limits
from democho.core.record import Record
from democho.mission.demonstration import Demonstration
from democho.mission.noise import Noise
from democho.mission.shapes import Angle, Coordinate, Length, Outline, Patch, Place, Point, Shape, box
from democho_sim import TICKS_PER_SECOND

BOUNDARY_THICKNESS = 0.01  # metres, of the boxes that make the outer wall


def tick_at(time: float) -> int:
    """The tick at which a demonstration or a goal for this time is due: the nearest, and never the start."""
    return max(1, round(time * TICKS_PER_SECOND))


def regular_polygon(sides: int, apothem: float) -> tuple[Point, ...]:
    """Corners around the origin, with a side facing +x."""
    radius = apothem / math.cos(math.pi / sides)
    angles = (math.pi * (2 * k + 1) / sides for k in range(sides))
    return tuple((round(radius * math.cos(a), 4), round(radius * math.sin(a), 4)) for a in angles)


class Wall(Record):
    """A box that stands on the floor. `size` is its full extent along x and y before it is turned."""

    centre: Place
    size: tuple[Length, Length]
    angle: Angle = 0
    height: Length = 0.08

    @property
    def geometry(self) -> shapely.Geometry:
        return box(self.centre, self.size, self.angle)


class Arena(Record):
    """The inner face of the outer wall. The default is the usual dodecagon."""

    corners: Outline = regular_polygon(12, 1.226)
    wall_height: Length = 0.08

    @property
    def geometry(self) -> shapely.Geometry:
        return shapely.Polygon(self.corners)

    @property
    def walls(self) -> tuple[Wall, ...]:
        """One thin box just outside each side. Its own x axis points out of the arena."""
        ring = np.array(shapely.orient_polygons(shapely.remove_repeated_points(self.geometry)).exterior.coords)
        walls = []
        for start, side in zip(ring, np.diff(ring, axis=0), strict=False):
            length = math.hypot(*side)
            outward = np.array([side[1], -side[0]]) / length
            x, y = start + side / 2 + outward * BOUNDARY_THICKNESS / 2
            angle = math.degrees(math.atan2(outward[1], outward[0]))
            walls.append(Wall(centre=(x, y), size=(BOUNDARY_THICKNESS, length), angle=angle, height=self.wall_height))
        return tuple(walls)


class Light(Record):
    position: Place
    height: Length = 0.45
    intensity: float = Field(default=5.0, ge=0, le=1000)


class FloorImage(Record):
    """A picture of the floor, under the patches. Its top row is at +y."""

    png: str = Field(max_length=limits.FLOOR_IMAGE_CHARACTERS)  # base64, so that a mission is one file
    size: tuple[Length, Length]
    centre: Point = (0, 0)

    @property
    def shades(self) -> NDArray[np.uint8]:
        """From 0 (black) to 255 (white), the top row first."""
        from PIL import Image

        return np.asarray(Image.open(io.BytesIO(base64.b64decode(self.png)), formats=["PNG"]).convert("L"))


class Objective(Record):
    """A score to maximise. Only assessment and the baselines see it."""

    kind: Literal[
        "robots-in-region",
        "time-in-region",
        "fullest-region",
        "coverage",
        "surface-and-perimeter",
        "covering-network",
        "foraging",
    ]
    regions: tuple[Shape, ...] = Field(default=(), max_length=limits.PATCHES)  # for coverage, where robots do not count
    scales: tuple[Length, Length] | None = None  # of the mean gaps on the surface and on the perimeter
    link: Length | None = None  # robots this near each other are in one network
    reach: Length | None = None  # the radius that each of them covers

    @model_validator(mode="after")
    def _has_its_own_keys(self) -> Self:
        for key, kind in (
            ("scales", "surface-and-perimeter"),
            ("link", "covering-network"),
            ("reach", "covering-network"),
        ):
            if (getattr(self, key) is None) == (self.kind == kind):
                raise ValueError(f"`{key}` goes with the kind {kind!r}. {'Add' if self.kind == kind else 'Remove'} it")
        if self.kind == "surface-and-perimeter" and len(self.regions) != 2:
            raise ValueError("give two regions: the surface, and then the shape whose perimeter is to be lined")
        if self.kind == "foraging" and len(self.regions) < 2:
            raise ValueError("give two regions or more: each source, and last the nest")
        if self.kind == "covering-network" and self.regions:
            raise ValueError("a network may cover any part of the arena. Remove the regions")
        return self

    @property
    def is_about_regions(self) -> bool:
        """Whether robots are wanted in the regions."""
        return self.kind not in ("coverage", "covering-network", "foraging")


class Mission(Record):
    name: str = Field(default="mission", min_length=1, max_length=200)
    description: str = Field(default="", max_length=5000)
    robots: int = Field(default=20, ge=1, le=limits.ROBOTS)
    seconds: float = Field(default=120, ge=1 / TICKS_PER_SECOND, le=limits.SECONDS)
    arena: Arena = Arena()
    walls: tuple[Wall, ...] = Field(default=(), max_length=limits.WALLS)
    patches: tuple[Patch, ...] = Field(default=(), max_length=limits.PATCHES)  # later ones cover earlier ones
    floor_image: FloorImage | None = None
    lights: tuple[Light, ...] = Field(default=(), max_length=limits.LIGHTS)
    # With neither of these, robots start anywhere. A fixed start is x, y and, optionally, a heading.
    start_regions: tuple[Shape, ...] = Field(default=(), max_length=limits.START_REGIONS)
    fixed_starts: tuple[Point | tuple[Coordinate, Coordinate, Angle], ...] = Field(default=(), max_length=limits.ROBOTS)
    noise: Noise = Noise()
    objective: Objective | None = None
    demonstrations: tuple[Demonstration, ...] = Field(default=(), max_length=limits.DEMONSTRATIONS)

    @property
    def ticks(self) -> int:
        return round(self.seconds * TICKS_PER_SECOND)

    @property
    def lights_on(self) -> tuple[Light, ...]:
        return tuple(light for light in self.lights if light.intensity)

    @property
    def followed(self) -> tuple[Demonstration, ...]:
        """The demonstrations that show what to do, and not what to avoid."""
        return tuple(shown for shown in self.demonstrations if not shown.avoid)

    def replace(self, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        return type(self)(**{**dict(self), **changes})
