"""Where things are in memory: the constant world, the rows of an episode and the rows of a robot."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from democho_sim.robot import MESSAGE_TICKS, RAY_LENGTH, RAY_START

SENSORS = 8  # of proximity, and of light
GROUND_POINTS = 3
BLACK, GREY, WHITE = COLOURS = range(3)  # of the floor, as a robot tells them apart
PATTERNED = 1  # a floor that really has this shade is only slower to read
TIMED, SOURCE, NEST = 1, 2, 3  # zones of the floor: where robot-ticks count, and where items are found and delivered
MOST_GPU_ROBOTS = 256  # a swarm has to fit in one block of threads
MOST_GPU_EDGES = 20  # near one robot: a thread has a fixed number of rows for its contacts
MOST_NEAR_PEERS = 12  # all that fit within reach of the proximity rays
RAY_REACH = RAY_LENGTH - 0.002  # the last 2 mm of a ray read 0
WALL_REACH = RAY_START + RAY_REACH  # from a robot's centre: `World.walls` lists the edges that are this near
LINK_MARGIN = 0.15  # peers this far out of range are linked too, as they may come into it before the next linking


class Grid(NamedTuple):
    """Square cells over the arena, numbered along the rows from the bottom left. Every field is a float32."""

    left: float
    bottom: float
    per_metre: float
    columns: float
    rows: float


class Edges(NamedTuple):
    """Line segments, listed again for each cell that they come near."""

    grid: Grid
    cells: NDArray  # (cells, 4): its first edge, its number of edges, how many of the first are tall, 0
    edges: NDArray  # (edges, 4): x and y of one end, and the offset to the other
    longest: int  # the most edges in one cell


class World(NamedTuple):
    pixels: Grid
    floor: NDArray  # (pixels,) uint8, from 0 (black) to 255 (white)
    region: NDArray  # (pixels,) uint8: 0, or one of TIMED, SOURCE and NEST
    tiles: Grid  # of several pixels each, so that `plain` stays in the CPU's cache
    plain: NDArray  # (tiles,) uint8: the floor's shade if it is the same all around the tile, else PATTERNED
    shadow_cells: Grid
    shadows: NDArray  # (lights / 8, cells) uint8: a bit for each light that a wall hides
    lights: NDArray  # (lights, 4): x, y, height, intensity
    walls: Edges  # what a robot may touch; the tall ones reach the proximity sensors
    screens: Edges  # what may come between a robot and a peer in range


# Rows of an episode. Its noise:
WHEEL_NOISE, PROXIMITY_NOISE, LIGHT_NOISE, GROUND_NOISE, MESSAGE_LOSS, MESSAGE_RANGE = range(6)
# Its robots. PACE is their top speed over the usual one, chances are for a tick, and ORDER_SEED is 0 if none is shared.
PACE, WHEEL_BIAS, STALL_CHANCE, PAUSE_CHANCE, PAUSE_TICKS, MESSAGE_CAP, ORDER_SEED = range(6, 13)
# MACHINE is the number of its controller's first state in the batch's tables.
LONGEST_STEP, MACHINE = range(13, 15)
EPISODE_ROWS = 15

# Rows of a robot. Its body, and the wheel speeds in m/s that the next move applies:
X, Y, COS, SIN, VELOCITY_X, VELOCITY_Y, TURN_RATE, LEFT_WHEEL, RIGHT_WHEEL, TICKS_IN_REGION = range(10)
# Words: the hash of its seed and number, that of this tick too, its number, and a bit for each light that is hidden.
KEY, TICK_KEY, NUMBER, SHADED = range(10, 14)
# Words that belong to the driver's search for neighbours.
NEAR, LINKS = range(14, 16)
# Raw readings. SIGNAL is the sum over this tick's messages of unit vector / (1 + range), in the robot's frame.
HEARD, SIGNAL_X, SIGNAL_Y = range(16, 19)
PROXIMITY = 19
LIGHT = PROXIMITY + SENSORS
GROUND = LIGHT + SENSORS
# Chocolate's memory. BLACKS and WHITES are words with a bit for each recent ground reading.
STATE, SETTLED, TURN, BLACKS, WHITES, PEERS_X, PEERS_Y = range(GROUND + GROUND_POINTS, GROUND + GROUND_POINTS + 7)
LIGHT_GAIN, PEER_GAIN, AVOID_GAIN, TURN_LIMIT = range(PEERS_Y + 1, PEERS_Y + 5)
# The step that it is taking or has just taken, and the run of edges near it.
STEP_X, STEP_Y, FIRST_EDGE, EDGES, TALL_EDGES = range(TURN_LIMIT + 1, TURN_LIMIT + 6)
# Words: indices that one stage leaves for another to look up.
INDEX, TILE = TALL_EDGES + 1, TALL_EDGES + 2
# The recent signals, in a ring.
SIGNALS = TILE + 1
# The extended modules' memory. NEAREST_SQUARE is that of the distance to the nearest peer heard lately.
MANOEUVRE = SIGNALS + 2 * MESSAGE_TICKS
SETTING, THRESHOLDS, STREAK, TICKS_IN_STATE, NEAREST_SQUARE, BRIGHTNESS, NEXT_STATE = range(
    MANOEUVRE + 1, MANOEUVRE + 8
)
# NEAREST_SQUARE before this tick's messages, and the ticks that a stall or a pause has still to last.
REMEMBERED_SQUARE, STILL = NEXT_STATE + 1, NEXT_STATE + 2
# For a shared order: the state that it last entered, its first tick there, and a word for the numbers used until then.
LAST_STATE, FIRST_TICK, NUMBERS_USED = range(STILL + 1, STILL + 4)
# Records of what may block its next move.
CONTACTS = NUMBERS_USED + 1
NORMAL_X, NORMAL_Y, ROOM, GRIP, DRIFT = range(5)
CONTACT_ROWS = 5

# What a run needs beyond bodies and proximity. Leaving out what no controller reads changes no result.
NEEDS_LIGHT, NEEDS_GROUND, NEEDS_MESSAGES, NEEDS_REGION = 1, 2, 4, 8
NEEDS_EVERY_READING = 16  # even those that a robot's present behaviour ignores
NEEDS_SENSORS = NEEDS_LIGHT | NEEDS_GROUND | NEEDS_MESSAGES | NEEDS_EVERY_READING
NEEDS_EXTENDED = 32  # the stages of the extended modules
NEEDS_NEAREST = 64  # the distance to the nearest peer, among the messages
NEEDS_FAULTS, NEEDS_CAP, NEEDS_SHARED_ORDER = 128, 256, 512  # the stages for a profile's traits
NEEDS_TRAITS = NEEDS_FAULTS | NEEDS_CAP | NEEDS_SHARED_ORDER

# The kinds of manoeuvre, and the measures that a threshold may be on.
NO_MANOEUVRE, FOLLOW_EDGE, CIRCLE_LIGHT, PUSH, SPIN = range(5)
NO_PAINT = -1  # the setting of FOLLOW_EDGE that follows walls
BY_NEAREST, BY_BRIGHTNESS, BY_TIME_IN_STATE, BY_TIME_IN_RUN = range(4)


def aligned(*shape: int) -> NDArray:
    """Zeros that start on a cache line."""
    memory = np.zeros(math.prod(shape) + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][: len(memory) - 16].reshape(shape)
