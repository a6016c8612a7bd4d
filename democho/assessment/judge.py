"""Assess a controller on seeds that no search has seen."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import starmap, zip_longest

import numpy as np

from democho.assessment.fit import Fit, PassMarks
from democho.assessment.on_board import dependences
from democho.assessment.reasons import JudgedRun, reason_for
from democho.assessment.records import Assessment, Match, Variation
from democho.assessment.verdict import judge_runs, summarise, worst
from democho.controller import CHOCOLATE, Controller, ModuleSet, StateMachine
from democho.core.errors import InputError
from democho.core.geometry import Points
from democho.hooks import NO_HOOKS, Hooks
from democho.mission import Mission, Noise
from democho.mission.checks import check_mission
from democho.mission.noise import measured, pseudo_reality
from democho.objective.mission_scores import Scorer
from democho.objective.sketch import Sketch, Stage
from democho.optimisers import FIRST_FRESH_SEED
from democho.simulation import Episodes, Simulator
from democho_sim import TICKS_PER_SECOND
from democho_sim.layout import MOST_GPU_ROBOTS
from democho_sim.robot import TICK

MOST_RUNS, LEAST_RUNS = 256, 16
ROBOT_TICKS = 15_000_000  # what an assessment may cost, which decides its runs between those two
USUAL_TICKS = 1200  # a shorter mission gets no more runs for that, as judging a run takes as long
MOST_TOLD = 4  # stages; the summary of a longer sequence tells only the worst
MOMENTS = 8  # at which a run is looked at, to tell whether a robot ever moved
STAND_INS = {"pseudo-reality": pseudo_reality, "measured": measured}  # for real robots
Earlier = Callable[[Stage], Points | Sequence[Points | None]]


class Judge:
    def __init__(
        self,
        mission: Mission,
        *,
        threads: int | None = None,
        device: str = "cpu",
        hooks: Hooks = NO_HOOKS,
        sketch: Sketch | None = None,
    ) -> None:
        self.mission = mission
        self.sketch = sketch or Sketch(mission, hooks.landmarks)
        self._threads, self._device, self._hooks = threads, device, hooks
        self._scorer = Scorer(mission, hooks.objective) if mission.objective or hooks.objective else None
        affordable = ROBOT_TICKS // (mission.robots * max(mission.ticks, USUAL_TICKS))
        self.runs = int(np.clip(affordable, LEAST_RUNS, MOST_RUNS))

    @property
    def has_objective(self) -> bool:
        return self._scorer is not None

    @cached_property
    def simulator(self) -> Simulator:
        return Simulator(self.mission, threads=self._threads, device=self._device)

    @cached_property
    def _pass_marks(self) -> dict[Stage, PassMarks]:
        return {stage: PassMarks(stage) for stage in self.sketch.stages}

    def fresh_runs(
        self,
        controller: Controller,
        runs: int | None = None,
        noise: Noise | None = None,
        first: int = FIRST_FRESH_SEED,
    ) -> Episodes:
        """With a snapshot for each stage, or for the end if there is none."""
        seeds = range(first, first + (runs or self.runs))
        return self.simulator.run(
            [controller] * len(seeds),
            seeds,
            noise=noise,
            times=self.sketch.times or [self.mission.seconds],
            region=self._scorer.region if self._scorer else None,
            watch=self._scorer.watch if self._scorer else None,
        )

    def fits(self, stage: Stage, positions: Points | Sequence[Points]) -> list[Fit]:
        """For each run, which robots are on the drawing and which parts miss."""
        return self._pass_marks[stage].fits(positions)

    def match(self, stage: Stage, positions: Points | Sequence[Points]) -> Match:
        return judge_runs(self._pass_marks[stage], positions, self.fits(stage, positions))

    def matches(self, episodes: Episodes) -> tuple[Match, ...]:
        return tuple(self.match(stage, episodes.snapshots[:, k]) for k, stage in enumerate(self.sketch.stages))

    def objective(self, episodes: Episodes) -> float | None:
        return round(float(self._scorer(episodes).mean()), 4) if self._scorer else None

    def assess(self, controller: Controller, episodes: Episodes) -> Assessment:
        """`episodes` are the controller's fresh runs."""
        positions = {stage: episodes.snapshots[:, k] for k, stage in enumerate(self.sketch.stages)}
        modules = controller.module_set if isinstance(controller, StateMachine) else CHOCOLATE
        found = self.verdict(
            positions, lambda stage: self._earlier(controller, stage, min(len(episodes), LEAST_RUNS)), modules
        )
        variations = tuple(self._variations(controller))
        return found.model_copy(
            update={
                "objective": self.objective(episodes),
                "variations": variations,
                "dependences": self.dependences(controller),
            }
        )

    def dependences(self, controller: Controller) -> tuple[str, ...]:
        """On what ARGoS gives and a real e-puck does not."""
        return tuple(dependences(self.simulator, controller, max(self.runs * 3 // 8, LEAST_RUNS), self.sketch.times))

    def _earlier(self, controller: Controller, stage: Stage, runs: int) -> Points:
        """The first fresh runs again, at some moments up to the stage."""
        ticks = np.unique(np.linspace(1, stage.time * TICKS_PER_SECOND, MOMENTS).round())
        seeds = range(FIRST_FRESH_SEED, FIRST_FRESH_SEED + runs)
        return self.simulator.run([controller] * runs, seeds, times=(ticks / TICKS_PER_SECOND).tolist()).snapshots

    def verdict(
        self,
        runs: Mapping[Stage, Points | Sequence[Points]],
        earlier: Earlier = lambda _: (),
        modules: ModuleSet = CHOCOLATE,
    ) -> Assessment:
        """All that positions alone tell. `earlier` gives where the robots of a stage's first runs were before."""
        fits = {stage: self.fits(stage, positions) for stage, positions in runs.items()}
        matches = tuple(judge_runs(self._pass_marks[stage], runs[stage], fits[stage]) for stage in runs)
        weakest, reason = worst(matches) if matches else None, None
        if weakest and weakest.verdict != "matched":
            stage = list(runs)[matches.index(weakest)]
            reason = reason_for(
                self.sketch,
                stage,
                [*starmap(JudgedRun, zip_longest(runs[stage], fits[stage], earlier(stage)))],
                modules,
            )
        told = matches if len(matches) <= MOST_TOLD else [worst(matches)]
        timed = self.sketch.times != [self.mission.seconds]
        return Assessment(
            verdict=weakest.verdict if weakest else None,
            stages=matches,
            summary=tuple(sentence for match in told for sentence in summarise(match, timed=timed)),
            reason=reason.text if reason else None,
            needs_cues=bool(reason and reason.needs_cues),
            objective=None,
        )

    def _variations(self, controller: Controller) -> list[Variation]:
        mission, runs = self.mission, max(self.runs // 4, LEAST_RUNS // 2)
        found = [
            self._variation(name, self.fresh_runs(controller, runs, noise=noise))
            for name, stand_in in STAND_INS.items()
            if (noise := stand_in(mission.noise)) != mission.noise
        ]
        for robots in sorted({mission.robots // 2, mission.robots * 3 // 2} - {0, mission.robots}):
            with suppress(InputError, ValueError):  # more robots than the start or the drawing holds
                resized = mission.replace(robots=robots, fixed_starts=mission.fixed_starts[:robots])
                check_mission(resized.replace(demonstrations=()))
                device = self._device if robots <= MOST_GPU_ROBOTS else "cpu"
                judge = Judge(resized, threads=self._threads, device=device, hooks=self._hooks)
                found.append(
                    judge._variation(f"{robots} robot{'s' * (robots > 1)}", judge.fresh_runs(controller, runs))
                )
        return found

    def _variation(self, name: str, episodes: Episodes) -> Variation:
        match = worst(self.matches(episodes)) if self.sketch.stages else None
        return Variation(name=name, match=match, objective=self.objective(episodes))

    def stage_at(self, time: float | None) -> Stage:
        """By default, the last."""
        if not self.sketch.stages:
            raise InputError(f"The mission {self.mission.name!r} has no demonstrations. Give some with --demos.")
        for stage in reversed(self.sketch.stages):
            if time is None or abs(stage.time - time) < TICK / 2:
                return stage
        shown = ", ".join(f"{stage.time:g} s" for stage in self.sketch.stages)
        raise InputError(f"The mission {self.mission.name!r} has no demonstration at {time:g} s, only at {shown}.")
