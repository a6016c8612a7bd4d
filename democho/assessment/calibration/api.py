"""`democho.calibrate`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from democho.assessment.calibration.checking import Split, check
from democho.assessment.calibration.estimates import estimates_of
from democho.assessment.calibration.fitting import Fitter
from democho.assessment.calibration.replicas import Replica, replicate
from democho.assessment.calibration.result import Calibration
from democho.assessment.calibration.space import Space
from democho.assessment.calibration.statistics import Statistics
from democho.assessment.motion import STEP, step_speeds
from democho.controller import Controller
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.outputs import check_out, remember_file
from democho.core.progress import progress_bar
from democho.inputs import is_controller, load_pair
from democho.inputs.tracks import Frame, TrackedRun, notes_of, read_tracked_runs
from democho.inputs.tracks.run import listed
from democho.inputs.tracks.samples import too_many_robots
from democho.mission import Mission, Noise
from democho.mission.noise import HIGHEST_TOP_SPEED
from democho.simulation.api import new_seed

Source = str | Path
# Rounds of simulation without the held-out tracks, and then with them. Five keep a fit well under a minute.
FIRST_ROUNDS, LAST_ROUNDS = 3, 2
SHORTEST, LONGEST = 20, 300  # seconds of a run: less shows too little, and more would only slow the fit
MOST_RUNS = 40  # each needs a simulator of its own
MOVING, LEAST_MOVING = 0.02, 100  # m/s, and the seconds for which robots must move so fast, all together


@checked
def calibrate(
    mission: Mission | Source,
    controller: Controller | Source | Sequence[Source],
    tracks: Source | Sequence[Source] = (),
    *,
    out: Path | None = None,
    force: bool = False,
    profile: Noise | Source | None = None,
    frame_rate: float | None = None,
    frame: Frame | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Calibration:
    """Fit a profile to the tracks of robots that ran this controller in this mission.

    A run folder stands for both, as in `calibrate(run, tracks)`. What the tracks cannot tell stays as the mission has
    it, or as `profile` does. `out` is a .toml file for the profile. One that is there is replaced only with `force`, or
    if democho wrote it.
    """
    if out:
        check_out(out, (".toml",), force)
    named, files = _sort_out(controller, tracks)
    if not files:
        raise InputError("No tracks were given. Name the tracker's files last.")
    mission, machine = load_pair(mission, named, profile)
    runs = read_tracked_runs(files, mission, frame_rate=frame_rate, frame=frame)
    with progress_bar("Fitting a profile", 100, "per cent", shown=progress) as advance:
        seed = new_seed() if seed is None else seed
        found = fit_profile(mission, machine, runs, seed, threads, lambda share: advance(round(100 * share)))
    if out:
        write_file(out, found.toml)
        remember_file(out)
    return found


def _sort_out(
    first: Controller | Source | Sequence[Source], rest: Source | Sequence[Source]
) -> tuple[Controller | Source | None, list[Source]]:
    """The controller, if one is named, and the files of tracks."""
    files = [rest] if isinstance(rest, Source) else list(rest)
    if not isinstance(first, Controller | Source):
        return None, [*first, *files]
    if not isinstance(first, Controller) and not is_controller(first) and (Path(first).exists() or not files):
        return None, [first, *files]
    return first, files


@threadpool_limits.wrap(1)  # the matrices are small, and their sums must not depend on the threads
def fit_profile(
    mission: Mission,
    controller: Controller,
    runs: Sequence[TrackedRun],
    seed: int,
    threads: int | None = None,
    on_progress: Callable[[float], object] = id,
) -> Calibration:
    if seed < 0:
        raise InputError(f"the seed is {seed}. Give a whole number from 0 up.")
    random, (usable, notes) = np.random.default_rng(seed), _usable(mission, runs)
    replicas = [replicate(mission, run, LONGEST, random, threads) for run in usable]
    split, fastest = Split.of(replicas), _fastest(replicas)
    space = Space(mission, controller, fastest)
    statistics = Statistics(mission, fastest, max(replica.jitter for replica in replicas))
    fitter = Fitter(
        controller, space, statistics, random, lambda done: on_progress(done / (FIRST_ROUNDS + LAST_ROUNDS))
    )
    first = fitter.fit(split.fitted, FIRST_ROUNDS)
    checks = check(mission, controller, split, space.profile(first.best), random)
    last = fitter.fit(replicas, LAST_ROUNDS, first.ahead)
    estimates = estimates_of(space, last)
    return Calibration(space.profile(last.best), estimates, checks, str(split), mission.name, len(usable), seed, notes)


def _usable(mission: Mission, runs: Sequence[TrackedRun]) -> tuple[list[TrackedRun], tuple[str, ...]]:
    """And the notes on the tracks."""
    whole = [run for run in runs if run.is_whole and min(run.times[-1], mission.seconds) - run.times[0] >= SHORTEST]
    needed = f"each robot's position at least once a second, for at least {SHORTEST} s of the mission"
    if not whole:
        remedy = "If the frames have no times, give --frame-rate. For last positions, use `democho assess`."
        raise InputError(f"Calibration needs whole tracks: {needed}. {remedy}")
    if crowded := next((run for run in whole if len(run.robots) > mission.robots), None):
        raise InputError(f"{crowded.name}: {too_many_robots(len(crowded.robots), mission.robots)}")
    notes = notes_of(runs)
    if others := [run.name for run in runs if run not in whole]:
        notes.append(f"Not used: {listed(others)}. Calibration needs {needed}.")
    if len(whole) > MOST_RUNS:
        notes.append(f"Only the first {MOST_RUNS} of the {len(whole):,} runs were used.")
    if min(max(run.times[-1] for run in whole), mission.seconds) > LONGEST:
        notes.append(f"Only the first {LONGEST} s of a run were used.")
    return whole[:MOST_RUNS], tuple(notes)


def _fastest(replicas: Sequence[Replica]) -> float:
    """The speed of the best stretches of a second."""
    speeds = np.concatenate([step_speeds(replica.tracked[::2] / 2).ravel() for replica in replicas])
    if len(moving := speeds[speeds > MOVING]) * 2 * STEP < LEAST_MOVING:
        raise InputError(
            "The robots hardly move in these tracks, which therefore tell nothing about them. "
            "Check the tracks' scale with `democho assess`, or track a controller that keeps the robots moving."
        )
    if (fastest := float(np.quantile(moving, 0.95))) > HIGHEST_TOP_SPEED:
        raise InputError(
            f"The robots reach {100 * fastest:.0f} cm/s in these tracks, and a profile's top speed is at most "
            f"{100 * HIGHEST_TOP_SPEED:g} cm/s. Check the tracks' times or frame rate, and their scale."
        )
    return fastest
