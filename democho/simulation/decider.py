"""One robot's controller on its own, to drive with readings from elsewhere."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from democho.controller import StateMachine
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.simulation.machines import compile_machines
from democho.simulation.simulator import seed_array
from democho_sim import ROBOT_RADIUS, begin_deciding, begin_draws, decide, tabulate, words
from democho_sim import layout as at


@checked
class Decider:
    """The simulator's own decision stages, run as plain Python."""

    def __init__(self, controller: StateMachine, seed: int = 0) -> None:
        machines = compile_machines([controller])
        self._tables = tabulate(machines.table, machines.extended, len(controller.states))
        self._robot, self._episode = np.zeros(at.CONTACTS, np.float32), np.zeros(at.EPISODE_ROWS, np.float32)
        begin_deciding(self._robot, self._tables, 0)
        words(self._robot)[at.KEY] = seed_array([seed])[0]
        self._tick = 0

    @property
    def state(self) -> int:
        """The state that acts in the next step."""
        return int(self._robot[at.STATE])

    @property
    def turn(self) -> int:
        """The ticks that exploration has still to spin for: positive to the left, negative to the right."""
        return int(self._robot[at.TURN])

    def step(
        self,
        proximity: Sequence[float] = (0,) * at.SENSORS,
        light: Sequence[float] = (0,) * at.SENSORS,
        ground: Sequence[float] = (0.5,) * at.GROUND_POINTS,
        messages: Iterable[tuple[float, float]] = (),
    ) -> tuple[float, float]:
        """The left and right wheel speeds in m/s. A message is its range (cm, less 7) and bearing (radians)."""
        robot, messages = self._robot, list(messages)
        _check_readings(proximity, light, ground, messages)
        for distance, _ in messages:
            robot[at.NEAREST_SQUARE] = min(robot[at.NEAREST_SQUARE], (distance / 100 + 2 * ROBOT_RADIUS) ** 2)
        signals = [complex(math.cos(bearing), math.sin(bearing)) / (1 + distance) for distance, bearing in messages]
        robot[[at.HEARD, at.SIGNAL_X, at.SIGNAL_Y]] = len(signals), sum(signals).real, sum(signals).imag
        robot[at.PROXIMITY : at.GROUND + at.GROUND_POINTS] = [*proximity, *light, *ground]
        with np.errstate(all="ignore"):  # words wrap around, and `where` drops what is not finite
            begin_draws(robot, self._tick)
            decide(robot, self._episode, self._tables, self._tick, at.NEEDS_SENSORS | at.NEEDS_EXTENDED)
        self._tick += 1
        return float(robot[at.LEFT_WHEEL]), float(robot[at.RIGHT_WHEEL])


def _check_readings(
    proximity: Sequence[float], light: Sequence[float], ground: Sequence[float], messages: Sequence[tuple[float, float]]
) -> None:
    sensors = ("proximity", proximity, at.SENSORS), ("light", light, at.SENSORS), ("ground", ground, at.GROUND_POINTS)
    for name, readings, count in sensors:
        if len(readings) != count:
            raise InputError(f"Decider.step: `{name}` takes {count} readings, not {len(readings)}.")
    for distance, _ in messages:
        if not distance > -1:  # a message counts for 1 / (1 + range)
            raise InputError(f"Decider.step: a message's range is {distance:g} cm. Robots that touch are at 0.")
