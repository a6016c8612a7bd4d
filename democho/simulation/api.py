"""Simulate one controller many times."""

import secrets
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.controller import Controller
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.outputs import check_out, remember_file
from democho.core.progress import progress_bar
from democho.hooks import OwnObjective
from democho.inputs import load_pair
from democho.mission import Mission, Noise
from democho.mission.replay import shown_stride
from democho.simulation import position_files
from democho.simulation.results import Episodes
from democho.simulation.simulator import Simulator
from democho.simulation.watching import Forage, Region, Watch

MOST_EPISODES = 100_000_000
MOST_POSITIONS_IN_MEMORY = 250_000_000
SUFFIXES = (".csv", ".npz", ".gif")


@dataclass(frozen=True, kw_only=True, repr=False)
class Simulation(Episodes):
    """Episodes of one controller, with all that it takes to run them again."""

    mission: Mission
    controller: Controller
    seed: int
    times: tuple[float, ...]  # of the snapshots
    device: str

    def __repr__(self) -> str:
        return f"<Simulation of {self.mission.name!r}, seed {self.seed}: positions of shape {self.positions.shape}>"


@checked
def simulate(
    mission: Mission | str | Path,
    controller: Controller | str | Path | None = None,
    *,
    episodes: int = 1,
    seed: int | None = None,
    times: Sequence[float] = (),
    region: shapely.Geometry | None = None,
    objective: OwnObjective | None = None,
    out: Path | None = None,
    force: bool = False,
    profile: Noise | str | Path | None = None,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool = True,
) -> Simulation:
    """Where the robots end, and where they are at each of `times`, in seconds.

    `mission` may be a shipped name or a file, and `controller` an fsm-config string, a file or a run folder. A run
    folder alone stands for both. `out` takes the final positions as .csv or .npz, or the first episode as .gif.
    An `objective` of your own gives `scores`, and a foraging mission gives `deliveries` unless a `region` is named.
    """
    if out:
        check_out(out, SUFFIXES, force)
    mission, controller = load_pair(mission, controller, profile)
    if episodes * mission.robots * (1 + len(times)) > MOST_POSITIONS_IN_MEMORY:
        raise InputError(
            f"{episodes:,} episodes are too many to hold in memory. `democho.summarise` streams them to a file."
        )
    simulator, seed = Simulator(mission, threads=threads, device=device), new_seed() if seed is None else seed
    counted = Forage.of(mission) if region is None else region
    watch = None if objective is None else Watch.of(mission, objective)
    parts = list(stream(simulator, controller, episodes, seed, times, counted, watch, progress=progress))
    if out:
        save(out, simulator, controller, episodes, seed, parts)
    return Simulation(
        **vars(Episodes.joined(parts)),
        mission=mission,
        controller=controller,
        seed=seed,
        times=tuple(times),
        device=device,
    )


def stream(
    simulator: Simulator,
    controller: Controller,
    episodes: int,
    seed: int,
    times: Sequence[float] = (),
    region: Region | None = None,
    watch: Watch | None = None,
    *,
    progress: bool = False,
    on_progress: Callable[[int], object] = id,
) -> Generator[Episodes, None, None]:
    """The episodes, a moment's work at a time. Work that comes in one part shows no progress."""
    if not 1 <= episodes <= MOST_EPISODES:
        raise InputError(f"cannot simulate {episodes:,} episodes. Ask for 1 to {MOST_EPISODES:,}.")
    with progress_bar("Simulating", episodes, "episodes", shown=progress and episodes > simulator.portion) as advance:
        for first in range(0, episodes, simulator.portion):
            seeds = episode_seeds(seed, first, min(simulator.portion, episodes - first))
            yield simulator.run([controller] * len(seeds), seeds, times=times, region=region, watch=watch)
            advance(first + len(seeds))
            on_progress(first + len(seeds))


def save(
    out: Path, simulator: Simulator, controller: Controller, episodes: int, seed: int, parts: Iterable[Episodes]
) -> None:
    """By the file's suffix. A .gif reads none of the parts, and runs the first episode again."""
    mission, positions = simulator.mission, (part.positions for part in parts)
    match out.suffix.lower():
        case ".csv":
            position_files.write_csv(out, positions)
        case ".npz":
            position_files.write_npz(out, positions, episodes, mission.robots)
        case ".gif":
            from democho.figures.animation import write_animation

            replay = simulator.replay(controller, episode_seeds(seed, 0, 1)[0], every=shown_stride(mission.ticks))
            write_animation(mission, controller, replay, out)
    remember_file(out)


def new_seed() -> int:
    return secrets.randbelow(10**9)


def episode_seeds(seed: int, first: int, count: int) -> NDArray:
    """Distinct within a run, and unrelated to those of neighbouring seeds."""
    if seed < 0:
        raise InputError(f"the seed is {seed}. Give a whole number from 0 up.")
    return np.random.SeedSequence(seed).generate_state(1) + np.arange(first, first + count, dtype=np.uint32)
