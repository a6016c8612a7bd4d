"""The verdict for tracked runs, and each one's figures."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.spatial import KDTree

from democho.assessment.judge import Judge
from democho.assessment.motion import MEASURES, Motion, measure_motion, sample_times, usual_range
from democho.assessment.tracked.records import RunAssessment, Sighting, Simulated, Spread, TrackedAssessment
from democho.assessment.tracked.scores import tracked_score
from democho.assessment.tracked.starts import shows_starts, starting_as
from democho.controller import Controller
from democho.core.geometry import Points
from democho.inputs.tracks import TrackedRun, notes_of
from democho.inputs.tracks.moments import judged_moments
from democho.inputs.tracks.run import NEAR
from democho.objective.mission_scores import Scorer
from democho.objective.sketch import Stage
from democho.optimisers import FIRST_FRESH_SEED
from democho.simulation import Simulator

SIMULATED_RUNS = 40  # for each tracked run: the fewest of which one in twenty can lie outside the range
MOST_SIMULATED = 30  # tracked runs, which keeps the wait to some seconds
Moments = Mapping[float, Points]  # by demonstrated time, NaN for a robot that was not seen
Figures = dict[str, float]


class TrackedJudge:
    """`positions` has, for each stage that was tracked, the robots that were seen in each run."""

    def __init__(self, judge: Judge, runs: Sequence[TrackedRun]) -> None:
        self._judge, self._mission = judge, judge.mission
        self._scorer = Scorer(judge.mission) if judge.mission.objective else None
        self.runs, self._moments = zip(*(judged_moments(run, judge.mission) for run in runs), strict=True)
        found: dict[Stage, list[tuple[TrackedRun, Points]]] = {stage: [] for stage in judge.sketch.stages}
        for run, moments in zip(self.runs, self._moments, strict=True):
            for time, swarm in moments.items() if found else ():
                found[judge.stage_at(time)].append((run, _seen(swarm)))
        self._judged = {stage: judged for stage, judged in found.items() if judged}
        self.positions = {stage: [swarm for _, swarm in judged] for stage, judged in self._judged.items()}

    @property
    def shown(self) -> list[list[Points]]:
        """The runs at each stage, or at the end if nothing is drawn."""
        return [*self.positions.values()] or [[_seen(swarm) for run in self._moments for swarm in run.values()]]

    def assess(self, controller: Controller | None = None) -> TrackedAssessment:
        """With the `controller` that the robots ran, each run whose start was tracked is simulated from there."""
        found = self._judge.verdict(self.positions, lambda stage: [_starts(*each) for each in self._judged[stage]])
        simulated = [run for run in self.runs if shows_starts(run)][:MOST_SIMULATED] if controller else []
        runs = [
            self._assess_run(run, moments, controller if run in simulated else None)
            for run, moments in zip(self.runs, self._moments, strict=True)
        ]
        scores = [run.figures["objective"] for run in runs if "objective" in run.figures]
        summary = (*found.summary, *notes_of(self.runs), *self._omissions(len(scores), len(simulated)))
        objective = round(float(np.mean(scores)), 4) if scores else None
        return TrackedAssessment.model_validate(dict(found, summary=summary, objective=objective, runs=runs))

    def _omissions(self, scored: int, simulated: int) -> list[str]:
        stages, robots, count = self._judge.sketch.stages, self._mission.robots, len(self.runs)
        found = [f"No positions were given for {stage.time:g} s." for stage in stages if stage not in self.positions]
        if (fewest := min(len(swarm) for swarms in self.shown for swarm in swarms)) < robots:
            counted = " The others count as off the drawing." if stages else ""
            found.append(f"A run has positions for only {fewest} of the {robots} robots.{counted}")
        if self._scorer and scored < count:
            needs = "positions at the end" if self._scorer.region is None else "tracks from the start to the end"
            which = f"only {scored} of the {count} runs" if scored else "no run"
            found.append(f"The mission's objective needs {needs}, so it scores {which}.")
        if simulated == MOST_SIMULATED < sum(map(shows_starts, self.runs)):
            found.append(f"Only the first {MOST_SIMULATED} runs were simulated.")
        return found

    def _assess_run(self, run: TrackedRun, moments: Moments, controller: Controller | None) -> RunAssessment:
        passes, figures = self._on_the_drawing(moments)
        end = moments.get(self._mission.seconds, run.at(self._mission.seconds))
        if self._scorer and (score := tracked_score(self._scorer, self._mission, run, end)) is not None:
            figures["objective"] = score
        motion = measure_motion(self._mission, run.times, run.positions) if run.is_whole else None
        figures |= _figures_of(motion)
        return RunAssessment(
            name=run.name,
            robots=len(run.robots),
            seconds=round(min(run.times[-1], self._mission.seconds) - run.times[0], 1) if motion else None,
            passes=passes,
            figures={name: round(value, 4) for name, value in figures.items()},
            stalled=tuple(_sighting(run, stall.robot, stall.time) for stall in motion.stalls) if motion else (),
            lost=tuple(_lost(run)),
            simulated=self._simulate(controller, run, moments, figures) if controller else None,
        )

    def _on_the_drawing(self, moments: Moments) -> tuple[bool | None, Figures]:
        """Whether a run passes, and its figures at the stage where it has the fewest robots on the drawing."""
        if not self._judge.sketch.stages:
            return None, {}
        matches = [self._judge.match(self._judge.stage_at(time), [_seen(swarm)]) for time, swarm in moments.items()]
        worst = min(matches, key=lambda match: (match.share_of_runs, match.on_shape))
        return bool(worst.share_of_runs), {"on_shape": worst.on_shape or 0, "distance_cm": worst.distance_cm}

    def _simulate(self, controller: Controller, run: TrackedRun, moments: Moments, wanted: Figures) -> Simulated:
        """For as long as the run was tracked, and measured in the same way."""
        seconds = self._mission.seconds if run.times[-1] >= self._mission.seconds - NEAR else run.times[-1]
        times, stops = sample_times(seconds), [min(time, seconds) for time in moments]
        seeds = range(FIRST_FRESH_SEED, FIRST_FRESH_SEED + min(SIMULATED_RUNS, self._judge.runs))
        simulator = Simulator(starting_as(run, self._mission), threads=self._judge.simulator.threads)
        region = self._scorer.region if self._scorer else None
        episodes = simulator.run([controller] * len(seeds), seeds, times=[*stops, *times], region=region, until=seconds)
        passes, figures = [], []
        for snapshots in episodes.snapshots:
            passed, on_it = self._on_the_drawing(dict(zip(moments, snapshots[: len(stops)], strict=True)))
            followed = snapshots[len(stops) :, : len(run.robots)]  # a robot that was never tracked is nobody's peer
            motion = measure_motion(self._mission, times, followed) if run.is_whole else None
            passes.append(passed)
            figures.append(on_it | _figures_of(motion))
        values = {name: [each[name] for each in figures if name in each] for name in wanted}
        if self._scorer and "objective" in wanted:
            values["objective"] = self._scorer(episodes).tolist()
        return Simulated(
            runs=len(seeds),
            share_of_runs=None if None in passes else round(sum(map(bool, passes)) / len(passes), 4),
            figures={name: _spread(some) for name, some in values.items() if some},
        )


def _seen(swarm: Points) -> Points:
    return swarm[~np.isnan(swarm[:, 0])]


def _starts(run: TrackedRun, swarm: Points) -> Points | None:
    """Trackers mix robots up, so each is taken to have started at the nearest place where one did."""
    start = _seen(run.at(0))
    return start[KDTree(start).query(swarm)[1]][None] if len(start) and len(run.times) > 1 else None


def _figures_of(motion: Motion | None) -> Figures:
    values = {measure.field: float(getattr(motion, measure.field)) for measure in MEASURES} if motion else {}
    return {name: value for name, value in values.items() if np.isfinite(value)}


def _spread(values: list[float]) -> Spread:
    low, high = np.round(usual_range(values), 4)
    return Spread(mean=round(float(np.mean(values)), 4), low=low, high=high)


def _sighting(run: TrackedRun, robot: int, time: float) -> Sighting:
    """With the place where the robot was last seen."""
    x, y = run.positions[run.seen[:, robot], robot][-1].round(3) + 0
    return Sighting(robot=run.robots[robot], time=round(time, 1), position=(x, y))


def _lost(run: TrackedRun) -> list[Sighting]:
    lasts = run.times[::-1][run.seen[::-1].argmax(axis=0)]
    return [_sighting(run, k, lasts[k]) for k in np.argsort(lasts, kind="stable") if lasts[k] < run.times[-1] - NEAR]
