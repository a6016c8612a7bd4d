"""The parts of an arena as someone with a tape measure needs them: named, in words and in millimetres."""

import math
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import shapely

from democho.mission import Circle, Mission, Rectangle, Shape
from democho.mission.shapes import Point
from democho.mission.view import light_spots
from democho_sim.robot import BLACK_BELOW, LIGHT_THRESHOLD, WHITE_ABOVE

ROW_CHARACTERS = 120  # as many as fit across the plan's page
UNBROKEN = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class PlanEntry:
    label: str
    text: str
    marks: tuple[tuple[str, Point], ...] = ()  # what to write on the drawing, and where

    def rows(self) -> list[tuple[str, str]]:
        return [("" if i else self.label, line) for i, line in enumerate(textwrap.wrap(self.text, ROW_CHARACTERS))]


def list_parts(mission: Mission, clearance: float) -> list[PlanEntry]:
    """A label stands `clearance` metres from a point that it must not hide."""
    placed = [*_floor(mission, clearance), *_walls(mission, clearance), *_lights(mission, clearance)]
    return [*placed, *_starts(mission, clearance), *_boundary(mission, clearance), *_materials(mission)]


def _floor(mission: Mission, clearance: float) -> Iterator[PlanEntry]:
    yield PlanEntry("Floor", "Mid grey." + " A later patch covers an earlier one." * (len(mission.patches) > 1))
    if image := mission.floor_image:
        yield PlanEntry("Image", f"The mission's floor picture: {_size(image.size)}, centre {_point(image.centre)}.")
    for i, patch in enumerate(mission.patches, 1):
        mark = f"P{i}{_extent(patch) if patch.geometry.area > (5 * clearance) ** 2 else ''}"
        place = _inside(patch.geometry, mission, clearance)
        yield PlanEntry(f"P{i}", f"{patch.colour.capitalize()} {_shape(patch)}.", ((mark, place),))


def _walls(mission: Mission, clearance: float) -> Iterator[PlanEntry]:
    for i, wall in enumerate(mission.walls, 1):
        text = f"Wall: {_size(wall.size)}, {_mm(wall.height)} high, centre {_point(wall.centre)}{_turn(wall.angle)}."
        yield _part(f"W{i}", f"{text} Corners {_corners(wall.geometry)}.", _inside(wall.geometry, mission, clearance))


def _lights(mission: Mission, clearance: float) -> Iterator[PlanEntry]:
    for i, (light, (x, y)) in enumerate(zip(mission.lights_on, light_spots(mission), strict=True), 1):
        # Where the strongest reading, exp(-2 D / I), falls to the threshold below which a robot ignores it.
        reach = -light.intensity * math.log(LIGHT_THRESHOLD) / 2
        nearer = " (drawn nearer than it is)" * (math.dist(light.position, (x, y)) > 1e-6)
        text = f"Light at {_point(light.position)}{nearer}, {_mm(light.height)} high."
        yield _part(f"L{i}", f"{text} Robots should sense it up to {reach:.1f} m away.", (x + 1.8 * clearance, y))


def _starts(mission: Mission, clearance: float) -> Iterator[PlanEntry]:
    if mission.fixed_starts:
        places = ", ".join(map(_pose, mission.fixed_starts))
        yield PlanEntry("Start", f"On the small discs, facing at random unless stated: {places}.")
        return
    where = "inside the dashed lines" if mission.start_regions else "anywhere in the arena"
    yield PlanEntry("Start", f"At random {where}, facing at random.")
    for i, region in enumerate(mission.start_regions, 1):
        text = f"Start {_shape(region)}."
        alone = len(mission.start_regions) == 1
        yield PlanEntry("", text) if alone else _part(f"S{i}", text, _inside(region.geometry, mission, clearance))


def _boundary(mission: Mission, clearance: float) -> Iterator[PlanEntry]:
    corners = np.array(mission.arena.corners)
    names = [f"C{i}" for i in range(1, len(corners) + 1)]
    places = ", ".join(f"{name}{UNBROKEN}{_point(corner)}" for name, corner in zip(names, corners, strict=True))
    text = f"Outer wall, {_mm(mission.arena.wall_height)} high. Corners of its inner face: {places}."
    around = mission.arena.geometry.buffer(1.2 * clearance, join_style="bevel").exterior
    outside = shapely.get_coordinates(shapely.shortest_line(shapely.points(corners), around))[1::2]
    yield PlanEntry("Arena", text, tuple(zip(names, map(tuple, outside), strict=True)))
    lengths = [_mm(side) for side in np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1)]
    yield PlanEntry(
        "Sides", f"All {lengths[0]} long." if len(set(lengths)) == 1 else f"From C1 on: {', '.join(lengths)}."
    )


def _materials(mission: Mission) -> Iterator[PlanEntry]:
    """What the e-puck's infrared sensors need."""
    yield PlanEntry("Walls", "Pale and matt. The robots' sensors read infrared, and hardly see a black wall.")
    levels = f"black must read under {BLACK_BELOW:g}, white over {WHITE_ABOVE:g}, and grey well between"
    yield PlanEntry("Shades", f"Matt. On a calibrated robot's scale of 0 to 1, {levels}.")
    if mission.lights_on:
        yield PlanEntry("Lamps", "Incandescent or halogen, not LED. Calibrate the robots with these lamps off.")


def _part(label: str, text: str, place: Point) -> PlanEntry:
    return PlanEntry(label, text, ((label, place),))


def _inside(geometry: shapely.Geometry, mission: Mission, clearance: float) -> Point:
    """A place for a label, off the cross at the origin."""
    seen = geometry.intersection(mission.arena.geometry)
    x, y = (geometry if seen.is_empty else seen).representative_point().coords[0]
    return (x, y) if math.hypot(x, y) > 1.2 * clearance else (x, -1.2 * clearance)


def _shape(shape: Shape) -> str:
    if isinstance(shape, Circle):
        return f"disc: centre {_point(shape.centre)}, radius {_mm(shape.radius)}"
    if isinstance(shape, Rectangle):
        text = f"rectangle: {_size(shape.size)}, centre {_point(shape.centre)}{_turn(shape.angle)}."
        return f"{text} Corners {_corners(shape.geometry)}"
    return f"polygon: corners {_points(shape.corners)}" + "".join(f"; a hole {_points(hole)}" for hole in shape.holes)


def _extent(shape: Shape) -> str:
    if isinstance(shape, Circle):
        return f"  Ø {_mm(2 * shape.radius)}"
    return f"  {_size(shape.size)}" if isinstance(shape, Rectangle) else ""


def _corners(box: shapely.Geometry) -> str:
    return _points(box.exterior.coords[:-1])


def _points(points: Iterable[Iterable[float]]) -> str:
    return ", ".join(map(_point, points))


def _pose(start: tuple[float, ...]) -> str:
    return UNBROKEN.join([_point(start[:2]), *(f"at{UNBROKEN}{heading:g}°" for heading in start[2:])])


def _point(point: Iterable[float]) -> str:
    return f"({f',{UNBROKEN}'.join(map(_mm, point))})"


def _size(size: Point) -> str:
    return " × ".join(map(_mm, size))


def _turn(angle: float) -> str:
    return f", turned {angle:g}°" if angle else ""


def _mm(metres: float) -> str:
    return str(round(1000 * metres))
