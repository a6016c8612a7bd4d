"""What a lesson has to say about its scene, so that CACLA can practise in it."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

import mujoco
import numpy as np
from mujoco.batch import Batch

from democho.lessons.icub.camera import View
from democho_sim import Array


class Schedule(NamedTuple):
    """How CACLA learns a task, as set by trial. A pair is a value at the start and one at the end."""

    rounds: int  # of one episode in each copy of the scene
    copies: int
    actor_rates: tuple[float, float]
    critic_rate: float
    deviations: tuple[float, float]  # of exploration, as a share of the largest action
    discount: float


class Task:
    """Copies of one scene that step together. Arrays have a row for each copy.

    All that an action changes is in `batch.state`, so that a step can be tried and taken back.
    """

    STEPS: ClassVar[int]  # decisions in an episode
    TEST_STEPS: ClassVar[int | None] = None  # if a test goes on for longer
    ACTIONS: ClassVar[int]
    FOR_CRITIC: ClassVar[int] = 0  # so many of the last percepts are hidden from the actor
    BY_CHANGE: ClassVar[bool] = True  # whether the reward is the change in merit, or the merit itself
    VIEWS: ClassVar[tuple[View, ...]]  # for the animation
    FRAME_MS: ClassVar[int] = 80  # for which it shows a step
    SCHEDULE: ClassVar[Schedule]

    def __init__(self, model: mujoco.MjModel, copies: int) -> None:
        self.model, self.copies = model, copies
        self.batch = Batch(model, copies, nthread=1)  # a step is too short to be worth sharing among threads
        names = (model.sensor(index).name for index in range(model.nsensor))
        self.sensors = {name: self.batch.sensor(name).data for name in names}

    def reset(self, random: np.random.Generator) -> None:
        """Give each copy a fresh case."""
        raise NotImplementedError

    def act(self, actions: Array) -> None:
        """Actions run from −1 to 1."""
        raise NotImplementedError

    def percepts(self) -> Array:
        """Each is scaled to about ±1, which suits the networks' first weights."""
        raise NotImplementedError

    def merit(self) -> Array:
        """How well things stand."""
        raise NotImplementedError

    def reward(self, earlier_merit: Array) -> Array:
        """For the last action."""
        return self.merit() - self.BY_CHANGE * earlier_merit

    def judge(self, trace: Mapping[str, Array]) -> dict[str, Array]:
        """Scores by name: `success`, any others, and `last_step` if a case can be settled before the episode ends.

        The trace has each sensor's readings, with a first axis for time.
        """
        raise NotImplementedError

    def groups(self) -> dict[str, Array]:
        """Kinds of case to report apart, each as a mask of the copies."""
        raise NotImplementedError


class KinematicArm(Task):
    """An arm that goes exactly where it is told, for tasks in which nothing pushes back."""

    ACTIONS = 4
    LARGEST_TURN: ClassVar[float]  # of a joint in one step, in radians

    def act(self, actions: Array) -> None:
        self.pose(self.batch.qpos + self.LARGEST_TURN * actions)

    def pose(self, angles: Array) -> None:
        self.batch.qpos = angles.clip(*self.model.jnt_range.T)
        self.batch.forward(stage=mujoco.mjtStage.mjSTAGE_POS)
