"""One run of a controller, to watch."""

from typing import Any

from democho.controller import Controller
from democho.figures.diagram import diagram
from democho.mission import Mission
from democho.runs.report.scene import MOST_FRAMES, pack_replay
from democho.simulation import Simulator


def playback(mission: Mission, controller: Controller) -> dict[str, Any]:
    shown = diagram(controller, dark=not mission.lights_on)
    return {"replay": one_run(Simulator(mission), controller), "diagram": shown}


def one_run(simulator: Simulator, controller: Controller) -> dict[str, Any]:
    every = max(simulator.mission.ticks // (MOST_FRAMES // 2), 1)
    return pack_replay(simulator.replay(controller, seed=0, every=every))
