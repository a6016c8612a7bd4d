"""The files that ARGoS reads."""

from democho.argos.lua import lua_controller
from democho.argos.rendering import render
from democho.argos.starts import plan_starts
from democho.argos.stock import adaptation
from democho.argos.world import floor_png, lay_out
from democho.controller import Controller
from democho.core.errors import InputError, did_you_mean
from democho.mission import Mission, Noise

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
        """By their paths within an export."""
        return {
            "argos/experiment.argos": self.configuration(),
            "argos/viewer.argos": self.configuration(viewer=True),
            "argos/controller.lua": lua_controller(self.mission, self.controller, self.target),
            "argos/floor.png": floor_png(self.mission, lay_out(self.mission, self.target)),
        }

    def configuration(self, *, seed: int = 1, viewer: bool = False) -> str:
        traits, robot = _parameters(self.mission.noise, seed), TARGETS[self.target]
        return self.render("experiment.argos", self.target, robot=robot, seed=seed, viewer=viewer, traits=traits)

    def render(self, template: str, target: str, **values: object) -> str:
        mission = self.mission
        return render(
            template,
            mission=mission,
            controller=self.controller,
            noise=mission.noise,
            world=lay_out(mission, target),
            starts=self._starts,
            target=target,
            stock=adaptation(mission),
            **values,
        )


def _parameters(noise: Noise, seed: int) -> dict[str, float]:
    """The traits that lua/traits.lua acts out. They are the experiment's, so that no real robot gets them."""
    traits = noise.traits | ({"pause_seconds": noise.pause_seconds} if noise.pause_rate else {})
    if traits.pop("shared_order", False):
        traits["order_seed"] = seed
    return traits
