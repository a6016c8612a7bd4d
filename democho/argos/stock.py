"""What the e-puck that comes with ARGoS needs of the arena, in order to sense it as the plugin's e-puck does.

Its sensors sit higher, so heights are raised until the same walls hide the same things. Its light sensor reads
(I / D)² where the plugin's reads exp(−2 D / I). The Lua can undo that for one light. Several lights it cannot tell
apart, so they are raised until the one law falls off across the arena as the other would.
"""

from dataclasses import dataclass

import numpy as np
import shapely

from democho.mission import Light, Mission, Wall
from democho_sim import ROBOT_RADIUS
from democho_sim.robot import MESSAGE_HEIGHT, RAY_HEIGHT, ROBOT_HEIGHT

# Heights in metres. Those of the plugin's e-puck are in `democho_sim.robot`.
STOCK_SENSORS, STOCK_MESSAGES = 0.06, 0.086

DIMMING = 1e-5  # of the lights, since the stock sensor saturates nearer than a light's intensity in metres
RAY_REACH = 0.09  # from the centre
STRETCHES = np.geomspace(1, 30, 40)  # the factors on the lights' heights that are tried, 9% apart


@dataclass(frozen=True)
class Adaptation:
    lights: tuple[Light, ...]  # those that are on, as the mission has them
    intensities: tuple[float, ...]  # of each, before dimming
    stretch: float  # of every height, which leaves the shadows of walls as they are
    message_range: float
    dimming: float = DIMMING

    def adapted_lights(self) -> tuple[Light, ...]:
        return tuple(
            light.model_copy(update={"height": self._raised(light.height), "intensity": intensity * DIMMING})
            for light, intensity in zip(self.lights, self.intensities, strict=True)
        )

    def adapted_wall(self, wall: Wall) -> Wall:
        if wall.height < RAY_HEIGHT:
            return wall
        height = self._raised(wall.height) if wall.height >= MESSAGE_HEIGHT else STOCK_MESSAGES - 0.001
        return wall.model_copy(update={"height": height})

    def _raised(self, height: float) -> float:
        return STOCK_SENSORS + self.stretch * height


def adaptation(mission: Mission) -> Adaptation:
    lights = mission.lights_on
    intensities, stretch = _fit(mission, lights) if len(lights) > 1 else (tuple(one.intensity for one in lights), 1)
    return Adaptation(lights, intensities, stretch, _message_range(mission, lights))


def _message_range(mission: Mission, lights: tuple[Light, ...]) -> float:
    """Messages also tell the Lua where the robots are that its rays could meet, or that could shade a single light."""
    reach = RAY_REACH
    if len(lights) == 1:
        corners = np.array(mission.arena.corners)
        farthest = np.linalg.norm(corners - lights[0].position, axis=1).max()
        reach = max(reach, min(farthest * min(1, ROBOT_HEIGHT / lights[0].height), np.hypot(*np.ptp(corners, axis=0))))
    return max(mission.noise.message_range, round(reach + ROBOT_RADIUS, 3))


def _fit(mission: Mission, lights: tuple[Light, ...]) -> tuple[tuple[float, ...], float]:
    """The intensities and the stretch whose readings are nearest the plugin's over the arena, by least squares."""
    left, bottom, right, top = mission.arena.geometry.bounds
    x, y = np.meshgrid(np.linspace(left, right, 12), np.linspace(bottom, top, 12))
    places = shapely.points(x.ravel(), y.ravel())
    across = shapely.distance(shapely.points([light.position for light in lights])[:, None], places)
    height, intensity = np.array([[[light.height], [light.intensity]] for light in lights]).swapaxes(0, 1)
    wanted = np.exp(-2 * np.hypot(across, height) / intensity)
    law = 1 / (across**2 + (STRETCHES[:, None, None] * height) ** 2)
    squares = (law * wanted).sum(-1, keepdims=True) / (law * law).sum(-1, keepdims=True)
    best = ((squares * law - wanted) ** 2).sum((1, 2)).argmin()
    return tuple(np.sqrt(squares[best, :, 0]).tolist()), float(STRETCHES[best])
