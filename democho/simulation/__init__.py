"""Run controllers on a mission, in the fast simulator."""

from democho.mission.replay import Replay
from democho.simulation.results import Episodes
from democho.simulation.simulator import Simulator, prepare

__all__ = ["Episodes", "Replay", "Simulator", "prepare"]
