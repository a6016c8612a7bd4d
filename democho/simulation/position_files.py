"""Write final positions as they come, so that any number of episodes takes the same memory."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from democho.core.files import replacing


def write_csv(path: Path, parts: Iterable[NDArray]) -> None:
    """In the form of demonstrations, one for each episode. Each part has shape (episodes, robots, 2)."""
    with replacing(path) as scratch, scratch.open("w", newline="") as file:
        file.write("demo,x,y\n")
        episode = 0
        for part in parts:
            for swarm in part.reshape(len(part), -1).tolist():
                episode += 1
                file.write(f"{episode},%.4f,%.4f\n" * part.shape[1] % tuple(swarm))


def write_npz(path: Path, parts: Iterable[NDArray], episodes: int, robots: int) -> None:
    with (
        replacing(path) as scratch,
        zipfile.ZipFile(scratch, "w") as archive,
        archive.open("positions.npy", "w", force_zip64=True) as file,
    ):
        header = {"descr": "<f4", "fortran_order": False, "shape": (episodes, robots, 2)}
        np.lib.format.write_array_header_1_0(file, header)
        for part in parts:
            file.write(part.astype("<f4").tobytes())
