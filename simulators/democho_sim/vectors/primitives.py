"""What the stages are written in, in scalar form.

A stage handles one robot. Run as plain Python, its values are numpy scalars and these definitions apply. Compiled, each
value holds that robot's lane of a vector, and `lanes` supplies the same operations. Stages use `&`, `|` and `~` on
masks, choose with `where`, and branch only on `anywhere`.
"""

from typing import Any, TypeAlias

import numpy as np

Real: TypeAlias = Any  # float32
Word: TypeAlias = Any  # uint32, which wraps around
Mask: TypeAlias = Any  # the result of a comparison
Rows: TypeAlias = Any  # values in memory, read and written as `rows[k]`
Array: TypeAlias = np.ndarray[Any, Any]


def rows(array: Array, index: int) -> Rows:
    """`array[index]`, of a float32 array of shape (groups, rows, lanes)."""
    return array[index, :, 0]


def words(reals: Rows) -> Rows:
    """The same memory, as words."""
    return reals.view(np.uint32)


def in_memory(robot: Rows) -> Rows:
    """A robot's rows from SIGNALS on are reached through this, as their numbers are known only at run time."""
    return robot


def in_registers(robot: Rows) -> Rows:
    """On a GPU, a robot whose rows before SIGNALS are a copy in registers, until `write_back`."""
    return robot


def write_back(robot: Rows) -> None:
    pass


def gather(table: Array, index: Word) -> tuple[Real, Real, Real, Real]:
    """One record of a float32 table of any shape whose last axis is 4, counted from its start."""
    return tuple(table.reshape(-1, 4)[index])


def held(memory: Rows, row: int) -> Word:
    """The word in a row, as an index for `gather` or `look_up`. They are much faster on one written a while before."""
    return words(memory)[row]


def look_up(table: Array, index: Word) -> Word:
    """One entry of a flat table of unsigned integers."""
    return np.uint32(table[index])


def gather_listed(table: Array, entries: Array, index: Word) -> tuple[Real, Real, Real, Real]:
    """The record whose number is an entry of a list. It is quicker than a `look_up` and a `gather`. CPU only."""
    return gather(table, look_up(entries, index))


def put(memory: Rows, row: Word, value: Word) -> None:
    """Write a word to a row that may differ from lane to lane."""
    memory[row] = value


def scatter(table: Array, group: int, record: tuple[Real, Real, Real, Real]) -> None:
    """Write the record that `gather` finds at `slot(group)`."""
    table.reshape(-1, 4)[group] = record


def slot(group: int | Word) -> Word:
    """The place of this lane of a group among the lanes of all groups."""
    return np.uint32(group)


def where(mask: Mask, yes: Any, no: Any) -> Any:
    kind = np.uint32 if np.uint32 in (type(yes), type(no)) else np.float32
    return kind(yes if mask else no)


def anywhere(mask: Mask) -> bool:
    return bool(mask)


def lanes_of(mask: Mask) -> int:
    """A bit for each lane in which the mask holds."""
    return int(mask)


def lowest(x: Real) -> float:
    """Over the lanes."""
    return x


def least(a: Real, b: Real) -> Real:
    """Like `most`, it gives b if a is NaN."""
    return where(a < b, a, b)


def most(a: Real, b: Real) -> Real:
    return where(a > b, a, b)


def clamp(x: Real, low: Real, high: Real) -> Real:
    return least(most(x, low), high)


def sqrt(x: Real) -> Real:
    return np.sqrt(x)


def inverse(x: Real) -> Real:
    """1 / x, to at least eleven bits."""
    return 1 / x


def inverse_sqrt(x: Real) -> Real:
    """1 / √x, to at least eleven bits."""
    return 1 / np.sqrt(x)


def with_sign(x: Real, of: Real) -> Real:
    return np.copysign(x, of)


def floor(x: Real) -> Real:
    return np.floor(x)


def real(x: Word | float) -> Real:
    """A number as a real. A word is read as signed."""
    return np.float32(x.view(np.int32) if isinstance(x, np.uint32) else x)


def word(x: Real | int) -> Word:
    """An integer, or the whole part of a real from 0 to 2**31, as a word."""
    return np.uint32(x)


def bits(x: Real) -> Word:
    return np.float32(x).view(np.uint32)


def from_bits(x: Word) -> Real:
    return np.uint32(x).view(np.float32)


def count_bits(x: Word) -> Word:
    return np.uint32(np.bitwise_count(x))
