"""Draw a MuJoCo scene's own meshes with a depth buffer, so that pictures need neither a display nor OpenGL."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import mujoco
import numpy as np
from PIL import Image
from scipy.spatial import ConvexHull

from democho.lessons.icub.robot import GEOM
from democho_sim import Array
from democho_sim.compilation import compiled, stage

SIDE = 360  # of a view, in pixels
SUPERSAMPLING = 2  # smooths the edges
LIGHT = (-0.36, -0.48, -0.8)  # towards it: from the viewer, a little above and to the left
AMBIENT = 0.4  # the brightness of a face that the light grazes
BACKGROUND = (226, 232, 240)  # darker than the robot's white head


class View(NamedTuple):
    """A parallel projection."""

    centre: tuple[float, float, float]
    width: float  # in metres
    azimuth: float  # of the viewer, in degrees counter-clockwise from +x
    elevation: float

    def axes(self) -> Array:
        """The picture's right, down and depth as columns, in pixels per metre."""
        around, up = np.radians([self.azimuth, self.elevation])
        depth = -np.array([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)])
        right = np.array([-np.sin(around), np.cos(around), 0])
        return np.column_stack([right, np.cross(depth, right), depth]) * SIDE * SUPERSAMPLING / self.width


class Camera:
    """Takes pictures of one model, with the views side by side."""

    def __init__(self, model: mujoco.MjModel, views: Sequence[View]) -> None:
        self._model, self._data, self._views = model, mujoco.MjData(model), views
        self._surfaces = {geom: _surface(model, geom) for geom in range(model.ngeom) if model.geom_rgba[geom, 3]}

    def picture(self, state: Array) -> Image.Image:
        mujoco.mj_setState(self._model, self._data, state, mujoco.mjtState.mjSTATE_INTEGRATION)
        mujoco.mj_kinematics(self._model, self._data)
        return Image.fromarray(np.hstack([self._pixels(view) for view in self._views])).reduce(SUPERSAMPLING)

    def _pixels(self, view: View) -> Array:
        side, axes, data = SIDE * SUPERSAMPLING, view.axes(), self._data
        pixels, depths = np.array(Image.new("RGB", (side, side), BACKGROUND)), np.full((side, side), np.inf, np.float32)
        for geom, (vertices, faces) in self._surfaces.items():
            origin = (data.geom_xpos[geom] - view.centre) @ axes + side / 2
            projected = vertices @ (data.geom_xmat[geom].reshape(3, 3).T @ axes) + origin
            _draw(projected, faces, 255 * self._model.geom_rgba[geom], pixels, depths)
        return pixels


def _surface(model: mujoco.MjModel, geom: int) -> tuple[Array, Array]:
    """Vertices in the geom's frame, and triangles of their indices."""
    if model.geom_type[geom] == GEOM.mjGEOM_MESH:
        mesh = model.geom_dataid[geom]
        vertices = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
        return vertices.astype(float), model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]].copy()
    vertices = _outline(GEOM(model.geom_type[geom]), model.geom_size[geom])
    return vertices, ConvexHull(vertices).simplices


def _outline(shape: mujoco.mjtGeom, size: Array) -> Array:
    """Points whose convex hull is a box, a cylinder, a capsule or a sphere."""
    if shape == GEOM.mjGEOM_BOX:
        return size * list(itertools.product((-1, 1), repeat=3))
    around, up = np.meshgrid(np.linspace(0, 2 * np.pi, 28, endpoint=False), np.linspace(-1.5, 1.5, 16))
    ends = np.sign(up) * (0 if shape == GEOM.mjGEOM_SPHERE else size[1])
    up *= shape != GEOM.mjGEOM_CYLINDER
    x, y, z = size[0] * np.array([np.cos(around) * np.cos(up), np.sin(around) * np.cos(up), np.sin(up)])
    return np.column_stack([x.ravel(), y.ravel(), (z + ends).ravel()])


@compiled
def _draw(vertices: Array, faces: Array, colour: Array, pixels: Array, depths: Array) -> None:
    last = len(pixels) - 1
    for face in range(len(faces)):
        a, b, c = vertices[faces[face, 0]], vertices[faces[face, 1]], vertices[faces[face, 2]]
        x, y, z = _cross(a, b, c, 1, 2), _cross(a, b, c, 2, 0), _cross(a, b, c, 0, 1)  # the face's normal
        lit = abs(x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2]) / np.sqrt(x * x + y * y + z * z)
        for row in range(max(int(min(a[1], b[1], c[1]) + 1), 0), min(int(max(a[1], b[1], c[1])), last) + 1):
            for column in range(max(int(min(a[0], b[0], c[0]) + 1), 0), min(int(max(a[0], b[0], c[0])), last) + 1):
                point = float(column), float(row)
                of_b, of_c = _cross(a, point, c, 0, 1) / z, _cross(a, b, point, 0, 1) / z
                depth = a[2] + of_b * (b[2] - a[2]) + of_c * (c[2] - a[2])
                if of_b >= 0 and of_c >= 0 and of_b + of_c <= 1 and depth < depths[row, column]:
                    depths[row, column] = depth
                    for channel in range(3):
                        pixels[row, column, channel] = colour[channel] * (AMBIENT + (1 - AMBIENT) * lit)


@stage
def _cross(a: Array, b: Array | tuple[float, float], c: Array | tuple[float, float], i: int, j: int) -> float:
    """Twice the signed area of a triangle, in the plane of two axes."""
    return (b[i] - a[i]) * (c[j] - a[j]) - (b[j] - a[j]) * (c[i] - a[i])
