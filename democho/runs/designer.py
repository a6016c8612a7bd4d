"""One design, from settings to result, with no files."""

import platform
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from democho.assessment import Judge
from democho.controller import Controller
from democho.controller.describe import describe
from democho.hooks import NO_HOOKS, Hooks
from democho.methods.evaluator import Evaluator, MeasurementLog, Stopped
from democho.methods.records import Progress, Settings
from democho.methods.registry import method_of
from democho.mission import Mission
from democho.objective.sketch import Sketch
from democho.optimisers import FIRST_FRESH_SEED
from democho.runs.result import Result
from democho.simulation import Episodes, Replay, Simulator

REPLAY_FRAMES = 240
PROGRESS_INTERVAL = 0.2  # seconds


@dataclass(frozen=True)
class Design:
    controller: Controller
    result: Result
    folder: Path | None = None


class Designer:
    def __init__(
        self,
        mission: Mission,
        settings: Settings,
        threads: int | None = None,
        hooks: Hooks = NO_HOOKS,
        sketch: Sketch | None = None,
    ) -> None:
        self._began = time.monotonic()
        self._settings, self._hooks = settings, hooks
        self.judge = Judge(mission, threads=threads, device=settings.device, hooks=hooks, sketch=sketch)
        self._finished = False

    def search(
        self, log: MeasurementLog | None = None, stop: Callable[[], bool] = bool, interval: float = PROGRESS_INTERVAL
    ) -> Iterator[Progress]:
        """Yields every `interval` seconds, and at the end."""
        evaluator = Evaluator(self.judge.sketch, self.judge.simulator, log, stop, self._hooks)
        self.method = method_of(self._settings)(evaluator, self._settings)
        shown = 0.0
        with suppress(Stopped):
            for progress in self.method.run():
                if time.monotonic() - shown >= interval:
                    yield progress
                    shown = time.monotonic()
            self._finished = True
        yield self.method.progress("Assessing")

    def conclude(self) -> tuple[Result, Episodes]:
        """The result of the search so far, and the fresh runs that it rests on."""
        controller, mission = self.method.best, self.judge.mission
        episodes = self.judge.fresh_runs(controller)
        assessment = self.judge.assess(controller, episodes)
        result = Result(
            mission=mission.name,
            verdict=assessment.verdict,
            controller=controller.fsm_config,
            description=describe(controller, mission),
            assessment=assessment,
            weights=self.method.weights,
            iterations=tuple(self.method.iterations),
            front=self.method.front(self.judge),
            episodes=self.method.evaluator.episodes,
            seconds=round(time.monotonic() - self._began, 1),
            stopped_early=not self._finished,
            settings=self._settings,
            versions=versions(self._settings.device),
        )
        return result, episodes


def first_replay(judge: Judge, controller: Controller) -> Replay:
    """The first fresh seed, not the best. It runs on the CPU, as a GPU would need a launch for each frame."""
    simulator = judge.simulator if judge.simulator.device == "cpu" else Simulator(judge.mission)
    return simulator.replay(controller, FIRST_FRESH_SEED, every=max(1, judge.mission.ticks // REPLAY_FRAMES))


def versions(device: str = "cpu") -> dict[str, str]:
    """All that a bit-for-bit repeat depends on."""
    from llvmlite.binding import get_host_cpu_name

    libraries = {name: version(name) for name in ("democho", "numba", "numpy", "scikit-learn", "scipy", "shapely")}
    found = {**libraries, "python": platform.python_version(), "cpu": get_host_cpu_name()}
    if device == "cuda":
        from democho_sim import identity

        found |= identity()
    return found
