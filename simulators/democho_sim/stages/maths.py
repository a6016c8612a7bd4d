"""Functions built from the primitives."""

import math

import numpy as np

from democho_sim.layout import Grid
from democho_sim.tracing import traced
from democho_sim.vectors.primitives import (
    Real,
    Word,
    bits,
    clamp,
    floor,
    from_bits,
    inverse,
    inverse_sqrt,
    least,
    most,
    real,
    where,
    word,
)

LOG2_E = math.log2(math.e)
BITS = np.uint32(1) << np.arange(32, dtype=np.uint32)  # quicker to load into every lane than a shifted number


@traced
def exp2(x: Real) -> Real:
    """2**x to one part in 10,000, for x within ±60."""
    x = clamp(x, -60.0, 60.0)
    whole = floor(x)
    part = x - whole
    return from_bits(word(whole + 127.0) << 23) * (1.0 + part * (0.695424 + part * (0.226308 + part * 0.078024)))


@traced
def halvings(x: Real) -> Real:
    """−log₂ x to one part in 1,000, for x between 0 and 1."""
    short = 1.0 - from_bits(bits(x) & 0x007FFFFF | 0x3F000000)  # of 1, once x is scaled to at least a half
    return 126.0 - real(bits(x) >> 23) + short * (1.44161 + short * (0.76029 + short * (0.18342 + short * 1.05914)))


@traced
def direction(x: Real, y: Real) -> tuple[Real, Real, Real]:
    """A vector as a unit vector and a length."""
    square = x * x + (y * y + 1e-16)
    scale = inverse_sqrt(square)
    return x * scale, y * scale, square * scale


@traced
def quarter_turns(x: Real, y: Real) -> Real:
    """The angle of a vector in right angles, from −2 to 2, to a twentieth of a degree."""
    across, up = abs(x), abs(y)
    slope = least(across, up) * inverse(most(across, up) + 1e-20)
    square = slope * slope
    angle = slope * (0.633665 + square * (-0.183784 + square * 0.050509))
    angle = where(up > across, 1.0 - angle, angle)
    angle = where(x < 0.0, 2.0 - angle, angle)
    return where(y < 0.0, -angle, angle)


@traced
def cell(grid: Grid, x: Real, y: Real) -> Word:
    """The number of the cell that holds a point, or of the nearest one."""
    column = clamp((x - grid.left) * grid.per_metre, 0.0, real(grid.columns) - 1.0)
    row = clamp((y - grid.bottom) * grid.per_metre, 0.0, real(grid.rows) - 1.0)
    return word(row) * word(real(grid.columns)) + word(column)


@traced
def lowest_bit(x: Word) -> Word:
    """The number of the lowest set bit, read from the exponent of its value as a real. It is 1 if none is set."""
    return ((bits(real(x & (0 - x))) >> 23) + 1) & 31
