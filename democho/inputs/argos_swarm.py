"""The robots of an ARGoS file: what they are, how many, where they start and how noisy they are."""

import re
from typing import Any
from xml.etree.ElementTree import Element

from democho.controller.fsm_config import foreign_flags
from democho.core import limits
from democho.core.errors import InputError
from democho.inputs.xml_elements import attribute, child, fault, number, numbers, point, record
from democho.mission import Noise, Rectangle
from democho.mission.noise import TRAITS

OTHER_ROBOTS = re.compile(r".*bot|e-?puck2|pi-?puck|khepera.*|crazyflie|drone|spiri|thymio|rvr|prototype")
OTHER_METHODS = re.compile(r"tutti-?frutti|gianduja|maple|cedrata|coconut|habanero|mandarina|arlequin|\bmate\b", re.I)


def foreign_parts(root: Element) -> list[str]:
    """Each way in which the robots or their modules are not Chocolate's."""
    robots = {e.tag for e in child(root, "arena").iter() if OTHER_ROBOTS.fullmatch(e.tag)}
    reasons = [f"its robot is the {robot}, and Chocolate's is the e-puck" for robot in sorted(robots)]
    for controller in _controllers(root):
        config = " ".join(params.get("fsm-config", "") for params in controller.iter("params"))
        flags = foreign_flags(config)
        method = OTHER_METHODS.search(f"{controller.get('id')} {controller.get('library')}")
        if controller.tag not in ("automode_controller", "lua_controller"):
            reasons.append(f"its controller is <{controller.tag}>, not Chocolate's <automode_controller>")
        elif not robots and controller.find("actuators/differential_steering") is not None:
            reasons.append("its robot is ARGoS's stock e-puck, and Chocolate's has the argos3-epuck plugin's sensors")
        elif method or flags:
            signs = [f"it names {method[0]}"] if method else []
            signs += [f"it uses --{flag}" for flag in flags[:3]]
            reasons.append(f"its controller's modules are not Chocolate's ({', '.join(signs)})")
    return reasons


def _controllers(root: Element) -> list[Element]:
    """Those that robots use, or all if the loop functions make the robots."""
    used = {controller.get("config") for controller in root.iterfind("arena//controller")}
    declared = root.findall("controllers/*")
    return [controller for controller in declared if controller.get("id") in used] or declared


def noise(root: Element) -> Noise:
    profiles = {_noise(controller) for controller in _controllers(root)}
    if len(profiles) > 1:
        raise InputError("its controllers differ in noise, and all robots of a mission are alike. Keep one controller.")
    return profiles.pop() if profiles else Noise()


def _noise(controller: Element) -> Noise:
    for sensor in controller.iterfind("sensors/epuck_range_and_bearing"):
        for name in ("noise_std_dev", "real_range_noise", "max_packets"):
            if not re.fullmatch(r"0*\.?0*|false|-1", sensor.get(name, "")):
                raise fault(sensor, f"{name} is set, which Chocolate's robot model does not have. Remove it.")
    settings = {
        "wheels": number(controller.find("actuators/epuck_wheels"), "noise_std_dev", 0),
        "proximity": number(controller.find("sensors/epuck_proximity"), "noise_level", 0),
        "light": number(controller.find("sensors/epuck_light"), "noise_level", 0),
        "ground": number(controller.find("sensors/epuck_ground"), "noise_level", 0),
        "message_loss": number(controller.find("sensors/epuck_range_and_bearing"), "loss_probability", 0),
        "message_range": number(controller.find("actuators/epuck_range_and_bearing"), "range", 0.8),
    }
    return record(Noise, controller, **settings, **_traits(controller.find("params")))


def _traits(params: Element | None) -> dict[str, Any]:
    """Those that an exported experiment gives its Lua."""
    given = {} if params is None else params.attrib
    traits = {name: number(params, f"simulated_{name}") for name in TRAITS if f"simulated_{name}" in given}
    return traits | {"shared_order": "simulated_order_seed" in given}


def swarm_size(root: Element) -> float:
    placed = len(root.findall("arena/e-puck"))
    distributed = sum(number(entity, "quantity") for entity in root.iterfind("arena/distribute/entity[e-puck]"))
    size = placed + distributed or number(root.find("loop_functions/params"), "number_robots", 0)
    size = size or len(root.findall("loop_functions/epuck"))
    if not size:
        raise InputError('there are no e-pucks in the file. Add them, or <params number_robots="20"/>.')
    if size > limits.ROBOTS:
        raise InputError(f"there are {size:,.0f} robots, and the limit is {limits.ROBOTS:,}.")
    return size


def arena_starts(arena: Element) -> dict[str, Any]:
    """The starts that ARGoS itself gives, where no loop function moves the robots."""
    fixed: list[tuple[float, ...]] = [
        (*point(body, "position"), numbers(body, "orientation", 3)[0]) for body in arena.iterfind("e-puck/body")
    ]
    regions = []
    for distribute in arena.iterfind("distribute"):
        position = child(distribute, "position")
        match attribute(position, "method"):
            case "uniform":
                regions.append(_box(position))
            case "constant":
                fixed.append((*point(position, "values"), *_heading(distribute)))
            case "grid":
                quantity = int(number(child(distribute, "entity"), "quantity"))
                fixed += [(*start, *_heading(distribute)) for start in _grid(position, quantity)]
            case method:
                raise fault(position, f'robots cannot start by the method {method!r}. Use method="uniform".')
    return {"fixed_starts": fixed, "start_regions": list(dict.fromkeys(regions))}


def _heading(distribute: Element) -> tuple[float, ...]:
    constant = distribute.find("orientation[@method='constant']")
    return () if constant is None else numbers(constant, "values", 3)[:1]


def _box(position: Element) -> Rectangle:
    spans = list(zip(point(position, "min"), point(position, "max"), strict=True))
    centre, size = [round((a + b) / 2, 9) for a, b in spans], [round(b - a, 9) or 0.001 for a, b in spans]
    return record(Rectangle, position, centre=centre, size=size)


def _grid(position: Element, quantity: int) -> list[tuple[float, float]]:
    (x, y), (dx, dy) = point(position, "center"), point(position, "distances")
    columns, rows, _ = (max(int(count), 1) for count in numbers(position, "layout", 3))
    return [
        (x + ((columns - 1) / 2 - k % columns) * dx, y + ((rows - 1) / 2 - k // columns % rows) * dy)
        for k in range(min(quantity, limits.ROBOTS))
    ]
