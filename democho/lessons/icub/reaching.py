"""The lesson in which four joints of the arm learn to bring the palm to any target in reach."""

from collections.abc import Mapping
from functools import cache

import mujoco
import numpy as np

from democho.lessons.icub import robot
from democho.lessons.icub.camera import View
from democho.lessons.icub.practice import VARIANTS
from democho.lessons.icub.task import KinematicArm, Schedule
from democho.lessons.icub.teaching import Length, Scores, Teaching
from democho.lessons.lesson import Lesson
from democho_sim import Array

NEAR = 0.03  # metres from the middle of the palm to a target that it has reached
BODY = np.array([(-0.11, -0.14, -0.2), (0.2, 0.14, 0.48)])  # a box around the trunk and the head
SHOULDER = np.array([0, 0.11, 0.17])  # the middle of the arm's reach


@cache
def scene() -> mujoco.MjModel:
    spec = robot.arm()
    robot.sense_position(spec, "palm", spec.body(robot.HAND))
    target = spec.worldbody.add_body(mocap=True)
    target.add_geom(size=(NEAR, 0, 0), rgba=(0.1, 0.75, 0.45, 1), contype=0, conaffinity=0)
    robot.sense_position(spec, "target", target)
    return spec.compile()


class Reaching(KinematicArm):
    STEPS, LARGEST_TURN = 25, 0.2
    SCHEDULE = Schedule(200, 64, (0.01, 0.002), 0.003, (0.5, 0.2), 0.5)
    VIEWS = View((-0.1, 0.15, 0.2), 0.95, 165, 10), View((-0.1, 0.15, 0.2), 0.95, 90, 10)

    def __init__(self, copies: int) -> None:
        super().__init__(scene(), copies)

    def reset(self, random: np.random.Generator) -> None:
        """The target is where the palm would be in one random pose, and the arm starts in another."""
        self._random_pose(random)
        self.batch.mocap_pos[:, 0] = self.sensors["palm"]
        self._random_pose(random)

    def _random_pose(self, random: np.random.Generator) -> None:
        inside, (lowest, highest) = np.ones((self.copies, 1), bool), self.model.jnt_range.T
        while inside.any():
            self.pose(np.where(inside, random.uniform(lowest, highest, (self.copies, 4)), self.batch.qpos))
            inside = ((BODY[0] < self.sensors["palm"]) & (self.sensors["palm"] < BODY[1])).all(1, keepdims=True)

    def percepts(self) -> Array:
        """The joints' angles, the target, and the way from the palm to it."""
        target, angles = self.sensors["target"], robot.scaled(self.batch.qpos, self.model.jnt_range)
        return np.hstack([1.5 * angles, 4 * (target - SHOULDER), 1.5 * robot.direction(target - self.sensors["palm"])])

    def merit(self) -> Array:
        return -10 * np.linalg.norm(self.sensors["target"] - self.sensors["palm"], axis=1)

    def judge(self, trace: Mapping[str, Array]) -> dict[str, Array]:
        distance = np.linalg.norm(trace["target"][-1] - trace["palm"][-1], axis=1)
        return {"success": distance < NEAR, "distance": distance}

    def groups(self) -> dict[str, Array]:
        x, _, z = (self.sensors["target"] - SHOULDER).T
        return {"in front": x < 0, "behind": x >= 0, "high": z > 0, "low": z <= 0}


def teach(seed: int, length: Length) -> Lesson:
    teaching = Teaching(Reaching, seed, length)
    teaching.test_untrained()
    for variant in VARIANTS:
        teaching.test(variant, *teaching.learn(variant, length.seeds))

    def captions(scores: Scores, case: int) -> tuple[str, str]:
        return "reach the ball", f"The palm is {100 * scores['distance'][case]:.1f} cm from its centre"

    summary = teaching.summary("reaches", lambda s: f", and ends {100 * s['distance'].mean():.1f} cm away on average")
    return teaching.finish(summary, "cacla", captions)
