"""The lesson in which the arm learns to block a sword that comes along a Bézier curve."""

from collections.abc import Mapping
from functools import cache

import mujoco
import numpy as np

from democho.lessons.icub import robot
from democho.lessons.icub.camera import View
from democho.lessons.icub.robot import GEOM
from democho.lessons.icub.task import KinematicArm, Schedule
from democho.lessons.icub.teaching import Length, Scores, Teaching
from democho.lessons.lesson import Lesson
from democho_sim import Array

BLADE, THICKNESS = 0.3, 0.01  # a blade's length and its radius, in metres
POINT = 0.05  # the end of a blade does not count, as the other would slip off it
SIDES = {"left": -0.35, "middle": 0.0, "right": 0.35}  # the y at which an attack begins, as the robot sees it
OPPONENT = np.array([-1.0, 0.0, 0.2])  # the attacking blade points away from here
GUARDS = np.radians([(-40, 10, -30, 30), (0, 60, 30, 90)])  # the least and the greatest angles at the start
ROOM = 0.2  # the distance of its own blade from its body beyond which the robot earns no more


@cache
def scene() -> mujoco.MjModel:
    spec = robot.arm()
    _add_sword(spec.body(robot.HAND).add_body(pos=(0, 0, 0.015), quat=(1, 1, 0, 0)), "own", (0.15, 0.45, 0.9, 1), 0.05)
    _add_sword(attacker := spec.worldbody.add_body(mocap=True), "attacking", robot.ORANGE, -BLADE)
    trunk = spec.worldbody.add_geom(name="body", type=GEOM.mjGEOM_CAPSULE, fromto=(0.02, 0, 0, 0.02, 0, 0.33))
    trunk.size[0], trunk.rgba = 0.12, robot.UNSEEN
    robot.sense_position(spec, "tip", attacker)
    robot.sense_gap(spec, "gap", "own", "attacking")
    robot.sense_gap(spec, "room", "own", "body")
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
    return spec.compile()


def _add_sword(body: mujoco.MjsBody, name: str, colour: tuple[float, ...], cross_at: float) -> None:
    """Along the body's z axis, with the blade beyond the cross and the hilt before it."""
    blade, cross, hilt = (THICKNESS, 0, BLADE), (0.03, -0.008, 0), (0.012, -0.1, 0)
    for radius, start, end in blade, cross, hilt:
        ends = (0, 0, cross_at + start, 0, 0, cross_at + end)
        body.add_geom(type=GEOM.mjGEOM_CYLINDER, size=(radius, 0, 0), fromto=ends, rgba=colour)
    ends = (0, 0, cross_at, 0, 0, cross_at + BLADE - POINT)
    body.add_geom(name=name, type=GEOM.mjGEOM_CAPSULE, size=(THICKNESS, 0, 0), fromto=ends, rgba=robot.UNSEEN)


class Fencing(KinematicArm):
    STEPS, LARGEST_TURN, BY_CHANGE = 16, 0.15, False
    SCHEDULE = Schedule(200, 63, (0.01, 0.002), 0.003, (0.5, 0.2), 0.5)
    FRAME_MS = 160  # in slow motion, as an attack is over in a few steps
    VIEWS = View((-0.36, 0.02, 0.18), 1.05, 115, 15), View((-0.4, 0.02, 0.18), 1.25, 90, 90)

    def __init__(self, copies: int) -> None:
        super().__init__(scene(), copies)

    def reset(self, random: np.random.Generator) -> None:
        """The tip's curve starts out at one side and ends on the chest or the face. Its middle points are random."""
        self.sides = np.arange(self.copies) % len(SIDES)
        start = random.uniform((-0.7, -0.08, 0.05), (-0.6, 0.08, 0.4), (self.copies, 3))
        start[:, 1] += np.array(list(SIDES.values()))[self.sides]
        end = random.uniform((-0.09, -0.08, 0.08), (-0.09, 0.08, 0.36), (self.copies, 3))
        self.curves = np.linspace(start, end, 4)
        self.curves[1:3] += random.uniform(-1, 1, (2, self.copies, 3)) * (0.05, 0.25, 0.2)
        self.batch.time = 0
        self._swing()
        self.pose(random.uniform(GUARDS[0], GUARDS[1], (self.copies, 4)))

    def act(self, actions: Array) -> None:
        self.batch.time += 1
        self._swing()
        super().act(actions)

    def _tip(self, step: float) -> Array:
        t = step / self.STEPS
        return np.tensordot([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], self.curves, 1)

    def _swing(self) -> None:
        self.batch.mocap_pos[:, 0] = tip = self._tip(self.batch.time[0])
        x, y, z = (tip - OPPONENT).T
        turn = np.column_stack([np.sqrt(x * x + y * y + z * z) + z, -y, x, 0 * z])  # from +z to that direction
        self.batch.mocap_quat[:, 0] = turn / np.linalg.norm(turn, axis=1, keepdims=True)

    def percepts(self) -> Array:
        """The joints' angles, and the attacking tip with its last move."""
        tip = self.sensors["tip"]
        move = tip - self._tip(self.batch.time[0] - 1)
        angles = robot.scaled(self.batch.qpos, self.model.jnt_range)
        return np.hstack([1.5 * angles, 4 * (tip - (-0.35, 0, 0.2)), 30 * move])

    def merit(self) -> Array:
        """Nearness of the blades, and the distance of the robot's own from its body."""
        return (-10 * self.sensors["gap"] + 3 * np.minimum(self.sensors["room"], ROOM))[:, 0]

    def judge(self, trace: Mapping[str, Array]) -> dict[str, Array]:
        """An attack is blocked if the blades touch before it lands, with the robot's own blade clear of its body."""
        touching = ((trace["gap"] <= 0) & (trace["room"] > 0))[:-1, :, 0]
        step = np.where(touching.any(0), touching.argmax(0), self.STEPS)
        return {"success": step < self.STEPS, "last_step": step}

    def groups(self) -> dict[str, Array]:
        return {side: self.sides == k for k, side in enumerate(SIDES)}


def teach(seed: int, length: Length) -> Lesson:
    teaching = Teaching(Fencing, seed, length)
    teaching.test_untrained()
    for variant in "cacla", "cacla-lookahead":
        teaching.test(variant, *teaching.learn(variant, length.seeds))

    def captions(scores: Scores, case: int) -> tuple[str, str]:
        side = list(SIDES)[teaching.task.sides[case]]
        return f"an attack from the {side}", "Blocked" if scores["success"][case] else "Hit"

    return teaching.finish(teaching.summary("blocks"), "cacla-lookahead", captions)
