"""Simulate one controller many times."""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.controller import Controller
from democho.core.errors import InputError
from democho.hooks import OwnObjective
from democho.inputs import load_pair
from democho.mission import Mission
from democho.simulation.results import Episodes
from democho.simulation.simulator import Simulator
from democho.simulation.watching import Forage, Region, Watch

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
    objective: OwnObjective | None = None,
    profile: str | Path | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Episodes:
    """Where the robots end, and where they are at each of `times`, in seconds.

    `mission` may be a shipped name or a file, and `controller` an fsm-config string, a file or a run folder.
    An `objective` of your own gives `scores`, and a foraging mission gives `deliveries` unless a `region` is named.
    """
    mission, controller = load_pair(mission, controller, profile)
    if episodes * mission.robots * (1 + len(times)) > MOST_POSITIONS_IN_MEMORY:
        raise InputError(
            f"{episodes:,} episodes are too many to hold in memory. `democho simulate --out` streams them to a file."
        )
    simulator = Simulator(mission, threads=threads, device=device)
    counted = Forage.of(mission) if region is None else region
    watch = None if objective is None else Watch.of(mission, objective)
    seed = new_seed() if seed is None else seed
    return Episodes.joined(list(stream(simulator, controller, episodes, seed, times, counted, watch)))


def stream(
    simulator: Simulator,
    controller: Controller,
    episodes: int,
    seed: int,
    times: Sequence[float] = (),
    region: Region | None = None,
    watch: Watch | None = None,
) -> Iterator[Episodes]:
    """The episodes, a moment's work at a time."""
    if not 1 <= episodes <= MOST_EPISODES:
        raise InputError(f"cannot simulate {episodes:,} episodes. Ask for 1 to {MOST_EPISODES:,}.")
    for first in range(0, episodes, simulator.portion):
        seeds = episode_seeds(seed, first, min(simulator.portion, episodes - first))
        yield simulator.run([controller] * len(seeds), seeds, times=times, region=region, watch=watch)


def new_seed() -> int:
    return secrets.randbelow(10**9)


def episode_seeds(seed: int, first: int, count: int) -> NDArray:
    """Distinct within a run, and unrelated to those of neighbouring seeds."""
    if seed < 0:
        raise InputError(f"the seed is {seed}. Give a whole number from 0 up.")
    return np.random.SeedSequence(seed).generate_state(1) + np.arange(first, first + count, dtype=np.uint32)
