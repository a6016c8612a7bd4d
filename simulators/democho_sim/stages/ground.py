"""Sense the floor."""

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.layout import GROUND_POINTS, PATTERNED, World
from democho_sim.robot import GROUND_AHEAD, GROUND_APART
from democho_sim.stages.chance import FOR_GROUND, jitter
from democho_sim.stages.maths import cell
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import Rows, anywhere, clamp, held, look_up, real, where, words


@traced
def index_tile(robot: Rows, world: World) -> None:
    words(robot)[at.TILE] = cell(
        world.tiles, robot[at.X] + GROUND_AHEAD * robot[at.COS], robot[at.Y] + GROUND_AHEAD * robot[at.SIN]
    )


@traced
def read_tile(robot: Rows, world: World) -> bool:
    """Read a plain floor with one look-up. Returns whether some lane has to `read_pixels`."""
    shade = real(look_up(world.plain, held(robot, at.TILE)))
    for k in range(GROUND_POINTS):
        robot[at.GROUND + k] = shade
    return anywhere(shade == PATTERNED)


@traced
def index_pixels(robot: Rows, world: World) -> None:
    """Leave each point's pixel in its row. The points run from right to left."""
    cos, sin, shade = robot[at.COS], robot[at.SIN], robot[at.GROUND]
    x, y = robot[at.X] + GROUND_AHEAD * cos, robot[at.Y] + GROUND_AHEAD * sin
    for k in range(GROUND_POINTS):
        aside = GROUND_APART * (k - 1)
        words(robot)[at.GROUND + k] = where(shade == PATTERNED, cell(world.pixels, x - aside * sin, y + aside * cos), 0)
    robot[at.TILE] = shade


@traced
def read_pixels(robot: Rows, world: World) -> None:
    shade = robot[at.TILE]
    for k in range(GROUND_POINTS):
        robot[at.GROUND + k] = where(shade == PATTERNED, real(look_up(world.floor, held(robot, at.GROUND + k))), shade)


@traced
def finish(robot: Rows, episode: Rows) -> None:
    """Turn shades into readings."""
    noise = episode[at.GROUND_NOISE]
    for k in range(GROUND_POINTS):
        reading = robot[at.GROUND + k] * (1 / 255) + jitter(robot, FOR_GROUND + k, noise)
        robot[at.GROUND + k] = clamp(reading, 0.0, 1.0)


@stage
def sense_ground(robot: Rows, episode: Rows, world: World) -> None:
    """All the steps for one robot. A CPU is faster if it takes each for the whole swarm."""
    index_tile(robot, world)
    if read_tile(robot, world):
        index_pixels(robot, world)
        read_pixels(robot, world)
    finish(robot, episode)
