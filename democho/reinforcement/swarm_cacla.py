"""CACLA on the wheel speeds of a swarm, whose robots share one actor and one critic."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from democho.controller.percepts import PERCEPTS
from democho.reinforcement import cacla, reward_tracker
from democho.reinforcement.reward_tracker import RewardTracker, assign_rewards
from democho.reinforcement.training import out_of_lanes
from democho.simulation.agents import NORMAL, Agents, advance, observe, state_of
from democho.simulation.network import forward, in_lanes
from democho.simulation.policies import limit_speed
from democho_sim import Array
from democho_sim.compilation import compiled, stage


class CaclaParameters(NamedTuple):
    period: int  # ticks between decisions
    actor_rate: float
    critic_rate: float
    discount: float  # γ, per decision
    deviation: float  # of exploration, as a share of the top speed
    variant: int


class Model(NamedTuple):
    learner: cacla.Learner
    before: Array  # (agents, PERCEPTS): at the last decision
    explored: Array  # (agents, 2): the action then, before the wheels' limits
    baselines: Array  # (agents,): what the actor's own action got in simulation
    decisions: Array  # (1,): so far
    state: tuple[Array, ...]  # the bytes of the simulation and the tracker
    saved: tuple[Array, ...]


def learner(
    agents: Agents, weights: Array, tracker: RewardTracker, parameters: CaclaParameters
) -> Callable[[int], None]:
    """A function that runs a batch until a tick, and improves the actor's and the critic's weights in place."""
    count, stored = len(agents.seen), (weights[0], weights[1, :-1])  # the critic has one output fewer
    actor, critic = (in_lanes(each, PERCEPTS) for each in stored)
    rates = parameters.actor_rate, parameters.critic_rate
    rule = cacla.Learner(actor, critic, *rates, parameters.discount, parameters.variant)
    state = tuple(array.reshape(-1).view(np.uint8) for array in (*state_of(agents), *reward_tracker.state_of(tracker)))
    before, explored = (np.zeros((count, width), np.float32) for width in (PERCEPTS, 2))
    baselines = np.zeros(count)  # as precise as what they are compared with, so that a tie is no gain
    model = Model(rule, before, explored, baselines, np.zeros(1, int), state, tuple(map(np.empty_like, state)))

    def learn(end: int) -> None:
        _learn(agents, model, tracker, parameters, end)
        stored[0][:], stored[1][:] = out_of_lanes(actor), out_of_lanes(critic)

    return learn


@compiled
def _learn(agents: Agents, model: Model, tracker: RewardTracker, parameters: CaclaParameters, end: int) -> None:
    while _step(agents, tracker, parameters.period, end):
        for agent in range(len(agents.seen) if model.decisions[0] else 0):
            reward, after = tracker.rewards[agent], agents.seen[agent]
            cacla.improve(
                model.learner, model.before[agent], model.explored[agent], reward, after, model.baselines[agent]
            )
        model.decisions[0] += 1
        _choose(agents, model, parameters.deviation)
        if parameters.variant != cacla.TD_ERROR:
            _try_own_actions(agents, model, tracker, parameters)
        for agent in range(len(agents.seen)):
            for side in range(2):
                agents.wheels[agent, side] = limit_speed(model.explored[agent, side])


@compiled
def _step(agents: Agents, tracker: RewardTracker, period: int, end: int) -> bool:
    due = advance(agents, period, end)
    if due:
        observe(agents)
        assign_rewards(tracker, agents.seen)
    return due


@stage
def _choose(agents: Agents, model: Model, deviation: float) -> None:
    """Leave the actor's own actions on the wheels, and draw those to explore."""
    for agent in range(len(agents.seen)):
        seen = agents.seen[agent]
        forward(model.learner.actor, seen)
        for side, speed in enumerate(model.learner.actor.outputs):
            agents.wheels[agent, side] = limit_speed(speed)
            model.explored[agent, side] = limit_speed(speed) + deviation * seen[NORMAL + side]
        for k in range(PERCEPTS):
            model.before[agent, k] = seen[k]


@stage
def _try_own_actions(agents: Agents, model: Model, tracker: RewardTracker, parameters: CaclaParameters) -> None:
    """Simulate one step and take it back. The explored step then meets the very same noise."""
    _copy(model.state, model.saved)
    _step(agents, tracker, parameters.period, agents.clock[0] + parameters.period)
    for agent in range(len(agents.seen)):
        model.baselines[agent] = cacla.worth(model.learner, tracker.rewards[agent], agents.seen[agent])
    _copy(model.saved, model.state)


@stage
def _copy(sources: tuple[Array, ...], targets: tuple[Array, ...]) -> None:
    for k in range(len(sources)):
        source, target = sources[k], targets[k]
        for index in range(len(source)):
            target[index] = source[index]
