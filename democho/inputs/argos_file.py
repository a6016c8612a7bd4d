"""Missions from ARGoS's experiment files, with what Demo-Cho adds to them."""

import logging
import math
from pathlib import Path, PurePath
from typing import NamedTuple
from xml.etree.ElementTree import Element

from democho.core import limits
from democho.core.errors import InputError, did_you_mean, located
from democho.core.validation import build
from democho.inputs import argos_loop, argos_swarm
from democho.inputs.enclosure import enclose
from democho.inputs.images import floor_png
from democho.inputs.input_file import InputFile, follow
from democho.inputs.xml_elements import attribute, child, fault, number, numbers, parse_xml, place, record
from democho.mission import (
    Demonstration,
    FloorImage,
    Light,
    Mission,
    Wall,
)
from democho.mission.checks import check_mission
from democho_sim import TICKS_PER_SECOND

ARENA_TAGS = ("floor", "light", "box", "cylinder", "e-puck", "distribute")
COMPILED_FLOOR = "its floor is drawn by compiled loop functions, which may also add walls, and the file holds neither"


class ArgosDocument(NamedTuple):
    mission: Mission
    floor_missing: bool


def read_argos(file: InputFile, *, with_demonstrations: bool = True) -> Mission:
    mission, floor_missing = read_experiment(file, with_demonstrations=with_demonstrations)
    if floor_missing:
        raise InputError(
            f"{file.name}: {COMPILED_FLOOR}. {_unread_tags(_loop(_root(file)))}Describe the arena in a mission file "
            "or in the studio. To start from the rest of this file, convert it with `democho convert`."
        )
    return mission


def read_experiment(file: InputFile, *, with_demonstrations: bool = True) -> ArgosDocument:
    """All that the file holds, even if that leaves out the floor."""
    with located(file.name):
        root = _root(file)
        arena, loop = child(root, "arena"), _loop(root)
        is_compiled = arena.find("floor[@source='loop_functions']") is not None
        floor_missing = is_compiled and argos_loop.kind_of(loop) == "unknown"
        _check_supported(root, floor_missing)
        _check_tags(arena)
        outline, walls = enclose(_walls(arena))
        image = _floor_image(arena, file.folder)
        fields = {
            "name": PurePath(file.name).stem,
            "robots": argos_swarm.swarm_size(root),
            "seconds": _seconds(child(root, "framework/experiment")),
            "arena": outline,
            "walls": walls,
            "patches": [] if image else argos_loop.patches(loop),
            "floor_image": image,
            "lights": [_light(light) for light in arena.iterfind("light") if number(light, "intensity")],
            "noise": argos_swarm.noise(root),
            "demonstrations": argos_loop.demonstrations(loop) if with_demonstrations else (),
        }
        mission = build(Mission, fields | (argos_loop.starts(loop, outline) or argos_swarm.arena_starts(arena)))
        check_mission(mission)
        if not floor_missing:
            _warn_of_other_code(loop, file.name)
        return ArgosDocument(mission, floor_missing)


def argos_demonstrations(file: InputFile) -> tuple[Demonstration, ...]:
    with located(file.name):
        root = _root(file)
        if reasons := _sequences(root):
            raise InputError(f"{reasons[0]}. Put the marks in a table with a `time` column.")
        return argos_loop.demonstrations(child(root, "loop_functions"))


def _root(file: InputFile) -> Element:
    root = parse_xml(file.text())
    if root.tag != "argos-configuration":
        raise fault(root, "this is not an ARGoS experiment, which starts with <argos-configuration>.")
    return root


def _loop(root: Element) -> Element:
    return next(root.iterfind("loop_functions"), Element("loop_functions"))


def _unread_tags(loop: Element) -> str:
    if not argos_loop.has_demo_cho_tags(loop):
        return ""
    return (
        f"The tags inside <loop_functions> are Demo-Cho's, and {loop.get('label')!r} is not known to read them. "
        'If they do show the floor and the starts, set label="template". '
    )


def _warn_of_other_code(loop: Element, name: str) -> None:
    if loop.get("label") and argos_loop.kind_of(loop) != "generator" and not argos_loop.is_demo_chos(loop):
        logging.getLogger(__name__).warning(
            "%s names the compiled loop functions %r. The mission is what the file itself shows, without any walls, "
            "floor or starts that they add.",
            name,
            loop.get("label"),
        )


def _check_supported(root: Element, floor_missing: bool) -> None:
    reasons = argos_swarm.foreign_parts(root)
    if root.find("arena/box") is None or root.find("loop_functions/params[@build_arena='true']") is not None:
        compiled = root.find("loop_functions") is not None
        reasons.append("its walls are built by compiled loop functions" if compiled else "it has no walls of <box>es")
    reasons += _sequences(root)
    if reasons:
        reasons += [COMPILED_FLOOR] * floor_missing
        raise InputError(
            f"this experiment cannot be used: {'; '.join(reasons)}. democho designs Chocolate controllers for e-pucks "
            "in a walled arena. To do that here, describe the arena in a .toml mission file."
        )


def _sequences(root: Element) -> list[str]:
    """Demo-Fruit lists every robot again for each snapshot of a demonstration."""
    for demo in root.iterfind("loop_functions/demo"):
        ids = [robot.get("id") for robot in demo if robot.get("id")]
        if len(set(ids)) > 1 and len(ids) >= 2 * len(set(ids)):
            return ["its demonstrations hold several snapshots each, as Demo-Fruit's do, without their times"]
    return []


def _check_tags(arena: Element) -> None:
    """Nothing that could stand in the arena is passed over."""
    for element in arena:
        if element.tag not in ARENA_TAGS:
            raise fault(element, f"this cannot be part of a mission. {did_you_mean(element.tag, ARENA_TAGS)}")
    for element in arena.iterfind("distribute/entity/*"):
        if element.tag != "e-puck":
            raise fault(element, "only e-pucks can be placed at random. Give it a fixed position.")


def _seconds(experiment: Element) -> float:
    if (rate := number(experiment, "ticks_per_second")) != TICKS_PER_SECOND:
        raise fault(experiment, f"ticks_per_second is {rate:g}. Chocolate's modules are made for 10, so set it to 10.")
    if not 0 < (seconds := number(experiment, "length", 0)) <= limits.SECONDS:
        raise fault(experiment, f'set length to the duration in seconds, up to {limits.SECONDS}, as in length="120".')
    return seconds


def _walls(arena: Element) -> list[Wall]:
    solids = [element for element in arena if element.tag in ("box", "cylinder")]
    if len(solids) > limits.WALLS:
        raise InputError(f"there are {len(solids):,} boxes and cylinders, and the limit is {limits.WALLS:,}.")
    return [wall for solid in solids for wall in _solid(solid)]


def _solid(element: Element) -> list[Wall]:
    body = child(element, "body")
    x, y, z = numbers(body, "position", 3)
    yaw, pitch, roll = numbers(body, "orientation", 3) if "orientation" in body.attrib else (0, 0, 0)
    if element.get("id", "").startswith("mask") and element.get("movable") == "true":
        raise fault(element, "this shapes the start region of an export. Use the mission that it was exported from.")
    if element.get("movable", "false").lower() != "false":
        raise fault(element, 'objects that robots can push are not simulated. Set movable="false", or remove it.')
    if pitch % 360 or roll % 360 or z > 0.01:
        raise fault(element, "it is tilted or off the floor. Stand it upright at z = 0, or remove it.")
    if element.tag == "box":
        *size, height = numbers(element, "size", 3)
        return [record(Wall, element, centre=(x, y), size=size, angle=yaw, height=height + z)]
    # Six boxes through one centre make a twelve-sided post.
    width, height = 2 * number(element, "radius"), number(element, "height") + z
    size = [width, width * math.tan(math.pi / 12)]
    return [record(Wall, element, centre=(x, y), size=size, angle=30 * k, height=height) for k in range(6)]


def _light(element: Element) -> Light:
    *position, height = numbers(element, "position", 3)
    return record(Light, element, position=position, height=height or 0.001, intensity=number(element, "intensity"))


def _floor_image(arena: Element, folder: Path | None) -> FloorImage | None:
    floor = arena.find("floor")
    if floor is None or attribute(floor, "source") == "loop_functions":
        return None
    if attribute(floor, "source") != "image":
        raise fault(floor, 'source has to be "image" or "loop_functions".')
    path = attribute(floor, "path")
    with located(place(floor)):
        png = floor_png(InputFile.open(follow(path, folder)))
    return record(FloorImage, floor, png=png, size=numbers(arena, "size", 3)[:2])
