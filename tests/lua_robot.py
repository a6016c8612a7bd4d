"""The exported Lua in a bare interpreter, with a table in place of ARGoS's `robot`."""

import importlib
import math
from random import Random

from democho.argos.lua import lua_controller
from democho.mission import Mission

VERSIONS = ("lua52", "lua53")


class LuaRobot:
    def __init__(self, version, controller, *, mission=None, target="epuck-plugin", edit=lambda text: text, **fields):
        self.lua = importlib.import_module(f"lupa.{version}").LuaRuntime()
        self.printed, self.errors, self.logged, self.status, self.sent = [], [], [], None, None
        self.uniform = Random(1).random
        names = self.lua.globals()
        names.print, names.logerr, names.os.exit = self.printed.append, self.logged.append, self._exit
        names.io.stderr = self.table({"write": lambda _, *parts: self.errors.extend(parts)})
        # As on beta48, there is no `robot` while the script loads. The last line opens the script's locals to tests.
        text = edit(lua_controller(mission or Mission(), controller, target))
        self.epuck, self._current = self.lua.execute(
            text + "\nreturn epuck, function() for n, s in pairs(MACHINE) do if s == current then return n end end end"
        )
        self.robot = names.robot = self.table(
            {
                "id": "epuck7",
                "random": {"uniform": lambda: self.uniform()},
                "wheels": {"set_velocity": lambda *speeds: setattr(self, "wheels", speeds)},
                "range_and_bearing": {"set_data": lambda data: setattr(self, "sent", list(data.values()))},
                "positioning": {"position": {"x": 0.25, "y": -1.5}},
                **fields,
            }
        )

    def _exit(self, status):
        self.status = status

    def table(self, value):
        return self.lua.table_from(value, recursive=True)

    def call(self, name):
        self.lua.globals()[name]()

    @property
    def state(self):
        return self._current()

    def step(self, proximity=(0,) * 8, light=(0,) * 8, ground=(0.5,) * 3, messages=()):
        """As `Decider.step`."""
        self.robot.proximity = self.table([{"value": value} for value in proximity])
        self.robot.light = self.table([{"value": value} for value in light])
        self.robot.ground = self.table(dict(zip(("left", "center", "right"), ground, strict=True)))
        radio = self.table([{"range": distance, "bearing": bearing} for distance, bearing in messages])
        radio.set_data = self.robot.range_and_bearing.set_data
        self.robot.range_and_bearing = radio
        self.call("step")
        return tuple(speed / 100 for speed in self.wheels)


def started(version, controller, **options):
    robot = LuaRobot(version, controller, **options)
    robot.call("init")
    return robot


def random_readings(random, ticks):
    """Floors that last a while and straddle the thresholds, and obstacles, lights and peers that come and go."""
    floor = 0.5
    for _ in range(ticks):
        floor = random.choice((0, 0.5, 0.88, 1)) if random.random() < 0.12 else floor
        near, bright = random.choice((0.04, 0.04, 0.3, 1)), random.choice((0.1, 0.22, 1))
        yield {
            "proximity": [near * random.random() ** 3 for _ in range(8)],
            "light": [bright * random.random() for _ in range(8)],
            "ground": [min(1, max(0, floor + random.uniform(-0.05, 0.05))) for _ in range(3)],
            "messages": [
                (63 * random.random() ** 2, random.uniform(-math.pi, math.pi)) for _ in range(random.randrange(4))
            ],
        }
