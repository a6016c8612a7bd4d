"""The controller as one Lua file.

The file is put together from parts: a robot's raw readings, the senses, a policy, and the entry points that ARGoS
calls. A policy is a table of data, and code that defines `policy.start()` and `policy.decide()`.
"""

from democho.argos.rendering import render
from democho.argos.stock import adaptation
from democho.controller import BEHAVIOURS, CONDITIONS, Controller, Module
from democho.controller.policy import Policy
from democho.mission import Mission


def lua_controller(mission: Mission, controller: Controller, target: str) -> str:
    return render(
        "controller.lua",
        mission=mission,
        noise=mission.noise,
        target=target,
        stock=adaptation(mission),
        report_at=[tick / 10 for tick in reported_ticks(mission)],
        **(controller.lua() if isinstance(controller, Policy) else _chocolate(controller)),
    )


def reported_ticks(mission: Mission) -> list[int]:
    """The ticks before the last at which the mission has demonstrations."""
    ticks = {max(1, round(shown.time * 10)) for shown in mission.demonstrations if shown.time is not None}
    return sorted(tick for tick in ticks if tick < mission.ticks)


def _chocolate(controller: Controller) -> dict[str, object]:
    return {
        "policy_table": "templates/machine.lua.j2",
        "policy": "lua/chocolate.lua",
        "controller": controller,
        "behaviours": BEHAVIOURS,
        "conditions": CONDITIONS,
        "modules": BEHAVIOURS + CONDITIONS,
        "settings": _settings,
    }


def _settings(module: Module, values: tuple[float, ...]) -> str:
    return "".join(f", {p.name} = {value:.15g}" for p, value in zip(module.parameters, values, strict=True))
