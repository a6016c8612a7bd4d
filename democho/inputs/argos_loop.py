"""What an ARGoS file tells of its loop functions, the compiled code that may draw the floor and place the robots.

Two of them take all that from the file: Demo-Cho's from its own tags, and MissionGeneratorMG1's from one attribute.
"""

import re
from typing import Any, Literal
from xml.etree.ElementTree import Element

import shapely

from democho.core import limits
from democho.core.errors import did_you_mean
from democho.inputs.xml_elements import LINE, attribute, fault, number, point, record
from democho.mission import Arena, Circle, CirclePatch, Demonstration, Polygon, Rectangle, RectanglePatch

DEMO_CHO_TAGS = ("circle", "rectangle", "spawnCircle", "spawnRectangle", "epuck", "demo")
Kind = Literal["demo-cho", "generator", "unknown"]
Patches = list[CirclePatch | RectanglePatch]


def kind_of(loop: Element) -> Kind:
    """Demo-Cho reads the tags of a file with demonstrations itself, whichever loop functions that file names."""
    if loop.find("demo") is not None or (is_demo_chos(loop) and has_demo_cho_tags(loop)):
        return "demo-cho"
    is_described = loop.find("params[@mission_description]") is not None
    return "generator" if is_described and loop.get("label", "").startswith("generic_") else "unknown"


def is_demo_chos(loop: Element) -> bool:
    return loop.get("label", "").strip() == "template"


def has_demo_cho_tags(loop: Element) -> bool:
    return any(element.tag in DEMO_CHO_TAGS for element in loop)


def patches(loop: Element) -> Patches:
    """Each covers those before it."""
    match kind_of(loop):
        case "demo-cho":
            return _tagged_patches(loop)
        case "generator":
            return _described_patches(_description(loop))
    return []


def starts(loop: Element, arena: Arena) -> dict[str, Any]:
    """The fields of a mission for the starts that the loop functions impose, if any."""
    if kind_of(loop) == "generator":
        return {"start_regions": _described_starts(_description(loop), arena)}
    if kind_of(loop) == "demo-cho":
        regions = [record(Circle, element, **_shape(element)) for element in loop.iterfind("spawnCircle")]
        boxes = [record(Rectangle, element, **_shape(element)) for element in loop.iterfind("spawnRectangle")]
        fixed = [point(element, "position") for element in loop.iterfind("epuck")]
        if regions or boxes or fixed:
            return {"start_regions": [*regions, *boxes], "fixed_starts": fixed}
    params = loop.find("params[@dist_radius]")
    if params is None:
        return {}
    return {"start_regions": [record(Circle, params, centre=(0, 0), radius=number(params, "dist_radius"))]}


def demonstrations(loop: Element) -> tuple[Demonstration, ...]:
    for element in loop.iterfind("demo/*"):
        if element.tag != "epuck":
            raise fault(element, 'a <demo> holds only <epuck position="x,y"/> elements.')
    demos = loop.iterfind("demo")
    return tuple(record(Demonstration, demo, points=[point(robot, "position") for robot in demo]) for demo in demos)


def _shape(element: Element) -> dict[str, Any]:
    if element.tag.lower().endswith("circle"):
        return {"centre": point(element, "position"), "radius": number(element, "radius")}
    # Demo-Cho gives half sizes, and turns clockwise.
    size = 2 * number(element, "width"), 2 * number(element, "height")
    return {"centre": point(element, "center"), "size": size, "angle": 0 - number(element, "angle", 0)}


def _tagged_patches(loop: Element) -> Patches:
    found: Patches = []
    for element in loop:
        if element.tag not in (*DEMO_CHO_TAGS, "params"):
            raise fault(element, f"Demo-Cho has no such element. {did_you_mean(element.tag, DEMO_CHO_TAGS)}")
        if element.tag in ("circle", "rectangle"):
            kind: Any = CirclePatch if element.tag == "circle" else RectanglePatch
            found.append(record(kind, element, **_shape(element), colour=attribute(element, "color").lower()))
    return sorted(found, key=lambda patch: patch.colour == "black")  # black covers white


def _description(loop: Element) -> Element:
    """The options of `mission_description`, such as --np 2, as the attributes of an element."""
    params = next(loop.iterfind("params[@mission_description]"))
    options = re.findall(r"(--\w+)((?:\s+(?!--)\S+)*)", attribute(params, "mission_description").replace("'", ""))
    return Element(params.tag, {**dict(reversed(options)), LINE: params.attrib[LINE]})


def _described_patches(options: Element) -> Patches:
    found: Patches = []
    for k in range(min(int(number(options, "--np")), limits.PATCHES + 1)):
        shape, size = attribute(options, f"--p{k}"), number(options, f"--ps{k}")
        centre, colour = [number(options, f"--pc{axis}{k}") for axis in "xy"], attribute(options, f"--pc{k}")
        if shape == "Circle":
            found.append(record(CirclePatch, options, centre=centre, radius=size, colour=colour))
        elif shape == "Square":
            found.append(record(RectanglePatch, options, centre=centre, size=(size, size), colour=colour))
        else:
            raise fault(options, f"--p{k} in mission_description has to be Circle or Square.")
    return found[::-1]  # there, the first covers the others


def _described_starts(options: Element, arena: Arena) -> list[Polygon]:
    match attribute(options, "--ip").split():
        case ["uniform"]:
            return []
        case ["oneside", "0" | "1" as side]:
            far = limits.METRES if side == "0" else -limits.METRES
            # Side 0 is the left of a triangular arena, and the upper half of the others.
            half = (-far, -far, 0, far) if attribute(options, "--a") == "trigon" else (-far, 0, far, far)
            region = arena.geometry.intersection(shapely.box(*half))
        case ["notpatches"]:
            region = arena.geometry - shapely.union_all([patch.geometry for patch in _described_patches(options)])
        case _:
            raise fault(options, "--ip in mission_description has to be 'uniform', 'oneside' 0 or 1, or 'notpatches'.")
    parts = shapely.get_parts(shapely.set_precision(region.simplify(0.002), 1e-4))
    rings = ([ring.coords[:-1] for ring in shapely.get_rings(part)] for part in parts if part.area)
    return [record(Polygon, options, corners=corners, holes=holes) for corners, *holes in rings]
