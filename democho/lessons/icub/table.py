"""The scene of `named-actions`: three objects on a table, what the robot sees of them, and what it did to them."""

from collections.abc import Mapping
from functools import cache

import mujoco
import numpy as np
from mujoco.batch import Batch

from democho.lessons.icub import robot
from democho.lessons.icub.robot import GEOM
from democho_sim import Array

PLACES = {"left": (-0.345, -0.05), "middle": (-0.38, 0.09), "right": (-0.365, 0.23)}  # within the right arm's reach
COLOURS = {"red": (0.9, 0.2, 0.15), "green": (0.15, 0.7, 0.3), "blue": (0.15, 0.4, 0.9)}
SHAPES = {"ball": GEOM.mjGEOM_SPHERE, "cylinder": GEOM.mjGEOM_CYLINDER, "cube": GEOM.mjGEOM_BOX}
NOTHING = 9  # the deeds before it are to point at each place in turn, to touch each, and to push each
TOP, RADII, JITTER = (
    -0.04,
    (0.022, 0.028),
    0.012,
)  # the table's height, the objects' sizes, and how far off their places
AIMED, CLEAR = np.radians(10), 0.03  # pointing: the hand's largest angle to the object, and its least distance from it
NUDGED, PUSHED = 0.015, 0.03  # a touch moves an object by less than the first, and a push by more than the second
CONTACT = 0.001  # a gap below this is a contact
EYE, PIXELS, FIELD = np.array([-0.08, 0.0, 0.35]), 14, 0.055  # a glance takes in ±FIELD metres around a place
SEEN = 1  # MuJoCo's group for the geoms that the eye sees


@cache
def scene() -> mujoco.MjModel:
    spec = robot.arm(neck_pitch=-25, neck_yaw=-15)
    spec.option.timestep = 0.025
    for joint in robot.ARM:
        robot.add_servo(spec, joint, stiffness=100, damping=3)
    hand = spec.body("r_hand").geoms[0]
    spec.mesh(hand.meshname).maxhullvert = robot.HULL
    hand.name, hand.contype = "hand", 1
    robot.sense_touch(spec, "felt", hand.parent)
    robot.sense_position(spec, "wrist", spec.body(robot.HAND), (-0.06, 0, -0.025))
    robot.sense_position(spec, "fingertip", spec.body(robot.HAND), (0.095, -0.01, -0.012))
    board = {"pos": (-0.42, 0.09, TOP - 0.01), "size": (0.13, 0.27, 0.01), "rgba": (0.85, 0.76, 0.6, 1)}
    spec.worldbody.add_geom(type=GEOM.mjGEOM_BOX, contype=0, group=SEEN, **board)
    for place in PLACES:
        body = spec.worldbody.add_body(name=place)
        for axis in (1, 0, 0), (0, 1, 0):  # objects slide, and neither roll nor topple
            body.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis, frictionloss=1, damping=10)
        body.add_geom(name=place, type=GEOM.mjGEOM_BOX, size=[RADII[1]] * 3, mass=0.2, contype=0, group=SEEN)
        robot.sense_position(spec, place, body)
        robot.sense_gap(spec, f"{place} gap", "hand", place)
    return spec.compile()


def lay(batch: Batch, random: np.random.Generator) -> Array:
    """One object of each colour and of each shape, in any order. Returns their indices: (copies, places, 2)."""
    each = batch.nsim, len(PLACES)
    colours, shapes = random.random((2, *each)).argsort()
    radii, turns = random.uniform(*RADII, (*each, 1)), random.uniform(0, np.pi, each)
    centres = np.array(list(PLACES.values())) + random.uniform(-JITTER, JITTER, (*each, 2))
    batch.expand("geom_type")[:, -3:] = np.array([int(shape) for shape in SHAPES.values()])[shapes]
    batch.expand("geom_size")[:, -3:] = radii
    shades = np.array(list(COLOURS.values()))[colours] + random.uniform(-0.1, 0.1, (*each, 3))
    batch.expand("geom_rgba")[:, -3:, :3] = shades
    batch.expand("body_pos")[:, -3:] = np.dstack([centres, TOP + radii])
    batch.expand("body_quat")[:, -3:] = np.dstack([np.cos(turns), 0 * turns, 0 * turns, np.sin(turns)])
    return np.dstack([colours, shapes])


def glances(batch: Batch) -> Array:
    """A small colour picture of each place, by rays from the eye: (copies, places, pixels × 3)."""
    across, up = (each.reshape(-1, 1) for each in np.meshgrid(*[np.linspace(-FIELD, FIELD, PIXELS)] * 2))
    window = across * (0, 1, 0) + up * (-0.8, 0, 0.6)  # square to the gaze
    rays = np.vstack([(*place, TOP + RADII[0]) - EYE + window for place in PLACES.values()])
    _, geoms, normals = batch.ray(EYE, rays, np.arange(mujoco.mjNGROUP) == SEEN, normal=True)
    colours = np.take_along_axis(batch.expand("geom_rgba")[..., :3], geoms[..., None], axis=1)
    lit = np.abs(normals @ (0.36, 0.48, 0.8))  # a ray that meets nothing has no normal, and is black
    return (colours * lit[..., None]).reshape(batch.nsim, len(PLACES), -1)


def centres(readings: Mapping[str, Array]) -> Array:
    return np.stack([readings[place] for place in PLACES], axis=-2)


def gaps(readings: Mapping[str, Array]) -> Array:
    """From the hand to each object."""
    return np.concatenate([readings[f"{place} gap"] for place in PLACES], axis=-1)


def aims(readings: Mapping[str, Array]) -> Array:
    """The angle between the hand and the line from the wrist to each object."""
    wrist = readings["wrist"][..., None, :]
    hand, lines = readings["fingertip"][..., None, :] - wrist, centres(readings) - wrist
    return np.arctan2(np.linalg.norm(np.cross(hand, lines), axis=-1), (hand * lines).sum(-1))


def deeds(trace: Mapping[str, Array]) -> Array:
    """What happened in each episode, whatever the robot was told. A deed concerns one object and leaves the rest."""
    moved = np.linalg.norm(centres(trace)[-1] - centres(trace)[0], axis=-1)
    touched = (gaps(trace) < CONTACT).any(0) | (moved > CONTACT)
    alone, aimed = touched & (touched.sum(1, keepdims=True) == 1), aims(trace)[-1] < AIMED
    pointed = aimed & (gaps(trace)[-1] > CLEAR) & ~touched.any(1, keepdims=True)
    done = np.hstack([pointed, alone & (moved < NUDGED), alone & (moved > PUSHED)])
    return np.where(done.sum(1) == 1, done.argmax(1), NOTHING)
