"""The continuous actor-critic learning automaton (van Hasselt and Wiering, 2007), for any percepts and actions.

This is the rule for one step. `swarm_cacla` applies it to e-pucks, and the iCub's lessons to an arm and a hand.
"""

from typing import NamedTuple

from democho.reinforcement.training import backpropagate
from democho.simulation.network import Network, forward
from democho_sim import Array
from democho_sim.compilation import stage

# What an explored action has to beat before the actor moves towards it: the critic's expectation, the value of where
# the actor's own action leads, or that action's reward.
TD_ERROR, LOOKAHEAD, REWARD = range(3)


class Learner(NamedTuple):
    actor: Network
    critic: Network
    actor_rate: float
    critic_rate: float
    discount: float  # γ, per decision
    variant: int


@stage
def worth(learner: Learner, reward: float, after: Array) -> float:
    """What LOOKAHEAD and REWARD compare two actions by, given an action's reward and the percepts that follow it."""
    return reward if learner.variant == REWARD else _target(learner, reward, after)


@stage
def improve(learner: Learner, before: Array, explored: Array, reward: float, after: Array, baseline: float) -> None:
    """With δ = r + γ V(s′) − V(s): move V(s) by δ, and the actor towards the explored action if that did better.

    The baseline is the `worth` of the actor's own action, which TD_ERROR does without.
    """
    actor, critic, target = learner.actor, learner.critic, _target(learner, reward, after)
    forward(critic, before)
    error = target - critic.outputs[0]
    critic.outputs[0] = learner.critic_rate * error
    backpropagate(critic, before)
    gained = reward if learner.variant == REWARD else target
    if error > 0 if learner.variant == TD_ERROR else gained > baseline:
        forward(actor, before)
        for k in range(len(explored)):
            actor.outputs[k] = learner.actor_rate * (explored[k] - actor.outputs[k])
        backpropagate(actor, before)


@stage
def _target(learner: Learner, reward: float, after: Array) -> float:
    forward(learner.critic, after)
    return reward + learner.discount * learner.critic.outputs[0]
