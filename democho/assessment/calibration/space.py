"""The settings that are fitted, and the values among which each is looked for."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from democho.controller import Controller, StateMachine
from democho.mission import Mission, Noise
from democho.mission.noise import HIGHEST_TOP_SPEED
from democho.simulation.machines import compile_machines
from democho_sim import layout as at

NO_CAP = 32  # messages: the largest cap that a profile takes, which stands for none


@dataclass(frozen=True)
class Setting:
    """`levels` lie evenly along a scale from 0 to 1. Each step changes behaviour by about as much."""

    name: str
    meaning: str
    levels: tuple[float, ...]
    decimals: int
    needs: int = 0  # the sense that a controller must use for this to matter

    def value(self, place: NDArray | float) -> NDArray:
        return np.asarray(np.interp(place, np.linspace(0, 1, len(self.levels)), self.levels))

    def place(self, value: NDArray | float) -> NDArray:
        return np.asarray(np.interp(value, self.levels, np.linspace(0, 1, len(self.levels))))

    def including(self, value: float) -> "Setting":
        first, *middle, last = self.levels
        return replace(self, levels=(min(first, value), *middle, max(last, value)))


SETTINGS = (
    Setting("top_speed", "the speed at full drive, in m/s", (0.01, HIGHEST_TOP_SPEED), 4),  # `Space` narrows these
    Setting("wheel_bias", "how far each wheel's speed is off, all through a run", (0, 0.02, 0.05, 0.1, 0.2), 3),
    Setting("wheels", "noise on each wheel's speed, in each tick", (0, 0.08, 0.16, 0.28, 0.5), 3),
    Setting("stall_rate", "how often in a minute a robot stops for good", (0, 0.03, 0.12, 0.35, 1), 3),
    Setting("pause_rate", "how often in a minute a robot pauses", (0, 0.25, 1, 3, 10), 2),
    Setting("pause_seconds", "how long a pause lasts, in seconds", (0.5, 1.5, 4, 10, 25), 1),
    Setting("proximity", "noise on the proximity sensors", (0, 0.05, 0.11, 0.2, 0.4), 3),
    Setting("light", "noise on the light sensors", (0, 0.25, 0.5, 0.75, 1), 2, at.NEEDS_LIGHT),
    Setting("ground", "noise on the ground sensors", (0.02, 0.05, 0.1, 0.2, 0.5), 3, at.NEEDS_GROUND),
    Setting("message_loss", "the share of messages lost", (0, 0.5, 0.75, 0.88, 0.95, 0.98, 1), 3, at.NEEDS_MESSAGES),
    Setting(
        "message_range", "how far a message carries, in metres", (0.12, 0.25, 0.45, 0.8, 1.5), 2, at.NEEDS_MESSAGES
    ),
    Setting("message_cap", "the most messages taken in a tick", (1, 2, 3, 5, 8, NO_CAP), 0, at.NEEDS_MESSAGES),
)
SENSES = {at.NEEDS_LIGHT: "the light", at.NEEDS_GROUND: "the floor", at.NEEDS_MESSAGES: "messages"}


def value_in(profile: Noise, setting: Setting) -> float:
    value = getattr(profile, setting.name)
    return NO_CAP if value is None else value


class Space:
    """Profiles as points, with a coordinate from 0 to 1 for each setting that matters to the controller."""

    def __init__(self, mission: Mission, controller: Controller, fastest: float) -> None:
        """`fastest` is the speed that the tracked robots reach on their best stretches."""
        used = compile_machines([controller]).needs[0] if isinstance(controller, StateMachine) else at.NEEDS_SENSORS
        # Robots that never run straight stay well under their top speed; jitter and unequal wheels add a little.
        least, most = SETTINGS[0].levels
        speeds = tuple(min(max(factor * fastest, least), most) for factor in (0.75, 0.9, 1.05, 1.5))
        every = (replace(SETTINGS[0], levels=speeds), *SETTINGS[1:])
        self.base = mission.noise
        self.settings = [s.including(value_in(self.base, s)) for s in every if s.needs & used == s.needs]
        self.axes = {setting.name: axis for axis, setting in enumerate(self.settings)}
        self.own = np.array([setting.place(value_in(self.base, setting)) for setting in self.settings])

    def stall_rates(self, points: NDArray) -> NDArray:
        axis = self.axes["stall_rate"]
        return self.settings[axis].value(points[:, axis])

    def rounded(self, points: NDArray) -> NDArray:
        """Where the profiles of these points really are, as a cap is a whole number."""
        return np.stack(
            [s.place(s.value(p).round(s.decimals)) for s, p in zip(self.settings, points.T, strict=True)], -1
        )

    def without_moot(self, point: NDArray) -> NDArray:
        """Where nobody pauses, the length of a pause stays the mission's own."""
        moot = (np.arange(len(point)) == self.axes["pause_seconds"]) & (not self.profile(point).pause_rate)
        return np.where(moot, self.own, point)

    def profile(self, point: NDArray) -> Noise:
        moved = compress(zip(self.settings, point, strict=True), point != self.own)
        values: dict[str, float | None] = {s.name: round(float(s.value(p)), s.decimals or None) for s, p in moved}
        if values.get("message_cap") == NO_CAP:
            values["message_cap"] = None
        return self.base.model_copy(update=values)
