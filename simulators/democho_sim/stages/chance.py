"""Random numbers, keyed on seed, robot, tick and purpose, so that no draw depends on which others were made.

A robot's key and the tick are hashed once. Each purpose takes one term of the multiplicative congruential sequence that
starts there, which costs one multiplication. Only the high bits of a draw are good; `mix` makes all of them so.
"""

import numpy as np

from democho_sim.compilation import stage
from democho_sim.layout import KEY, TICK_KEY
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import Real, Rows, Word, real, word, words

GOLDEN = 0x9E3779B9  # 2**32 over the golden ratio, which spreads consecutive ticks evenly
MULTIPLIER = 0x93D765DD
POWERS = np.array([pow(MULTIPLIER, k + 1, 2**32) for k in range(128)], np.uint32)
# Purposes. Each has room for the draws that it makes in one tick.
FOR_WHEELS, FOR_PROXIMITY, FOR_LIGHT, FOR_GROUND, FOR_TURN, FOR_TRANSITION, FOR_MESSAGES = 0, 6, 14, 22, 25, 26, 27
FOR_OTHERS = 28  # up to 125: for other kinds of controller
FOR_STALL, FOR_PAUSE = 126, 127


@traced
def mix(x: Word) -> Word:
    """MurmurHash3's finaliser."""
    x = (x ^ (x >> 16)) * 0x85EBCA6B
    x = (x ^ (x >> 13)) * 0xC2B2AE35
    return x ^ (x >> 16)


@stage
def key(seed: Word, number: Word) -> Word:
    """SplitMix64, for one seed and one of its 2**32 streams. Robots have the first streams."""
    x = ((np.uint64(seed) << np.uint64(32)) + np.uint64(number + 1)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.uint32(x >> np.uint64(32))


@traced
def begin_draws(robot: Rows, tick: int) -> None:
    """Hash the robot's key and the tick into TICK_KEY, from which all of this tick's draws come."""
    state = words(robot)
    state[TICK_KEY] = mix(state[KEY] + word(tick) * GOLDEN) | 1


@traced
def draw(robot: Rows, purpose: int) -> Word:
    """TICK_KEY × MULTIPLIER^(purpose + 1), modulo 2**32. It is the same throughout a tick."""
    return words(robot)[TICK_KEY] * POWERS[purpose]


@traced
def uniform(robot: Rows, purpose: int) -> Real:
    """From 0 up to but not including 1."""
    return real(draw(robot, purpose) >> 8) * 2.0**-24


@traced
def jitter(robot: Rows, purpose: int, size: Real) -> Real:
    """Uniform between −size and size."""
    return real(draw(robot, purpose)) * (size * 2.0**-31)


@traced
def normal(robot: Rows, purpose: int, deviation: Real) -> Real:
    """Close to normal, and within three standard deviations. It takes three purposes."""
    total = real(draw(robot, purpose)) + real(draw(robot, purpose + 1)) + real(draw(robot, purpose + 2))
    return total * (deviation * 2.0**-31)
