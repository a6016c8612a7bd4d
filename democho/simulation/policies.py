"""Run a learned policy, without exploring."""

from functools import partial

import numpy as np

from democho.controller import percepts
from democho.controller.percepts import CROWDS, LIGHT_LEVELS, LIGHTS, NEAR, OBSTACLES
from democho.controller.policy import Policy, TablePolicy
from democho.simulation.agents import Agents, advance, agents_of, behave, observe
from democho.simulation.network import Network, forward, in_lanes
from democho_sim import Array, Batch
from democho_sim.compilation import compiled, stage


class PolicyBatch(Batch):
    """Takes over a CPU batch at time 0, whose robots have the repertoire for their states and every sensor on."""

    def __init__(self, batch: Batch, policy: Policy) -> None:
        super().__init__(batch.world, batch.setup)
        self._batch = batch
        self.agents = agents_of(batch, by_wheels=not isinstance(policy, TablePolicy))
        if isinstance(policy, TablePolicy):
            choices = np.zeros(len(self.agents.seen), np.int64)
            self._run_until = partial(_follow_table, self.agents, policy.choices, policy.period, choices)
        else:
            self._run_until = partial(
                _follow_network, self.agents, in_lanes(policy.array, percepts.PERCEPTS), policy.period
            )

    def advance(self, ticks: int) -> None:
        self.tick += ticks
        self._run_until(self.tick)

    def read(self, first_row: int, count: int = 1) -> Array:
        return self._batch.read(first_row, count)


@stage
def situation(seen: Array) -> int:
    """The row of a table for an agent's percepts."""
    floor = 1 - int(seen[percepts.BLACK] > 0.5) + int(seen[percepts.WHITE] > 0.5)
    x, y = seen[percepts.OBSTACLE_X], seen[percepts.OBSTACLE_Y]
    obstacle = int(x * x + y * y >= NEAR**2) * (1 + int(x < 0))
    light = 0
    for level in LIGHT_LEVELS:
        light += int(seen[percepts.BRIGHTNESS] > level)
    crowd = min(int(seen[percepts.CROWD] * percepts.FULL_CROWD), len(CROWDS) - 1)
    return ((floor * len(OBSTACLES) + obstacle) * len(LIGHTS) + light) * len(CROWDS) + crowd


@compiled
def _follow_table(agents: Agents, best: Array, period: int, choices: Array, end: int) -> None:
    while advance(agents, period, end):
        observe(agents)
        for agent in range(len(choices)):
            choices[agent] = best[situation(agents.seen[agent])]
        behave(agents, choices)


@compiled
def _follow_network(agents: Agents, actor: Network, period: int, end: int) -> None:
    while advance(agents, period, end):
        observe(agents)
        for agent in range(len(agents.seen)):
            forward(actor, agents.seen[agent])
            for side, speed in enumerate(actor.outputs):
                agents.wheels[agent, side] = limit_speed(speed)


@stage
def limit_speed(speed: float) -> float:
    return min(max(speed, -1.0), 1.0)
