"""Turn a mission into the arrays that the simulator reads."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.core.errors import InputError
from democho.core.geometry import triangulate
from democho.mission import Light, Mission, Wall
from democho.mission.floor import Floor
from democho.mission.space import start_space
from democho.simulation.watching import Forage, Region
from democho_sim import Starts
from democho_sim.layout import LINK_MARGIN, NEST, PATTERNED, SOURCE, TIMED, WALL_REACH, Edges, Grid, World
from democho_sim.robot import GROUND_APART, MESSAGE_HEIGHT, RAY_HEIGHT

# Each grid's cell in metres, and its most cells a side, past which cells grow so that memory stays bounded. The cells
# of walls and screens only affect speed. Those of shadows are their resolution.
WALL_CELL, MOST_WALL_CELLS = 0.02, 512
SCREEN_CELL, MOST_SCREEN_CELLS = 0.1, 64
SHADOW_CELL, MOST_SHADOW_CELLS = 0.01, 1024
MOST_TILES = 256  # a side, so that the table of tiles is at most 64 kB
THIN = 0.015  # to messages, a wall no thicker than this is a line
STRAIGHT = 2e-4  # a corner that stands out less than this is dropped


def compile_world(mission: Mission, floor: Floor) -> World:
    """With no region, and screens for the mission's own message range."""
    lights = [light for light in mission.lights if light.intensity > 0]
    tiles, shadow_cells = _plain_tiles(floor), _cells(mission, SHADOW_CELL, MOST_SHADOW_CELLS)
    return World(
        pixels=pixels_of(floor),
        floor=floor.shades.flatten(),
        region=np.zeros(floor.shades.size, np.uint8),
        tiles=pixels_of(tiles),
        plain=tiles.shades.ravel(),
        shadow_cells=shadow_cells,
        shadows=_shadows(mission, shadow_cells, lights),
        lights=np.array([(*light.position, light.height, light.intensity) for light in lights], np.float32).reshape(
            -1, 4
        ),
        walls=_walls(mission),
        screens=compile_screens(mission, mission.noise.message_range),
    )


def compile_region(floor: Floor, region: Region) -> NDArray:
    raster = np.zeros(floor.shades.shape, np.uint8)
    if isinstance(region, Forage):
        floor.paint(raster, region.nest, NEST)
        floor.paint(raster, region.sources, SOURCE)
    else:
        floor.paint(raster, region, TIMED)
    return raster.ravel()


def compile_starts(mission: Mission) -> Starts:
    fixed = np.full((mission.robots, 3), np.nan, np.float32)
    if mission.fixed_starts:
        fixed[:] = [(x, y, math.radians(turn[0] % 360) if turn else np.nan) for x, y, *turn in mission.fixed_starts]
        return Starts(fixed, np.zeros((0, 3, 2)), np.zeros(0))
    triangles, areas = triangulate(start_space(mission).buffer(0))
    if not len(triangles):
        raise InputError("the robots have nowhere to start: no start region reaches the open floor. Move it.")
    areas = areas.cumsum()
    return Starts(fixed, triangles, areas / areas[-1])


def compile_screens(mission: Mission, message_range: float) -> Edges:
    """A line between two robots crosses a box if it crosses a diagonal, and never crosses the arena's convex hull."""
    walls = [wall for wall in mission.walls if wall.height > MESSAGE_HEIGHT]
    boxes = _corners([wall for wall in walls if min(wall.size) > THIN])
    spines = np.reshape([_spine(wall) for wall in walls if min(wall.size) <= THIN], (-1, 2, 2))
    segments = [boxes[:, ::2], boxes[:, 1::2], spines]
    if mission.arena.wall_height > MESSAGE_HEIGHT:
        arena = mission.arena.geometry
        sides = _segments(arena)
        segments.append(sides[~shapely.dwithin(shapely.points(sides.mean(1)), arena.convex_hull.boundary, 1e-3)])
    return _index(
        _cells(mission, SCREEN_CELL, MOST_SCREEN_CELLS), np.concatenate(segments), message_range + LINK_MARGIN
    )


def _spine(wall: Wall) -> NDArray:
    """Its middle line, a little longer so that walls which meet leave no gap."""
    angle = math.radians(wall.angle + 90 * (wall.size[1] > wall.size[0]))
    return wall.centre + np.outer([-1, 1], [math.cos(angle), math.sin(angle)]) * sum(wall.size) / 2


def _plain_tiles(floor: Floor) -> Floor:
    """The outer ground sensors are within a tile's width of the middle one, so they lie in the nine tiles around it."""
    side = math.ceil(max(GROUND_APART / floor.pixel, max(floor.shades.shape) / MOST_TILES))
    padded = np.pad(floor.shades, [(side, side + -length % side) for length in floor.shades.shape], "edge")

    def around(extreme: np.ufunc) -> NDArray:
        shades = padded
        for _ in "yx":
            shades = extreme.reduce(shades.reshape(-1, side, shades.shape[1]), 1)
            shades = extreme.reduce([shades[:-2], shades[1:-1], shades[2:]]).T.copy()
        return shades

    darkest = around(np.minimum)
    return Floor(np.where(darkest == around(np.maximum), darkest, PATTERNED), floor.origin, floor.pixel * side)


def _walls(mission: Mission) -> Edges:
    arena = mission.arena.geometry
    solids = np.array([arena.envelope.buffer(9, 1).difference(arena), *(wall.geometry for wall in mission.walls)])
    is_tall = np.array([mission.arena.wall_height, *(wall.height for wall in mission.walls)]) > RAY_HEIGHT
    tall, low = (_segments(shapely.union_all(solids[chosen])) for chosen in (is_tall, ~is_tall))
    # With few edges, a large arena is better served by a small table than by small cells.
    cells = _cells(mission, WALL_CELL, min(40 + 8 * math.isqrt(len(tall) + len(low)), MOST_WALL_CELLS))
    return _index(cells, np.concatenate([tall, low]), WALL_REACH, tall=len(tall), one_sided=True)


def _segments(solid: shapely.Geometry) -> NDArray:
    """Its outline, with the solid on the left and shape (segments, 2 ends, 2)."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(solid.simplify(STRAIGHT))))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    return np.stack([corners[:-1], corners[1:]], 1)[ring[:-1] == ring[1:]]


def _corners(walls: Sequence[Wall]) -> NDArray:
    return shapely.get_coordinates([wall.geometry for wall in walls]).reshape(-1, 5, 2)[:, :4]


def square_cells(left: float, bottom: float, size: float, columns: int, rows: int) -> Grid:
    return Grid(*np.array([left, bottom, 1 / size, columns, rows], np.float32))


def pixels_of(floor: Floor) -> Grid:
    return square_cells(*floor.origin, floor.pixel, *floor.shades.shape[::-1])


def _cells(mission: Mission, size: float, most: int) -> Grid:
    left, bottom, right, top = mission.arena.geometry.bounds
    size = max(size, (right - left) / most, (top - bottom) / most)
    return square_cells(left, bottom, size, math.ceil((right - left) / size), math.ceil((top - bottom) / size))


def _index(grid: Grid, segments: NDArray, reach: float, *, tall: int = 0, one_sided: bool = False) -> Edges:
    """List for each cell the segments within reach of any point in it. The first `tall` segments are tall."""
    centres = (np.indices((int(grid.rows), int(grid.columns))).reshape(2, -1)[::-1].T + 0.5) / grid.per_metre + grid[:2]
    radius = math.sqrt(0.5) / float(grid.per_metre)
    starts, offsets = segments[:, 0], segments[:, 1] - segments[:, 0]
    tree = shapely.STRtree(shapely.points(centres))
    segment, cell = tree.query(shapely.linestrings(segments), "dwithin", reach + radius)
    if one_sided:  # the solid is on the left, and nothing there can reach the edge before it reaches another
        (x, y), (dx, dy) = (centres[cell] - starts[segment]).T, offsets[segment].T
        facing = dx * y - dy * x < radius * np.hypot(dx, dy)
        segment, cell = segment[facing], cell[facing]
    counts, talls = (np.bincount(found, minlength=len(centres)) for found in (cell, cell[segment < tall]))
    runs = np.stack([counts.cumsum() - counts, counts, talls, 0 * counts], 1, dtype=np.float32)
    records = np.concatenate([starts, offsets], 1, dtype=np.float32)
    return Edges(grid, runs, records[segment[np.lexsort((segment, cell))]], int(counts.max()))


def _shadows(mission: Mission, grid: Grid, lights: Sequence[Light]) -> NDArray:
    planes = np.zeros((math.ceil(len(lights) / 8), int(grid.rows * grid.columns)), np.uint8)
    walls = [*mission.arena.walls, *mission.walls] if lights else []
    corners, heights = _corners(walls), np.array([wall.height for wall in walls])
    for number, light in enumerate(lights):
        planes[number // 8] |= _shadow(grid, corners, heights, light).ravel() << (number % 8)
    return planes


def _shadow(grid: Grid, corners: NDArray, heights: NDArray, light: Light) -> NDArray:
    """1 where walls hide a light. A box shades the hull of its base and of its top's image on the floor."""
    from PIL import Image, ImageDraw

    stretch = 1 / np.maximum(1 - heights / light.height, 1e-6)
    tops = light.position + (corners - light.position) * stretch[:, None, None]
    hulls = shapely.convex_hull(shapely.multipoints((np.concatenate([corners, tops], 1) - grid[:2]) * grid.per_metre))
    image = Image.new("L", (int(grid.columns), int(grid.rows)))
    pen = ImageDraw.Draw(image)
    for hull in shapely.intersection(hulls, shapely.box(0, 0, *image.size)):
        if hull.area:
            pen.polygon(shapely.get_coordinates(hull).ravel().tolist(), fill=1)
    return np.asarray(image)
