"""Export afresh, run in ARGoS and in the fast simulator, and compare."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from democho.argos.experiment import Experiment
from democho.argos.lua import reported_ticks
from democho.argos.verification.installation import Installation, run_in_argos
from democho.assessment import Judge
from democho.assessment.measures import Difference, compare
from democho.controller import Controller
from democho.core.errors import InputError
from democho.mission import Mission
from democho.simulation import Simulator
from democho.simulation.api import episode_seeds
from democho_sim import TICKS_PER_SECOND

EPISODES = range(2, 10_001)  # a variance needs two, and the most already take ARGoS hours
FAST_EPISODES = 256  # at least, and they cost next to nothing


@dataclass(frozen=True)
class StageComparison:
    """One time in the mission. Positions are (runs, robots, 2). In a difference, ARGoS is first."""

    time: float
    argos: NDArray[np.floating]
    fast: NDArray[np.floating]
    differences: list[Difference]


@dataclass(frozen=True)
class Verification:
    mission: Mission
    installation: Installation
    seed: int
    stages: list[StageComparison]
    dependences: tuple[str, ...] = ()  # on what both simulators give, and a real e-puck does not

    @property
    def disagreements(self) -> list[Difference]:
        differences = [difference for stage in self.stages for difference in stage.differences]
        return [difference for difference in differences if difference.matters(len(differences))]


def verify(
    mission: Mission,
    controller: Controller,
    installation: Installation,
    *,
    episodes: int,
    seed: int,
    threads: int | None = None,
    done: Callable[[], object] = lambda: None,
) -> Verification:
    """`done` is called after each run in ARGoS. No file of an earlier export is read, as it may be a stranger's."""
    if episodes not in EPISODES:
        raise InputError(f"cannot compare {episodes:,} runs. Ask for {EPISODES[0]} to {EPISODES[-1]:,}.")
    simulator = Simulator(mission, threads=threads)
    seeds = episode_seeds(seed, 0, max(episodes, FAST_EPISODES))
    argos_seeds = (seeds[:episodes] % (2**31 - 1) + 1).tolist()  # never 0, which stands for the clock
    experiment = Experiment(mission, controller, installation.target)
    argos = run_in_argos(experiment, argos_seeds, threads=simulator.threads, done=done).swapaxes(0, 1)
    times = [tick / TICKS_PER_SECOND for tick in (*reported_ticks(mission), mission.ticks)]
    fast = simulator.run([controller] * len(seeds), seeds, times=times).snapshots.swapaxes(0, 1)
    stages = [
        StageComparison(time, a, f, compare(mission, a, f)) for time, a, f in zip(times, argos, fast, strict=True)
    ]
    return Verification(mission, installation, seed, stages, Judge(mission, threads=threads).dependences(controller))
