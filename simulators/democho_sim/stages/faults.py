"""Act as a real robot does: at another top speed, on wheels that differ, and with stalls and pauses.

A robot that stands still goes on sensing, deciding and sending, as a real e-puck sends from a thread of its own.
"""

from democho_sim import layout as at
from democho_sim.stages.body import FASTEST_WHEEL
from democho_sim.stages.chance import FOR_PAUSE, FOR_STALL, FOR_WHEELS, begin_draws, normal, uniform
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import Rows, in_memory, least, most, where

FOR_GOOD = 1e9  # ticks, from which a float32 cannot count down
LAST_TICK = 2**31 - 1  # which no episode reaches, so its draws serve for what is drawn once


@traced
def weaken(robot: Rows, episode: Rows, tick: int) -> None:
    """Turn the wheel speeds that were chosen into those that the motors give. Call it before `drive`."""
    own = in_memory(robot)
    begin_draws(robot, LAST_TICK)
    for side in range(2):
        gain = episode[at.PACE] * (1.0 + normal(robot, FOR_WHEELS + 3 * side, episode[at.WHEEL_BIAS]))
        robot[at.LEFT_WHEEL + side] *= gain
    begin_draws(robot, tick)
    still = most(own[at.STILL] - 1.0, 0.0)
    pauses = (still == 0.0) & (uniform(robot, FOR_PAUSE) < episode[at.PAUSE_CHANCE])
    still = where(pauses, episode[at.PAUSE_TICKS], still)
    own[at.STILL] = where(uniform(robot, FOR_STALL) < episode[at.STALL_CHANCE], FOR_GOOD, still)
    for side in range(2):
        speed = robot[at.LEFT_WHEEL + side]
        noisy = abs(speed * (1.0 + normal(robot, FOR_WHEELS + 3 * side, episode[at.WHEEL_NOISE])))
        robot[at.LEFT_WHEEL + side] = where(own[at.STILL] > 0.0, 0.0, speed * least(FASTEST_WHEEL / noisy, 1.0))
