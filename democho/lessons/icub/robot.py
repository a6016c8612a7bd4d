"""The iCub's arm and hand as MuJoCo scenes, read from the package `icub-models`.

The models are © Istituto Italiano di Tecnologia, under CC BY-SA 4.0. Nothing of them is copied into democho.
In the arm's scene the robot faces −x, its right is +y, and the origin is at its waist.
"""

from collections.abc import Sequence

import icub_models
import mujoco
import numpy as np
from mujoco import MjsBody, MjSpec
from scipy.spatial.transform import Rotation

from democho_sim import Array

ARM = ("r_shoulder_pitch", "r_shoulder_roll", "r_shoulder_yaw", "r_elbow")
HAND = "r_hand_dh_frame"  # a frame in the middle of the right palm: x along the fingers, and z out of the palm
# The hand's seven motors, and the joints that each bends together.
MOTORS = {
    "thumb opposition": ("metacarpus",),
    "thumb rotation": ("thumb_rotation",),
    "index spread": ("index_adduction",),
    **{digit: (f"{digit}_proximal", f"{digit}_distal") for digit in ("thumb", "index", "medium", "pinky")},
}
TIPS = ("thumb_fingertip", "index_fingertip", "medium_fingertip", "pinky_fingertip")
PADS = ("palm", *TIPS)  # the parts that feel
HULL = 32  # vertices of the convex hull by which a part collides; more would only be slower
ORANGE, UNSEEN = (0.95, 0.5, 0.1, 1), (0, 0, 0, 0)
GEOM, OBJECT, SENSOR = mujoco.mjtGeom, mujoco.mjtObj, mujoco.mjtSensor


def load(name: str) -> MjSpec:
    """One of the official models, with no gravity, and with no part that collides."""
    folder = icub_models.get_models_path().parent
    spec = MjSpec.from_string(icub_models.get_model_file(name).read_text("utf-8"))
    spec.meshdir, spec.compiler.discardvisual = str(folder), False
    for mesh in spec.meshes:
        mesh.file = mesh.file.removeprefix("package://iCub/")
    for geom in spec.geoms:
        geom.contype = geom.conaffinity = 0
    spec.option.gravity = 0, 0, 0
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    return spec


def arm(**degrees: float) -> MjSpec:
    """The upper body, in which only the ARM joints move. The others are fixed, at these angles or at 0."""
    spec, degrees = load("iCubGazeboV2_5"), {"l_shoulder_roll": 15, "l_elbow": 20} | degrees
    for leg in "l_hip_1", "r_hip_1":
        spec.delete(spec.body(leg))
    for joint in spec.joints:
        if joint.name not in ARM:
            body, turn = joint.parent, Rotation.from_rotvec(joint.axis * np.radians(degrees.get(joint.name, 0)))
            body.quat = (Rotation.from_quat(body.quat, scalar_first=True) * turn).as_quat(scalar_first=True)
            spec.delete(joint)
    shown = {geom.meshname for geom in spec.geoms}
    for mesh in spec.meshes:
        if mesh.name not in shown:
            spec.delete(mesh)
    return spec


def hand() -> MjSpec:
    """The left hand, with a servo on each joint and a sensor on each of the PADS. Its palm faces down."""
    spec = load("left_hand_mk3")
    spec.compiler.fusestatic = False  # the palm needs a body of its own to feel with
    for mesh in spec.meshes:
        mesh.maxhullvert = HULL
    for geom in spec.geoms:
        geom.conaffinity, geom.rgba = 1, (0.85, 0.86, 0.9, 1)
    for name in (f"l_hand_{joint}_joint" for joints in MOTORS.values() for joint in joints):
        # The model gives links of 10 g an inertia of 0.01 kg m², with which they would strike like hammers.
        spec.joint(name).parent.fullinertia, spec.joint(name).armature = (1e-6, 1e-6, 1e-6, 0, 0, 0), 2e-4
        add_servo(spec, name, stiffness=0.3, damping=0.02)  # some newtons at a fingertip
    for pad in PADS:
        sense_touch(spec, pad, spec.body(f"l_hand_{pad}_link"))
    for tip in TIPS:
        sense_position(spec, f"{tip} place", link := spec.body(f"l_hand_{tip}_link"), link.ipos)
        link.geoms[0].rgba = 0.3, 0.33, 0.4, 1
    return spec


def add_servo(spec: MjSpec, joint: str, stiffness: float, damping: float) -> None:
    """A motor that pulls a joint towards the angle in its control."""
    spec.joint(joint).damping[0] = damping
    spec.add_actuator(name=joint, target=joint, trntype=mujoco.mjtTrn.mjTRN_JOINT).set_to_position(stiffness)


def sense_position(spec: MjSpec, name: str, body: MjsBody, at: Sequence[float] = (0, 0, 0)) -> None:
    body.add_site(name=name, pos=at)
    spec.add_sensor(name=name, type=SENSOR.mjSENS_FRAMEPOS, objtype=OBJECT.mjOBJ_SITE, objname=name)


def sense_gap(spec: MjSpec, name: str, first: str, second: str) -> None:
    """The distance between two geoms, which is negative where they overlap."""
    kind, geom = SENSOR.mjSENS_GEOMDIST, OBJECT.mjOBJ_GEOM
    spec.add_sensor(name=name, type=kind, objtype=geom, objname=first, reftype=geom, refname=second, cutoff=2)


def sense_touch(spec: MjSpec, name: str, body: MjsBody) -> None:
    """The sum of the normal forces on a body, in newtons."""
    body.add_site(name=name, size=(1, 1, 1))  # contacts count when they are within it, so it takes in the whole body
    spec.add_sensor(name=name, type=SENSOR.mjSENS_TOUCH, objtype=OBJECT.mjOBJ_SITE, objname=name)


def direction(way: Array) -> Array:
    """Nearly a unit vector from afar. Within about 5 cm it shrinks with the distance, so that the hand slows down."""
    return way / (np.linalg.norm(way, axis=1, keepdims=True) + 0.05)


def scaled(angles: Array, limits: Array) -> Array:
    """From −1 at each joint's lower limit to 1 at its upper one."""
    return 2 * (angles - limits[:, 0]) / (limits[:, 1] - limits[:, 0]) - 1
