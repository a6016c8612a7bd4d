"""A mission's arena as ARGoS needs it: a box about the origin, a floor image that fills it, walls and lights."""

import io
import math
from dataclasses import dataclass

import numpy as np

from democho.argos.stock import adaptation
from democho.mission import Light, Mission, Wall
from democho.mission.floor import PIXELS_PER_METRE, SHADES, compile_floor

MARGIN = 0.1  # metres around the corners and lights, as ARGoS refuses anything outside its box
MOST_PIXELS_A_SIDE = 8192  # ARGoS holds the whole image in memory

Vector = tuple[float, float, float]


@dataclass(frozen=True)
class ArgosWorld:
    size: Vector
    centre: Vector
    walls: dict[str, Wall]
    lights: tuple[Light, ...]
    middle: Vector  # of the arena, for the viewer
    camera: Vector


def lay_out(mission: Mission, target: str) -> ArgosWorld:
    """ARGoS centres the floor image on the origin whatever the box's centre, so the box is centred there too."""
    walls = {f"side{i}": wall for i, wall in enumerate(mission.arena.walls, 1)}
    walls |= {f"wall{i}": wall for i, wall in enumerate(mission.walls, 1)}
    lights = mission.lights
    if target == "stock":
        stock = adaptation(mission)
        walls, lights = {name: stock.adapted_wall(wall) for name, wall in walls.items()}, stock.adapted_lights()
    points = [*mission.arena.corners, *(light.position for light in mission.lights)]
    width, depth = (max(1, math.ceil(20 * (reach + MARGIN)) / 10) for reach in np.abs(points).max(axis=0))
    top = math.ceil(max([wall.height for wall in walls.values()] + [light.height for light in lights]) + 0.5)
    left, bottom, right, far = mission.arena.geometry.bounds
    x, y = (left + right) / 2, (bottom + far) / 2
    return ArgosWorld(
        size=(width, depth, top),
        centre=(0, 0, top / 2 - 0.4),
        walls=walls,
        lights=lights,
        middle=(x, y, 0),
        camera=(x, y, round(1.5 * max(right - left, far - bottom), 2)),
    )


def floor_png(mission: Mission, world: ArgosWorld) -> bytes:
    from PIL import Image

    floor = compile_floor(mission)
    width, depth, _ = world.size
    columns, rows = (min(round(side * PIXELS_PER_METRE), MOST_PIXELS_A_SIDE) for side in (width, depth))
    left, bottom = (np.array([-width, -depth]) / 2 - floor.origin) / floor.pixel
    # The image's rows run from the top down, and the floor's from the bottom up.
    extent = left, bottom + depth / floor.pixel, left + width / floor.pixel, bottom
    image = Image.fromarray(floor.shades).transform(
        (columns, rows), Image.Transform.EXTENT, extent, fillcolor=SHADES["grey"]
    )
    image.save(png := io.BytesIO(), "PNG", compress_level=3)
    return png.getvalue()
