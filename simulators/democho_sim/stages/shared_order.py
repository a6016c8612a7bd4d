"""Robots that all shuffle their transitions by one sequence of random numbers, as AutoMoDe's do on real e-pucks.

In each tick but the first in a state, a robot shuffles that state's n transitions once more, which uses n − 1 numbers.
So two robots have the same order if they entered the state at the same point of the sequence, equally long ago.
The order does not change whether a robot leaves, so it is worked out only for those that do.
"""

from democho_sim import layout as at
from democho_sim.compilation import stage
from democho_sim.stages.chance import FOR_TRANSITION, GOLDEN, MULTIPLIER, draw, mix, uniform
from democho_sim.stages.chocolate import ground_colour
from democho_sim.stages.machines import Tables, chance_of
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import Real, Rows, Word, gather, in_memory, least, most, real, where, word, words

NEVER = 2.0**24  # later than any turn in the order


@traced
def reconsider(robot: Rows, episode: Rows, tables: Tables, tick: int) -> None:
    """Choose anew where the robots that are leaving a state go. Call it before `enter`."""
    own, leaving = in_memory(robot), (robot[at.SETTLED] == 0.0) & (episode[at.ORDER_SEED] > 0.0)
    shuffles, used = real(tick) - own[at.FIRST_TICK], words(own)[at.NUMBERS_USED]
    order = mix(mix(word(episode[at.ORDER_SEED]) * GOLDEN + used) + word(shuffles)) | 1
    target, transitions = _first_to_fire(robot, tables, word(episode[at.MACHINE] + own[at.LAST_STATE]), order)
    state = where(leaving & (own[at.NEXT_STATE] < 0.0), target, robot[at.STATE])  # a threshold comes first
    robot[at.STATE] = own[at.LAST_STATE] = state
    words(robot)[at.INDEX] = word(episode[at.MACHINE] + state)
    in_a_shuffle = most(transitions + own[at.THRESHOLDS] - 1.0, 0.0)
    words(own)[at.NUMBERS_USED] = where(leaving, used + word(shuffles * in_a_shuffle), used)
    own[at.FIRST_TICK] = where(leaving, real(tick + 1), own[at.FIRST_TICK])


@stage
def _first_to_fire(robot: Rows, tables: Tables, state: Word, order: Word) -> tuple[Real, Real]:
    """Its target, given that one fires, and the number of transitions.

    The draw by which the robot left says which is the lowest-numbered to fire. Later ones get draws of their own.
    """
    records, colour = tables.records.shape[1], 1 << ground_colour(robot)
    stays, random = 1.0 - uniform(robot, FOR_TRANSITION), mix(draw(robot, FOR_TRANSITION)) | 1
    target, transitions, none_yet, earliest = robot[at.STATE], real(0.0), real(1.0), real(NEVER)
    for k in range(1, records):
        offset, slope, colours, leads_to = gather(tables.records, state * records + k)
        chance = where((word(colours) & colour) != 0, chance_of(offset, slope, robot[at.HEARD]), 0.0)
        random, order = random * MULTIPLIER, order * MULTIPLIER
        is_later, none_yet = none_yet < stays, none_yet * (1.0 - chance)
        fires = is_later & (real(random >> 8) < chance * 2.0**24) | ~is_later & (none_yet < stays)
        turn = where(fires, real(order >> 8), NEVER)
        target, earliest = where(turn < earliest, leads_to, target), least(turn, earliest)
        transitions += where(colours > 0.0, 1.0, 0.0)
    return target, transitions
