"""The lesson in which the hand learns, by touch and pressure, to hold what is laid against its palm."""

from collections.abc import Mapping
from functools import cache

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from democho.lessons.icub import robot
from democho.lessons.icub.camera import View
from democho.lessons.icub.robot import GEOM, MOTORS, PADS, TIPS
from democho.lessons.icub.task import Schedule, Task
from democho.lessons.icub.teaching import Length, Scores, Teaching
from democho.lessons.lesson import Lesson
from democho_sim import Array

SHAPES = {"ball": GEOM.mjGEOM_SPHERE, "cylinder": GEOM.mjGEOM_CYLINDER, "block": GEOM.mjGEOM_BOX}
PROPORTIONS = np.array([(1, 1, 1), (0.8, 1.3, 1), (0.7, 0.7, 1.1)])  # MuJoCo's sizes for each, as shares of the radius
RADII, MASS = (0.018, 0.033), 0.06  # from what slips between the fingers to what they barely get around
TIMESTEP, SUBSTEPS = 0.01, 8
RELEASE = 10  # decisions for which the object is held out to the hand, before it is let go
DRAG = (20, 20, 20, 5e-3, 5e-3, 5e-3)  # on it until then: like a giver's hand, it yields slowly to a push
DROPPED = 0.1  # metres from the palm, which is beyond the fingers' reach
GENTLE = 10  # newtons on all the pads together, above which squeezing costs
MOTOR_OF_JOINT = [motor for motor, joints in enumerate(MOTORS.values()) for _ in joints]
FEELINGS = 2 * len(PADS)  # the first percepts: touch and pressure
FIST = [motor not in ("thumb rotation", "index spread") for motor in MOTORS]  # a script to compare with


@cache
def scene() -> mujoco.MjModel:
    spec = robot.hand()
    spec.option.timestep = TIMESTEP
    # With the default friction, a held object creeps out of the fingers.
    spec.option.cone, spec.option.impratio = mujoco.mjtCone.mjCONE_ELLIPTIC, 30
    inertia = [0.4 * MASS * np.mean(RADII) ** 2] * 3
    body = spec.worldbody.add_body(mass=MASS, inertia=inertia, ipos=(0, 0, 0), explicitinertial=True)
    body.add_freejoint()
    # Each case gives this its own shape and size, which stay within these bounds.
    body.add_geom(type=GEOM.mjGEOM_BOX, size=[PROPORTIONS.max() * RADII[1]] * 3, conaffinity=0, rgba=robot.ORANGE)
    robot.sense_position(spec, "object", body)
    return spec.compile()


class Grasping(Task):
    STEPS, TEST_STEPS, ACTIONS, BY_CHANGE = 16, 48, len(MOTORS), False  # a test goes on for 3 s after the release
    PULL = 0.5  # radians by which a servo at full effort aims beyond its joint, so an action is a torque
    # A critic that cannot tell where the object is takes closed fingers for a loss, and teaches the actor to open them.
    FOR_CRITIC = 6
    SCHEDULE = Schedule(300, 33, (0.003, 0.0005), 0.003, (0.6, 0.3), 0.75)
    VIEWS = View((-0.005, -0.01, -0.035), 0.21, 100, -12), View((-0.005, -0.015, -0.025), 0.21, -30, -35)

    def __init__(self, copies: int) -> None:
        super().__init__(scene(), copies)
        self._joints = self.model.actuator_trnid[:, 0]
        self._limits = self.model.jnt_range[self._joints]
        self._shape, self._size = (self.batch.expand(name)[:, -1] for name in ("geom_type", "geom_size"))
        self._drag, self._gravity = self.batch.expand("dof_damping")[:, -6:], self.batch.expand("opt.gravity")[:, 2]

    def reset(self, random: np.random.Generator) -> None:
        """The hand is open, and the object lies a few millimetres below the palm, turned at random."""
        self.shapes, self.radii = np.arange(self.copies) % len(SHAPES), random.uniform(*RADII, self.copies)
        self._shape[:] = np.array([int(shape) for shape in SHAPES.values()])[self.shapes]
        self._size[:] = size = PROPORTIONS[self.shapes] * self.radii[:, None]
        turns = Rotation.random(self.copies, random)
        up = np.abs(turns.as_matrix()[:, 2])  # in the object's own frame
        heights = size[:, 0], size[:, 0] * np.hypot(up[:, 0], up[:, 1]) + size[:, 1] * up[:, 2], (size * up).sum(1)
        self._start = random.uniform((-0.015, -0.012, -0.01), (0.015, 0.008, -0.005), (self.copies, 3))
        self._start[:, 2] -= np.choose(self.shapes, heights)
        self.batch.reset(stage=mujoco.mjtStage.mjSTAGE_NONE)
        self.batch.qpos[:, -7:] = np.hstack([self._start, turns.as_quat(scalar_first=True)])
        self.batch.forward()

    def act(self, actions: Array) -> None:
        self._gravity[:], self._drag[:] = (0, DRAG) if self._steps() < RELEASE else (-9.81, 0)
        aims = self.batch.qpos[:, self._joints] + self.PULL * actions[:, MOTOR_OF_JOINT]
        self.batch.ctrl = aims.clip(*self._limits.T)
        self.batch.step(nstep=SUBSTEPS)

    def _steps(self) -> int:
        return round(self.batch.time[0] / (TIMESTEP * SUBSTEPS))

    def _kept(self) -> Array:
        """1 while the object is within 1 cm of where it was laid, and 0 from 6 cm."""
        return np.clip((0.06 - np.linalg.norm(self.sensors["object"] - self._start, axis=1)) / 0.05, 0, 1)

    def percepts(self) -> Array:
        """Each pad's touch and pressure, the joints' angles and the time to the release. The critic has the object."""
        forces, angles = _forces(self.sensors), robot.scaled(self.batch.qpos[:, self._joints], self._limits)
        clock = np.full(self.copies, 2 * min(self._steps(), RELEASE + 1) / RELEASE - 1)
        place = np.clip((self.sensors["object"] - (0, 0, -0.03)) / 0.02, -2, 2)
        unseen = place, 3 * self._kept() - 1.5, (self.radii - 0.025) / 0.007, np.where(self.shapes, -1, 1)
        return np.column_stack([forces > 0, np.tanh(forces / 5), angles, clock, *unseen])

    def merit(self) -> Array:
        """Touch with many pads, gently, and keep the object where it was."""
        forces, kept = _forces(self.sensors), self._kept()
        grip = 0.1 * (forces > 0).sum(1) - 0.02 * np.maximum(forces.sum(1) - GENTLE, 0)
        if self._steps() > RELEASE:
            return grip + kept
        # Exploration alone seldom closes the fingers far enough to touch, so nearing the object pays too.
        gaps = sum(np.linalg.norm(self.sensors[f"{tip} place"] - self._start, axis=1) - self.radii for tip in TIPS)
        return grip + kept - 1 + 5 * (0.15 - gaps)

    def judge(self, trace: Mapping[str, Array]) -> dict[str, Array]:
        dropped = np.linalg.norm(trace["object"], axis=2) > DROPPED
        last = np.where(dropped[-1], dropped.argmax(0), len(dropped))
        return {"success": ~dropped[-1], "force": _forces(trace)[-1].sum(1), "last_step": last}

    def groups(self) -> dict[str, Array]:
        small = self.radii < np.mean(RADII)
        return {shape: self.shapes == k for k, shape in enumerate(SHAPES)} | {"small": small, "large": ~small}


def _forces(readings: Mapping[str, Array]) -> Array:
    return np.concatenate([readings[pad] for pad in PADS], axis=-1)


def teach(seed: int, length: Length) -> Lesson:
    teaching = Teaching(Grasping, seed, length)
    (policy,), task = teaching.learn("cacla"), teaching.task
    teaching.test_untrained()
    teaching.test("cacla", policy)
    teaching.test("numb", lambda percepts: policy(percepts * (np.arange(percepts.shape[1]) >= FEELINGS)))
    teaching.test("fist", lambda percepts: np.tile(FIST, (len(percepts), 1)))

    def force(scores: Scores) -> str:
        return (
            f", with {scores['force'][scores['success']].mean():.1f} N on its pads" if scores["success"].any() else ""
        )

    def captions(scores: Scores, case: int) -> tuple[str, str]:
        asked = f"a {list(SHAPES)[task.shapes[case]]}, let go after {RELEASE * SUBSTEPS * TIMESTEP:g} s"
        return asked, "Held for 3 s" if scores["success"][case] else "Dropped"

    return teaching.finish(teaching.summary("holds", force), "cacla", captions)
