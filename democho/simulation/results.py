"""What a simulation gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Episodes:
    positions: NDArray[np.float32]  # (episodes, robots, 2), at the end
    snapshots: NDArray[np.float32]  # (episodes, times, robots, 2)
    robot_ticks: NDArray[np.float64] | None = None  # (episodes,), spent in the region that was asked for
    deliveries: NDArray[np.float64] | None = None  # (episodes,), of items to the nest in foraging
    scores: NDArray[np.float64] | None = None  # (episodes,), by an objective of the user's own

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        held = [field.name for field in fields(cls) if getattr(parts[0], field.name) is not None]
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in held})

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        return f"<Episodes: positions of shape {self.positions.shape}>"
