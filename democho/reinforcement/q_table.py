"""Tabular Q-learning (Watkins, 1989) and SARSA (Rummery and Niranjan, 1994), for any states and actions."""

from democho_sim import Array
from democho_sim.compilation import stage


@stage
def greedy(values: Array) -> int:
    """The first of the best actions."""
    best = 0
    for action in range(1, len(values)):
        best = action if values[action] > values[best] else best
    return best


@stage
def best_value(values: Array) -> float:
    return values[greedy(values)]


@stage
def update(table: Array, state: int, action: int, reward: float, ahead: float, rate: float, discount: float) -> None:
    """Q ← (1 − α) Q + α (r + γ Q′). `ahead` is Q′: the next state's best value, or for SARSA that of its action."""
    target = reward + discount * ahead
    table[state, action] += rate * (target - table[state, action])


@stage
def epsilon_greedy(values: Array, epsilon: float, draw: float) -> int:
    """`draw` is uniform from 0 to 1."""
    return min(int(draw / epsilon * len(values)), len(values) - 1) if draw < epsilon else greedy(values)


@stage
def proportional(values: Array, power: int, draw: float) -> int:
    """An action with probability in proportion to Q^k. As Q may be negative, it is first mapped to run from 1 to 2."""
    low = high = values[0]
    for value in values:
        low, high = min(low, value), max(high, value)
    scale, total = 1.0 / (high - low + 1e-30), 0.0
    for value in values:
        total += (1.0 + (value - low) * scale) ** power
    left = draw * total
    for action in range(len(values) - 1):
        left -= (1.0 + (values[action] - low) * scale) ** power
        if left < 0:
            return action
    return len(values) - 1
