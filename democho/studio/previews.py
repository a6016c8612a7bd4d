"""One run of a controller, to watch."""

from typing import Any

from democho.controller import Controller
from democho.figures.diagram import diagram
from democho.mission import Mission
from democho.mission.view import light_spots
from democho.runs.report.scene import MOST_FRAMES, pack_replay
from democho.simulation import Simulator


def preview(mission: Mission, controller: Controller) -> dict[str, Any]:
    replay = Simulator(mission).replay(controller, seed=0, every=max(mission.ticks // (MOST_FRAMES // 2), 1))
    return {"replay": pack_replay(replay), "diagram": diagram(controller, dark=not light_spots(mission))}
