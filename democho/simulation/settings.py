"""Turn profiles into the rows of episodes."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from democho.mission import Noise
from democho_sim import TICKS_PER_SECOND, longest_step
from democho_sim import layout as at
from democho_sim.robot import TOP_SPEED

ORDERS = 2**23  # sequences of shuffles: a float32 holds their numbers exactly


def compile_settings(noise: Noise | Sequence[Noise], seeds: NDArray) -> NDArray:
    """Shape (episodes, EPISODE_ROWS), from one profile for all the episodes or one for each."""
    table = np.zeros((len(seeds), at.EPISODE_ROWS), np.float32)
    table[:, : at.LONGEST_STEP] = [_row(each) for each in ([noise] if isinstance(noise, Noise) else noise)]
    table[:, at.LONGEST_STEP] = longest_step(table[:, at.WHEEL_NOISE], table[:, at.PACE], table[:, at.WHEEL_BIAS])
    table[:, at.ORDER_SEED] *= seeds % ORDERS + 1
    return table


def needs_of(settings: NDArray) -> NDArray:
    """The stages that each episode's profile adds."""
    faulty = (settings[:, at.PACE] != 1) | settings[:, [at.WHEEL_BIAS, at.STALL_CHANCE, at.PAUSE_CHANCE]].any(1)
    capped, shared = settings[:, at.MESSAGE_CAP] < math.inf, settings[:, at.ORDER_SEED] > 0
    return faulty * at.NEEDS_FAULTS | capped * at.NEEDS_CAP | shared * at.NEEDS_SHARED_ORDER


def _row(noise: Noise) -> tuple[float, ...]:
    return (
        *(noise.wheels, noise.proximity, noise.light, noise.ground, noise.message_loss, noise.message_range),
        *(noise.top_speed / TOP_SPEED, noise.wheel_bias, _in_a_tick(noise.stall_rate), _in_a_tick(noise.pause_rate)),
        *(round(noise.pause_seconds * TICKS_PER_SECOND), noise.message_cap or math.inf, noise.shared_order),
    )


def _in_a_tick(rate: float) -> float:
    """The chance of something that happens at this rate a minute."""
    return -math.expm1(-rate / (60 * TICKS_PER_SECOND))
