"""How a tracker's coordinates become the mission's."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.geometry import Points

LARGEST = 1e9  # far beyond any map's grid


@checked
@dataclass(frozen=True)
class Frame:
    """The steps, in order: `mirror` negates y, `scale` gives metres, `turn` is in degrees counter-clockwise about the
    origin, and `shift` adds metres to x and y."""

    mirror: bool = False
    scale: float = 1.0
    turn: float = 0.0
    shift: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        if not all(abs(value) < LARGEST for value in (self.scale, self.turn, *self.shift)):
            raise InputError("A frame's scale and turn are each a finite number, and its shift is two: x and y.")
        if self.scale <= 0:
            raise InputError("The scale is in metres to each of the tracker's units, so it must be more than 0.")

    def place(self, points: Points) -> NDArray[np.float64]:
        """Points of shape (..., 2), in the mission's frame."""
        cos, sin = self.scale * math.cos(math.radians(self.turn)), self.scale * math.sin(math.radians(self.turn))
        x, y = points[..., 0], -points[..., 1] if self.mirror else points[..., 1]
        return np.stack([cos * x - sin * y + self.shift[0], sin * x + cos * y + self.shift[1]], axis=-1)

    def undo(self, points: Points) -> Points:
        """From the mission's frame back to the tracker's."""
        return Frame(mirror=self.mirror).place(Frame(scale=1 / self.scale, turn=-self.turn).place(points - self.shift))

    def face(self, headings: NDArray[np.floating]) -> NDArray[np.floating]:
        """Headings in radians, in the mission's frame."""
        return (-headings if self.mirror else headings) + math.radians(self.turn)

    @property
    def options(self) -> str:
        """As they are typed on the command line."""
        given = {
            "--mirror": self.mirror,
            f"--scale {self.scale:g}": self.scale != 1,
            f"--turn {self.turn:g}": self.turn,
            f"--shift {self.shift[0]:zg} {self.shift[1]:zg}": any(self.shift),
        }
        return " ".join(option for option, is_given in given.items() if is_given)
