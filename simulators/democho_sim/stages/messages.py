"""Sense peers by range and bearing.

Now and then a driver links the robots that are in sight and about in range. In every tick, each link that is in range
may carry a message.
"""

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.layout import Edges
from democho_sim.robot import ROBOT_RADIUS
from democho_sim.stages.maths import BITS, cell
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import (
    Mask,
    Real,
    Rows,
    Word,
    anywhere,
    gather,
    in_memory,
    inverse,
    inverse_sqrt,
    least,
    most,
    sqrt,
    where,
    word,
)

LINK_TICKS = 24  # between linkings; in docs/simulator.md's comparison, linking in every tick gave the same results
ENDS = 1.0001  # the clearance of the two robots at a line's ends, which stays above 1 after rounding

# What turns an offset into shares of half a line's length along it, and of a robot's radius across it.
Line = tuple[Real, Real, Real, Real]


@traced
def arrival_limit(episode: Rows) -> Word:
    """A message arrives if a random word is below this."""
    return word(least(1.0 - episode[at.MESSAGE_LOSS], 1 - 2.0**-24) * 2.0**24) << 8


@traced
def arrivals(later_key: Word, earlier_key: Word, limit: Word) -> tuple[Mask, Mask]:
    """Whether a message reaches each of two robots. The sum and the difference of their tick keys are independent."""
    return later_key + earlier_key < limit, later_key - earlier_key < limit


@traced
def signal_weight(square: Real) -> Real:
    """What turns an offset of this squared length into unit vector / (1 + range), with range in cm less 7."""
    square = most(square, (2 * ROBOT_RADIUS - 0.001) ** 2)
    return inverse(square * (100.0 - 6.0 * inverse_sqrt(square)))


@traced
def add(arrived: Mask, heard: Real, x: Real, y: Real, dx: Real, dy: Real, weight: Real) -> tuple[Real, Real, Real]:
    """Add a message from an offset to a count and a sum."""
    weight = where(arrived, weight, 0.0)
    return heard + where(arrived, 1.0, 0.0), x + dx * weight, y + dy * weight


@traced
def note(robot: Rows, arrived: Mask, dx: Real, dy: Real, weight: Real) -> None:
    """Add a message to a robot's own count and sum."""
    total = add(arrived, robot[at.HEARD], robot[at.SIGNAL_X], robot[at.SIGNAL_Y], dx, dy, weight)
    robot[at.HEARD], robot[at.SIGNAL_X], robot[at.SIGNAL_Y] = total


@traced
def note_distance(robot: Rows, arrived: Mask, square: Real) -> None:
    own = in_memory(robot)
    own[at.NEAREST_SQUARE] = where(arrived, least(square, own[at.NEAREST_SQUARE]), own[at.NEAREST_SQUARE])


@traced
def receive(robot: Rows) -> None:
    """Turn the sum of this tick's messages into the robot's frame."""
    cos, sin, x, y = robot[at.COS], robot[at.SIN], robot[at.SIGNAL_X], robot[at.SIGNAL_Y]
    robot[at.SIGNAL_X], robot[at.SIGNAL_Y] = x * cos + y * sin, y * cos - x * sin


@traced
def line_to(x: Real, y: Real) -> Line:
    """The line of sight to a peer at an offset."""
    per_square = 1.0 / (x * x + y * y + 1e-20)
    along, across = per_square * (2 * ENDS), sqrt(per_square) * (1 / ROBOT_RADIUS)
    return x * along, y * along, -y * across, x * across


@traced
def clearance(line: Line, dx: Real, dy: Real) -> Real:
    """Below 1 if a robot at an offset stands in the way: between the line's ends, and within its radius of it."""
    along_x, along_y, across_x, across_y = line
    return most(abs(dx * along_x - ENDS + dy * along_y), abs(dx * across_x + dy * across_y))


@stage
def behind_walls(robot: Rows, screens: Edges, offsets: Rows, first_peer: int, peers: int) -> Word:
    """A bit for each of up to 32 peers that a wall hides. Peer k is at `offsets[2 * k]`, `offsets[2 * k + 1]`."""
    x, y = robot[at.X], robot[at.Y]
    first, edges, _, _ = gather(screens.cells, cell(screens.grid, x, y))
    hidden, edge = word(0), 0
    while anywhere(edges > edge):
        ax, ay, ex, ey = gather(screens.edges, word(where(edges > edge, first + edge, 0.0)))
        ax, ay = ax - x, ay - y
        # A peer is hidden if its offset is u·a + v·(a + e), with u and v positive and their sum above 1.
        area = ax * ey - ay * ex
        per_area = where((edges > edge) & (area != 0.0), 1.0 / area, 0.0)
        ax, ay, ex, ey = ax * per_area, ay * per_area, ex * per_area, ey * per_area
        for k in range(peers):
            dx, dy = offsets[2 * (first_peer + k)], offsets[2 * (first_peer + k) + 1]
            v, total = ax * dy - ay * dx, dx * ey - dy * ex
            hidden = where(least(v, total - most(v, 1.0)) > 0.0, hidden | BITS[k], hidden)
        edge += 1
    return hidden
