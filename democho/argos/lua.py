"""The controller as one Lua file.

The file is put together from parts: a robot's raw readings, the senses, a policy, and the entry points that ARGoS
calls. A policy is a table of data, and code that defines `policy.start()` and `policy.decide()`.
"""

from itertools import product

import numpy as np

from democho.argos.rendering import render
from democho.argos.stock import adaptation
from democho.controller import CHOCOLATE, Controller, Module, StateMachine, percepts
from democho.controller.modules import FLOORS
from democho.controller.policy import Policy, TablePolicy
from democho.mission import Mission
from democho.mission.model import tick_at
from democho_sim import TICKS_PER_SECOND


def lua_controller(mission: Mission, controller: Controller, target: str) -> str:
    return render(
        "controller.lua",
        mission=mission,
        noise=mission.noise,
        target=target,
        stock=adaptation(mission),
        report_at=[tick / TICKS_PER_SECOND for tick in reported_ticks(mission)],
        **(_policy(controller) if isinstance(controller, Policy) else _machine(controller)),
    )


def reported_ticks(mission: Mission) -> list[int]:
    """The ticks before the last at which the mission has demonstrations."""
    ticks = {tick_at(shown.time) for shown in mission.demonstrations if shown.time is not None}
    return sorted(tick for tick in ticks if tick < mission.ticks)


def _machine(controller: Controller) -> dict[str, object]:
    assert isinstance(controller, StateMachine)
    return _parts("machine", controller=controller, module_set=controller.module_set, settings=_settings)


def _policy(policy: Policy) -> dict[str, object]:
    parts = _parts(f"learned-{policy.kind}", period=policy.period, percepts=percepts)
    if not isinstance(policy, TablePolicy):
        return parts | {"units": list(zip(*policy.weights, strict=True))}
    names = np.array(policy.state_names)[policy.choices].reshape(-1, len(percepts.CROWDS)).tolist()
    choices = list(zip(product(FLOORS, percepts.OBSTACLES, percepts.LIGHTS), names, strict=True))
    return parts | {"choices": choices, "repertoire": policy.repertoire, "module_set": CHOCOLATE}


def _parts(name: str, **values: object) -> dict[str, object]:
    """The templates of a policy's table and of its code, and the values that they need."""
    return {"policy_table": f"templates/{name}.lua.j2", "policy": f"lua/{name}.lua", **values}


def _settings(module: Module, values: tuple[float, ...]) -> str:
    return "".join(f", {p.name} = {value:.15g}" for p, value in zip(module.parameters, values, strict=True))
