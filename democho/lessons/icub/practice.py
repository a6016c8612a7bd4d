"""Let CACLA practise a task, and test what it has learned."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from democho.core.progress import progress_bar
from democho.lessons.icub.task import Task
from democho.reinforcement import cacla
from democho.reinforcement.training import random_weights
from democho.simulation.network import Network, forward, in_lanes
from democho_sim import Array
from democho_sim.compilation import compiled

VARIANTS = {"cacla": cacla.TD_ERROR, "cacla-lookahead": cacla.LOOKAHEAD, "cacla-reward": cacla.REWARD}
UNITS = 64  # in the actor, and in the critic
CHECKED = 60  # cases behind each point of a learning curve

Policy = Callable[[Array], Array]  # from each copy's percepts to its actions


class Learned(NamedTuple):
    actor: Network
    curve: Array  # a row for each check: the episodes practised, and the share of successes without exploration


class Trial(NamedTuple):
    """One episode in each copy of a scene."""

    scores: dict[str, Array]
    trace: dict[str, Array]  # each sensor's readings, and the engine's `state`: (steps + 1, copies, ...)


def learn(
    kind: Callable[[int], Task], variant: str, seed: int, share: float, checks: int, progress: bool = True
) -> Learned:
    """Practise for a share of the task's schedule. The checks come closer together early, when most is learned."""
    random, checking = np.random.default_rng(seed), kind(CHECKED)
    schedule, cases = checking.SCHEDULE, int(random.integers(2**63))
    task, rounds = kind(schedule.copies), round(share * schedule.rounds)
    task.reset(random)
    inputs = task.percepts().shape[1]
    sizes = (inputs - task.FOR_CRITIC, task.ACTIONS), (inputs, 1)
    actor, critic = (in_lanes(random_weights(random, reads, UNITS, gives), reads) for reads, gives in sizes)
    rates, deviations = np.geomspace(*schedule.actor_rates, rounds), np.geomspace(*schedule.deviations, rounds)
    curve, due = [], np.geomspace(1, rounds, checks).round()
    with progress_bar(f"Practising with {variant}", rounds * task.copies, "episodes", shown=progress) as advance:
        for done, (rate, deviation) in enumerate(zip(rates, deviations, strict=True), 1):
            learner = cacla.Learner(actor, critic, rate, schedule.critic_rate, schedule.discount, VARIANTS[variant])
            practise(task, learner, deviation, random)
            advance(done * task.copies)
            if done in due:
                curve.append((done * task.copies, run(checking, following(actor), cases).scores["success"].mean()))
    return Learned(actor, np.array(curve))


def practise(task: Task, learner: cacla.Learner, deviation: float, random: np.random.Generator) -> None:
    """One episode in each copy of the scene, learning from every step."""
    task.reset(random)
    policy, baselines = following(learner.actor), np.zeros(task.copies)
    before, merit = task.percepts(), task.merit()
    for _ in range(task.STEPS):
        own = policy(before)
        if learner.variant != cacla.TD_ERROR:
            state = task.batch.state.copy()
            task.act(own)
            _assess(learner, task.reward(merit), task.percepts(), baselines)
            task.batch.state[:] = state
        explored = own + random.normal(0, deviation, own.shape)
        task.act(explored.clip(-1, 1))
        after = task.percepts()
        _improve(learner, before, explored, task.reward(merit), after, baselines)
        before, merit = after, task.merit()


def run(task: Task, policy: Policy, seed: int) -> Trial:
    """Without exploring or learning. The seed alone sets the cases, so policies can be compared on the same ones."""
    task.reset(np.random.default_rng(seed))
    recorded = task.sensors | {"state": task.batch.state}
    moments = [{name: values.copy() for name, values in recorded.items()}]
    for _ in range(task.TEST_STEPS or task.STEPS):
        task.act(policy(task.percepts()))
        moments.append({name: values.copy() for name, values in recorded.items()})
    trace = {name: np.stack([moment[name] for moment in moments]) for name in recorded}
    return Trial(task.judge(trace), trace)


def following(actor: Network) -> Policy:
    def policy(percepts: Array) -> Array:
        _decide(actor, percepts, actions := np.empty((len(percepts), len(actor.outputs))))
        return actions.clip(-1, 1)

    return policy


def exploring(policy: Policy, deviation: float | Array, random: np.random.Generator) -> Policy:
    def noisy(percepts: Array) -> Array:
        own = policy(percepts)
        return (own + random.normal(0, deviation, own.shape)).clip(-1, 1)

    return noisy


def untrained(task: Task, random: np.random.Generator) -> Policy:
    """What CACLA does before it has learned anything: its actor gives 0, and only its exploration moves the robot."""
    return exploring(lambda _: np.zeros((task.copies, task.ACTIONS)), task.SCHEDULE.deviations[0], random)


@compiled
def _decide(actor: Network, percepts: Array, actions: Array) -> None:
    for copy in range(len(percepts)):
        forward(actor, percepts[copy])
        for k, action in enumerate(actor.outputs):
            actions[copy, k] = action


@compiled
def _assess(learner: cacla.Learner, rewards: Array, after: Array, worths: Array) -> None:
    for copy in range(len(rewards)):
        worths[copy] = cacla.worth(learner, rewards[copy], after[copy])


@compiled
def _improve(
    learner: cacla.Learner, before: Array, explored: Array, rewards: Array, after: Array, baselines: Array
) -> None:
    for copy in range(len(rewards)):
        cacla.improve(learner, before[copy], explored[copy], rewards[copy], after[copy], baselines[copy])
