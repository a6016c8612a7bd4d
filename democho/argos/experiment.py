"""The files that ARGoS and AutoMoDe read."""

import math

from democho.argos.lua import lua_controller
from democho.argos.rendering import render
from democho.argos.starts import plan_starts
from democho.argos.stock import adaptation
from democho.argos.world import floor_png, lay_out
from democho.controller import Controller, StateMachine
from democho.core.errors import InputError, did_you_mean
from democho.mission import Mission
from democho_sim import TICKS_PER_SECOND

TARGETS = {
    "epuck-plugin": "the argos3-epuck plugin's e-puck",
    "stock": "the stock e-puck",
}


class Experiment:
    """A controller in a mission, for one kind of simulated e-puck."""

    def __init__(self, mission: Mission, controller: Controller, target: str = "epuck-plugin") -> None:
        if target not in TARGETS:
            raise InputError(f"There is no export target {target!r}. {did_you_mean(target, TARGETS)}")
        self.mission, self.controller, self.target = mission, controller, target
        self._starts = plan_starts(mission)

    def files(self) -> dict[str, str | bytes]:
        """By their paths within an export. AutoMoDe gets none for a controller that it cannot run."""
        argos: dict[str, str | bytes] = {
            "argos/experiment.argos": self.configuration(),
            "argos/viewer.argos": self.configuration(viewer=True),
            "argos/controller.lua": lua_controller(self.mission, self.controller, self.target),
            "argos/floor.png": floor_png(self.mission, lay_out(self.mission, self.target)),
        }
        if not isinstance(self.controller, StateMachine):
            return argos
        argos["robots/controller.fsm"] = f"{self.controller}\n"
        if not self.controller.fsm_config:
            return argos | {"robots/README.md": self._render("guide-extended.md", "epuck-plugin")}
        return argos | {
            "robots/automode.xml": self._render("automode.xml", "epuck-plugin", positioning=False),
            "robots/README.md": self._render("guide.md", "epuck-plugin"),
        }

    def configuration(self, *, seed: int = 1, viewer: bool = False) -> str:
        return self._render("experiment.argos", self.target, robot=TARGETS[self.target], seed=seed, viewer=viewer)

    def _render(self, template: str, target: str, **values: object) -> str:
        mission = self.mission
        return render(
            template,
            mission=mission,
            controller=self.controller,
            noise=mission.noise,
            whole_seconds=math.ceil(mission.ticks / TICKS_PER_SECOND),  # a physical robot reads an integer
            world=lay_out(mission, target),
            starts=self._starts,
            target=target,
            stock=adaptation(mission),
            **values,
        )
