"""A robot that more messages reach than it can take keeps a random few.

Drivers first hear everything. In the rare tick in which that is too much, they `offer` each message again. It has a
rank, drawn for the tick and the two robots, and those of the lowest ranks are kept. So the order in which a driver
comes to the senders does not matter. A rank and a sender's slot share one positive real, which `least` can compare.
"""

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.stages import messages
from democho_sim.stages.chance import FOR_MESSAGES, draw, mix
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import (
    Array,
    Mask,
    Rows,
    Word,
    anywhere,
    bits,
    from_bits,
    gather,
    in_memory,
    least,
    most,
    where,
    word,
)

SLOTS = 2**11 - 1  # the bits of a slot, enough for the largest swarm
SMALL, EMPTY = 1 << 29, 2.0  # with any 29 bits below SMALL's, a real is normal and less than EMPTY


@traced
def overflows(robot: Rows, episode: Rows) -> Mask:
    return robot[at.HEARD] > episode[at.MESSAGE_CAP]


@stage
def begin(robot: Rows, episode: Rows, kept: Rows) -> int:
    """Empty a row of `kept` for each message that may be taken, and return their number. It is 0 if all can be."""
    places = 0
    while anywhere(overflows(robot, episode) & (episode[at.MESSAGE_CAP] > places)):
        kept[places] = EMPTY
        places += 1
    return places


@stage
def offer(robot: Rows, kept: Rows, places: int, arrived: Mask, their_key: Word, sender: Word) -> None:
    """Keep the messages in the order of their ranks. `their_key` is the sender's TICK_KEY, and `sender` its slot."""
    rank = mix(draw(robot, FOR_MESSAGES) + their_key) >> 14
    message = where(arrived, from_bits(SMALL | rank << 11 | sender), EMPTY)
    for place in range(places):
        kept[place], message = least(message, kept[place]), most(message, kept[place])


@stage
def take(robot: Rows, episode: Rows, kept: Rows, places: int, bodies: Array) -> None:
    """Hear the messages that were kept, in place of all of them."""
    over, own = overflows(robot, episode), in_memory(robot)
    robot[at.HEARD] = where(over, 0.0, robot[at.HEARD])
    robot[at.SIGNAL_X], robot[at.SIGNAL_Y] = where(over, 0.0, robot[at.SIGNAL_X]), where(over, 0.0, robot[at.SIGNAL_Y])
    own[at.NEAREST_SQUARE] = where(over, own[at.REMEMBERED_SQUARE], own[at.NEAREST_SQUARE])
    for place in range(places):
        taken = over & (episode[at.MESSAGE_CAP] > place)
        x, y, _, _ = gather(bodies, where(taken, bits(kept[place]) & SLOTS, word(0)))
        dx, dy = x - robot[at.X], y - robot[at.Y]
        square = dx * dx + dy * dy
        messages.note(robot, taken, dx, dy, messages.signal_weight(square))
        messages.note_distance(robot, taken, square)
