"""One run of a controller, to watch."""

from typing import Any

from democho.controller import Controller
from democho.figures.diagram import diagram
from democho.mission import Mission
from democho.mission.replay import shown_stride
from democho.runs.report.scene import pack_replay
from democho.simulation import Simulator


def playback(mission: Mission, controller: Controller) -> dict[str, Any]:
    shown = diagram(controller, dark=not mission.lights_on)
    return {"replay": one_run(Simulator(mission), controller), "diagram": shown}


def one_run(simulator: Simulator, controller: Controller) -> dict[str, Any]:
    return pack_replay(simulator.replay(controller, seed=0, every=shown_stride(simulator.mission.ticks)))
