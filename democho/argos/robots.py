"""The folder `robots/`: what a lab needs to run a controller on physical e-pucks."""

import math

from democho.argos.experiment import Experiment
from democho.controller import Controller, StateMachine
from democho.mission import Mission
from democho_sim import TICKS_PER_SECOND


def robot_files(mission: Mission, controller: Controller) -> dict[str, str | bytes]:
    """By their paths within an export. AutoMoDe gets none for a controller that it cannot run."""
    from democho.argos.plan import arena_plan  # matplotlib is slow to import

    if not isinstance(controller, StateMachine):
        return {}
    experiment = Experiment(mission, controller)
    seconds = math.ceil(mission.ticks / TICKS_PER_SECOND)  # a physical robot reads an integer
    files: dict[str, str | bytes] = {"controller.fsm": f"{controller}\n", "arena-plan.pdf": arena_plan(mission)}
    guide = "guide.md" if controller.fsm_config else "guide-extended.md"
    files["README.md"] = experiment.render(guide, "epuck-plugin", whole_seconds=seconds)
    if controller.fsm_config:
        files["automode.xml"] = experiment.render(
            "automode.xml", "epuck-plugin", whole_seconds=seconds, positioning=False
        )
    return {f"robots/{name}": content for name, content in files.items()}
