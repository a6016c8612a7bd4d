"""Whether a controller depends on two things that ARGoS gives and a real e-puck does not."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from democho.assessment.measures import measure
from democho.controller import Controller, StateMachine
from democho.mission import Noise
from democho.mission.noise import on_board
from democho.optimisers import FIRST_FRESH_SEED
from democho.simulation import Simulator
from democho.simulation.machines import compile_machines
from democho_sim.layout import NEEDS_MESSAGES

# Kolmogorov and Smirnov's statistic, times √(runs / 2), that chance exceeds in one test of 10,000.
SIGNIFICANT = 2.2
DEPENDENCES = {
    "message_cap": (
        "This controller depends on hearing more than five messages in a tick, and a real e-puck hears at most five. "
        "Held to five, the swarm ends up differently. Count at most five neighbours, or design it again."
    ),
    "shared_order": (
        "This controller depends on each robot trying its transitions in an order of its own. Under AutoMoDe, real "
        "e-pucks all use the same order, and the swarm then ends up differently. Run it as Lua, or design it again."
    ),
}


def dependences(simulator: Simulator, controller: Controller, runs: int, times: Sequence[float] = ()) -> list[str]:
    """A sentence for each, if the swarm stands measurably elsewhere with it, at one of the times or at the end."""
    mission, own, seeds = simulator.mission, simulator.mission.noise, range(FIRST_FRESH_SEED, FIRST_FRESH_SEED + runs)
    real = {name: getattr(on_board(own), name) for name in _could_matter(controller)}
    if not (real := {name: value for name, value in real.items() if value != getattr(own, name)}):
        return []

    def figures(noise: Noise) -> NDArray:
        """A row for each run, in units of the least difference that matters."""
        snapshots = simulator.run([controller] * runs, seeds, noise=noise, times=times or [mission.seconds]).snapshots
        return np.transpose([m.values / m.negligible for at in snapshots.swapaxes(0, 1) for m in measure(mission, at)])

    usual = figures(own)

    def matter(*names: str) -> bool:
        return _differ(usual, figures(own.model_copy(update={n: real[n] for n in names})))

    if not matter(*real):
        return []
    return [DEPENDENCES[name] for name in [name for name in real if matter(name)] or real]


def _could_matter(controller: Controller) -> list[str]:
    """The cap if it listens, and the order if AutoMoDe runs it and two of its transitions can fire at once."""
    if not isinstance(controller, StateMachine):
        return ["message_cap"]
    rivals = (
        one.target != other.target and set(first.floors) & set(second.floors)
        for state in controller.states
        for (one, first), (other, second) in combinations(state.chances, 2)
    )
    listens = compile_machines([controller]).needs[0] & NEEDS_MESSAGES
    return ["message_cap"] * bool(listens) + ["shared_order"] * bool(controller.fsm_config and any(rivals))


def _differ(first: NDArray, second: NDArray) -> bool:
    """Whole distributions are compared, as "all here or all there" has the same mean as "half and half"."""
    first, second = np.sort(first, axis=0), np.sort(second, axis=0)
    levels = np.concatenate([first, second])[:, None]
    statistic = np.abs((first <= levels).mean(1) - (second <= levels).mean(1)).max(0)
    return bool(((statistic * (len(first) / 2) ** 0.5 > SIGNIFICANT) & (np.abs(first - second).mean(0) > 1)).any())
