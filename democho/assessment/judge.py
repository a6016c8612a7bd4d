"""Assess a controller on seeds that no search has seen."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

import numpy as np

from democho.assessment.reasons import likely_reason
from democho.assessment.records import Assessment, Match, Variation
from democho.assessment.verdict import Runs, judge_runs, summarise, worst
from democho.controller import RANDOM_WALK, Controller
from democho.core.errors import InputError
from democho.core.geometry import Points
from democho.hooks import NO_HOOKS, Hooks
from democho.mission import Mission, Noise
from democho.mission.checks import check_mission
from democho.mission.noise import pseudo_reality
from democho.objective.mission_scores import Scorer
from democho.objective.sketch import Sketch, Stage
from democho.optimisers import FIRST_FRESH_SEED
from democho.simulation import Episodes, Simulator
from democho_sim.layout import MOST_GPU_ROBOTS

MOST_RUNS, LEAST_RUNS = 256, 16
MOST_TOLD = 4  # stages; the summary of a longer sequence tells only the worst
ROBOT_TICKS = 15_000_000  # what an assessment may cost, between those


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
        self.simulator = Simulator(mission, threads=threads, device=device)
        self._scorer = Scorer(mission, hooks.objective) if mission.objective or hooks.objective else None
        affordable = ROBOT_TICKS // (mission.robots * max(mission.ticks, 1200))
        self.runs = int(np.clip(affordable, LEAST_RUNS, MOST_RUNS))

    def fresh_runs(
        self,
        controller: Controller,
        runs: int | None = None,
        simulator: Simulator | None = None,
        noise: Noise | None = None,
        first: int = FIRST_FRESH_SEED,
    ) -> Episodes:
        """With a snapshot for each stage, or for the end if there is none."""
        seeds = range(first, first + (runs or self.runs))
        return (simulator or self.simulator).run(
            [controller] * len(seeds),
            seeds,
            noise=noise,
            times=self.sketch.times or [self.mission.seconds],
            region=self._scorer.timed_region if self._scorer else None,
        )

    @cached_property
    def _random_walk(self) -> dict[Stage, Runs]:
        snapshots = self.fresh_runs(RANDOM_WALK, self.runs // 2).snapshots
        return {stage: Runs.at(stage, snapshots[:, k]) for k, stage in enumerate(self.sketch.stages)}

    def match(self, stage: Stage, positions: Points | list[Points]) -> Match:
        return judge_runs(stage, Runs.at(stage, positions), self._random_walk[stage])

    def matches(self, episodes: Episodes) -> tuple[Match, ...]:
        return tuple(self.match(stage, episodes.snapshots[:, k]) for k, stage in enumerate(self.sketch.stages))

    def objective(self, episodes: Episodes) -> float | None:
        return round(float(self._scorer(episodes).mean()), 4) if self._scorer else None

    def assess(self, controller: Controller, episodes: Episodes) -> Assessment:
        """`episodes` are the controller's fresh runs."""
        found = self.verdict({stage: episodes.snapshots[:, k] for k, stage in enumerate(self.sketch.stages)})
        return found.model_copy(
            update={"objective": self.objective(episodes), "variations": tuple(self._variations(controller))}
        )

    def verdict(self, runs: Mapping[Stage, Points | list[Points]]) -> Assessment:
        """All that positions alone tell."""
        matches = tuple(self.match(stage, positions) for stage, positions in runs.items())
        weakest, reason = worst(matches) if matches else None, None
        if weakest and weakest.verdict != "matched":
            reason = likely_reason(self.sketch, *list(runs.items())[matches.index(weakest)])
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
        mission, runs = self.mission, self.runs // 2
        found = {"pseudo-reality": self.fresh_runs(controller, runs, noise=pseudo_reality(mission.noise))}
        for robots in sorted({mission.robots // 2, mission.robots * 3 // 2} - {0, mission.robots}):
            with suppress(InputError, ValueError):  # more robots than the start holds
                resized = mission.replace(robots=robots, fixed_starts=mission.fixed_starts[:robots], demonstrations=())
                check_mission(resized)
                device = self.simulator.device if robots <= MOST_GPU_ROBOTS else "cpu"
                simulator = Simulator(resized, threads=self.simulator.threads, device=device)
                found[f"{robots} robot{'s' * (robots > 1)}"] = self.fresh_runs(controller, runs, simulator)
        return [
            Variation(
                name=name,
                match=worst(self.matches(episodes)) if self.sketch.stages else None,
                objective=self.objective(episodes),
            )
            for name, episodes in found.items()
        ]

    def stage_at(self, time: float | None) -> Stage:
        """By default, the last."""
        if not self.sketch.stages:
            raise InputError(f"The mission {self.mission.name!r} has no demonstrations. Give some with --demos.")
        for stage in reversed(self.sketch.stages):
            if time is None or abs(stage.time - time) < 0.05:
                return stage
        shown = ", ".join(f"{stage.time:g} s" for stage in self.sketch.stages)
        raise InputError(f"The mission {self.mission.name!r} has no demonstration at {time:g} s, only at {shown}.")


def assess_positions(mission: Mission, positions: Points, time: float | None = None) -> Match:
    """The verdict for runs from anywhere, with shape (runs, robots, 2)."""
    judge = Judge(mission)
    return judge.match(judge.stage_at(time), positions)
