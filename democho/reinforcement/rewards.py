"""A learned objective as a reward for robots."""

import numpy as np

from democho.objective.features.gaps import GoalTables
from democho.objective.features.tables import arena_tables
from democho.objective.scoring import Gaps
from democho.objective.terms import LearnedObjective
from democho.reinforcement.reward_tracker import RewardTracker, alternatives, new_tracker
from democho_sim import TICKS_PER_SECOND, Array


class Reward:
    """The change in the objective's score. In a sequence, the goals due at each time set the reward until then.

    With `per_robot` it is scaled so that a robot stands to gain or lose about 1 in all, whatever the weights add up to.
    """

    def __init__(self, gaps: Gaps, objective: LearnedObjective, *, per_robot: bool = False) -> None:
        self._arena, self._robots = arena_tables(gaps.landmarks), gaps.landmarks.mission.robots
        self._stages = {}
        for time, numbers in gaps.stages.items():
            weights = [np.array([term.weights for term in objective.goals[number].terms], float) for number in numbers]
            scale = self._robots / max(own.sum() for own in weights) if per_robot else 1
            self._stages[round(TICKS_PER_SECOND * time)] = alternatives(
                [_weighed_terms(gaps.tables[number], own) for number, own in zip(numbers, weights, strict=True)],
                [scale * own[own.any(1)] for own in weights],
            )

    def trackers(self, episodes: int) -> list[tuple[int, RewardTracker]]:
        """For one batch: each stage's last tick, and its tracker."""
        return [(end, new_tracker(self._arena, goals, episodes, self._robots)) for end, goals in self._stages.items()]


def _weighed_terms(goal: GoalTables, weights: Array) -> GoalTables:
    """A term with no weight need not be measured."""
    terms = weights.any(1)
    return goal._replace(
        kinds=goal.kinds[terms], fields=goal.fields[terms], targets=goal.targets[terms], scales=goal.scales[terms]
    )
