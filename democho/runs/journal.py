"""An append-only record of a design's measurements, from which it resumes.

A design is a function of its settings and its measurements, so replaying the journal restores every part of its state,
whatever the optimiser. The file is a heading, then for each batch its rows, its columns and a checksum (little-endian
32-bit integers) and its measurements (32-bit floats). The checksum also covers the batch's seeds and its first and last
controllers, so a search that takes another course, as it may with other libraries, is not given these measurements.
"""

import struct
import zlib
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from democho.methods.evaluator import Measurements
from democho.optimisers import Trial

FORMAT = 1
ENTRY = struct.Struct("<III")


class Journal:
    def __init__(self, file: BinaryIO, subject: str) -> None:
        """`file` is open to read and append. What it holds is dropped unless it is about the same `subject`."""
        self._file = file
        heading = f"democho journal {FORMAT} {subject}\n".encode()
        self._size = file.seek(0, 2)
        file.seek(0)
        self.replaying = file.read(len(heading)) == heading
        if not self.replaying:
            file.truncate(0)
            file.write(heading)

    def recall(self, trials: Sequence[Trial]) -> Measurements | None:
        if not self.replaying:
            return None
        start = self._file.tell()
        rows, columns, checksum = ENTRY.unpack(self._file.read(ENTRY.size).ljust(ENTRY.size, b"\0"))
        if rows == len(trials) and start + 4 * rows * columns < self._size:
            data = self._file.read(4 * rows * columns)
            if _checksum(trials, data) == checksum:
                return np.frombuffer(data, "<f4").reshape(rows, columns)
        # The end, or an entry that a crash tore.
        self._file.truncate(start)
        self.replaying = False
        return None

    def record(self, trials: Sequence[Trial], measurements: Measurements) -> None:
        data = measurements.astype("<f4").tobytes()
        self._file.write(ENTRY.pack(*measurements.shape, _checksum(trials, data)) + data)
        self._file.flush()


def _checksum(trials: Sequence[Trial], data: bytes) -> int:
    seeds = np.array([trial.seed for trial in trials], "<u4").tobytes()
    return zlib.crc32(f"{trials[0].controller} {trials[-1].controller}".encode() + seeds + data)
