"""One table for the whole swarm, from situations to Chocolate's behaviours."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from democho.reinforcement.q_table import best_value, epsilon_greedy, proportional, update
from democho.reinforcement.reward_tracker import RewardTracker, assign_rewards
from democho.simulation.agents import UNIFORM, Agents, advance, behave, observe
from democho.simulation.policies import situation
from democho_sim import Array
from democho_sim.compilation import compiled


class QParameters(NamedTuple):
    period: int  # ticks between decisions
    rate: float  # α
    discount: float  # γ, per decision
    epsilon: float
    power: int  # k; at 0, choice is ε-greedy
    on_policy: bool  # SARSA


def learner(agents: Agents, table: Array, tracker: RewardTracker, parameters: QParameters) -> Callable[[int], None]:
    """A function that runs a batch until a tick, and improves the table in place."""
    states, choices = np.full((2, len(agents.seen)), -1)
    return lambda end: _learn(agents, table, tracker, parameters, states, choices, end)


@compiled
def _learn(
    agents: Agents,
    table: Array,
    tracker: RewardTracker,
    parameters: QParameters,
    states: Array,
    choices: Array,
    end: int,
) -> None:
    while advance(agents, parameters.period, end):
        observe(agents)
        assign_rewards(tracker, agents.seen)
        for agent in range(len(states)):
            state, draw = situation(agents.seen[agent]), agents.seen[agent, UNIFORM]
            if parameters.power:
                choice = proportional(table[state], parameters.power, draw)
            else:
                choice = epsilon_greedy(table[state], parameters.epsilon, draw)
            if states[agent] >= 0:
                ahead = table[state, choice] if parameters.on_policy else best_value(table[state])
                reward = tracker.rewards[agent]
                update(table, states[agent], choices[agent], reward, ahead, parameters.rate, parameters.discount)
            states[agent], choices[agent] = state, choice
        behave(agents, choices)
