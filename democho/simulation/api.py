"""Simulate one controller many times."""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.controller import Controller
from democho.core.errors import InputError
from democho.inputs import load_pair
from democho.mission import Mission
from democho.simulation.results import Episodes
from democho.simulation.simulator import Simulator

MOST_EPISODES = 100_000_000
MOST_POSITIONS_IN_MEMORY = 250_000_000


def simulate(
    mission: Mission | str | Path,
    controller: Controller | str | Path,
    *,
    episodes: int = 1,
    seed: int | None = None,
    times: Sequence[float] = (),
    region: shapely.Geometry | None = None,
    profile: str | Path | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Episodes:
    """Where the robots end, and where they are at each of `times`, in seconds.

    `mission` may be a shipped name or a file, and `controller` an fsm-config string, a file or a run folder.
    """
    mission, controller = load_pair(mission, controller, profile)
    if episodes * mission.robots * (1 + len(times)) > MOST_POSITIONS_IN_MEMORY:
        raise InputError(
            f"{episodes:,} episodes are too many to hold in memory. `democho simulate --out` streams them to a file."
        )
    simulator = Simulator(mission, threads=threads, device=device)
    parts = list(stream(simulator, controller, episodes, new_seed() if seed is None else seed, times, region))
    return Episodes(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.snapshots for part in parts]),
        None if region is None else np.concatenate([np.asarray(part.robot_ticks) for part in parts]),
    )


def stream(
    simulator: Simulator,
    controller: Controller,
    episodes: int,
    seed: int,
    times: Sequence[float] = (),
    region: shapely.Geometry | None = None,
) -> Iterator[Episodes]:
    """The episodes, a moment's work at a time."""
    if not 1 <= episodes <= MOST_EPISODES:
        raise InputError(f"cannot simulate {episodes:,} episodes. Ask for 1 to {MOST_EPISODES:,}.")
    for first in range(0, episodes, simulator.portion):
        seeds = episode_seeds(seed, first, min(simulator.portion, episodes - first))
        yield simulator.run([controller] * len(seeds), seeds, times=times, region=region)


def new_seed() -> int:
    return secrets.randbelow(10**9)


def episode_seeds(seed: int, first: int, count: int) -> NDArray:
    """Distinct within a run, and unrelated to those of neighbouring seeds."""
    if seed < 0:
        raise InputError(f"the seed is {seed}. Give a whole number from 0 up.")
    return np.random.SeedSequence(seed).generate_state(1) + np.arange(first, first + count, dtype=np.uint32)
