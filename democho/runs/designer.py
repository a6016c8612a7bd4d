"""One design, from settings to result, with no files."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import get_args

from democho.assessment import Judge
from democho.assessment.records import Verdict
from democho.controller import Controller, StateMachine
from democho.controller.describe import describe
from democho.hooks import NO_HOOKS, Hooks
from democho.methods.cues.other_modules import with_extended_trial
from democho.methods.evaluator import Evaluator, MeasurementLog, Stopped
from democho.methods.records import Progress, Settings
from democho.methods.registry import entry_of, method_of
from democho.mission import Mission
from democho.mission.replay import shown_stride
from democho.objective.implied import with_implied_sketch
from democho.objective.landmarks import Landmarks
from democho.objective.reading import read_objective
from democho.objective.sketch import Sketch
from democho.objective.terms import LearnedObjective
from democho.optimisers import FIRST_FRESH_SEED
from democho.runs.plan import Plan, versions
from democho.runs.result import Cues, OtherMission, Result
from democho.simulation import Episodes, Replay, Simulator

PROGRESS_INTERVAL = 0.2  # seconds


class Designer:
    def __init__(
        self,
        mission: Mission,
        settings: Settings,
        threads: int | None = None,
        hooks: Hooks = NO_HOOKS,
        *,
        others: Sequence[Mission] = (),
        objective: LearnedObjective | None = None,
        cues: Sequence[str] = (),
    ) -> None:
        self._began = time.monotonic()
        self._settings, self._hooks, self._cues = settings, hooks, tuple(cues)
        sketches = [Sketch(each, hooks.landmarks) for each in (mission, *others)]
        self._objective = objective or (read_objective(sketches) if entry_of(settings.method).reads else None)
        if self._objective and settings.emphasis:
            self._objective = self._objective.emphasised(settings.emphasis)
        self._implied = [bool(self._objective) and not sketch.stages for sketch in sketches]
        self.judges = [
            Judge(sketch.mission, threads=threads, device=settings.device, hooks=hooks, sketch=sketch)
            for sketch in map(self._to_judge_by, sketches)
        ]
        self.judge = self.judges[0]
        self._finished = False

    @staticmethod
    def of(plan: Plan, threads: int | None = None, hooks: Hooks = NO_HOOKS) -> "Designer":
        return Designer(
            plan.mission, plan.settings, threads, hooks, others=plan.others, objective=plan.objective, cues=plan.cues
        )

    def _to_judge_by(self, sketch: Sketch) -> Sketch:
        if sketch.stages or not self._objective:
            return sketch
        return Sketch(with_implied_sketch(self._objective, Landmarks(sketch)), self._hooks.landmarks)

    def search(
        self, log: MeasurementLog | None = None, stop: Callable[[], bool] = bool, interval: float = PROGRESS_INTERVAL
    ) -> Iterator[Progress]:
        """Yields every `interval` seconds, and at the end."""
        evaluator = Evaluator(self.judges, log, stop, self._hooks)
        self.method = method_of(self._settings)(evaluator, self._settings, self._objective)
        shown = 0.0
        with suppress(Stopped):
            for progress in self.method.run():
                if time.monotonic() - shown >= interval:
                    yield progress
                    shown = time.monotonic()
            self._finished = True
        yield self.method.progress("Assessing")

    def conclude(self) -> list[tuple[Result, Episodes]]:
        """For each mission, the result of the search so far and the fresh runs that it rests on."""
        (first, episodes), *others = map(self._result, self.judges, self._implied)
        listed = [
            OtherMission(mission=r.mission, assessment=r.assessment, implied_sketch=r.implied_sketch) for r, _ in others
        ]
        verdict = max([first.verdict, *(r.verdict for r, _ in others)], key=[None, *get_args(Verdict)].index)
        return [(first.model_copy(update={"others": tuple(listed), "verdict": verdict}), episodes), *others]

    def _result(self, judge: Judge, implied: bool) -> tuple[Result, Episodes]:
        controller, mission, objective = self.method.best, judge.mission, self.method.objective
        episodes = judge.fresh_runs(controller)
        assessment = judge.assess(controller, episodes)
        if self._finished and self._settings.method == "democho":
            assessment = with_extended_trial(judge, assessment, self._settings)
        result = Result(
            mission=mission.name,
            verdict=assessment.verdict,
            controller=controller.fsm_config,
            extended_controller=str(controller)
            if isinstance(controller, StateMachine) and not controller.fsm_config
            else None,
            description=describe(controller, mission),
            assessment=assessment,
            implied_sketch=implied,
            cues=Cues(changes=self._cues) if self._cues else None,
            objective=objective,
            weights=objective.weights(mission) if objective else self.method.weights,
            iterations=tuple(self.method.iterations),
            front=self.method.front(judge),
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
    return simulator.replay(controller, FIRST_FRESH_SEED, every=shown_stride(judge.mission.ticks))
