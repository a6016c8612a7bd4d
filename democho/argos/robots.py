"""The folder `robots/`: what a lab needs to run a controller on physical e-pucks."""

import math
from collections.abc import Iterable
from importlib import resources
from pathlib import Path

from democho.argos.experiment import Experiment
from democho.argos.lua import lua_controller
from democho.argos.printing.floor import full_size_floor
from democho.argos.printing.plan import arena_plan
from democho.argos.printing.tiling import largest_page
from democho.controller import StateMachine
from democho_sim import TICKS_PER_SECOND

TARGET = "epuck-plugin"  # a physical robot has that plugin's sensors
HOST_SOURCES = ("Makefile", "epuck.cpp", "epuck.h", "main.cpp", "script.cpp", "script.h")


def robot_files(experiment: Experiment, papers: Iterable[str] = ()) -> dict[str, str | bytes]:
    """By their paths within an export. There is a floor at full size for each of `papers`."""
    mission, controller = experiment.mission, experiment.controller
    host = resources.files("democho_argos") / "host"
    for_automode = isinstance(controller, StateMachine) and controller.fsm_config
    files: dict[str, str | bytes] = {
        **{f"floor-{paper}.pdf": full_size_floor(mission, paper) for paper in papers},
        "README.md": experiment.render("guide.md", TARGET, for_automode=for_automode),
        "arena-plan.pdf": arena_plan(mission),
        "controller.lua": lua_controller(mission, controller, TARGET),
        "host.xml": experiment.render("host.xml", TARGET),
        **{f"host/{name}": (host / name).read_text("utf-8") for name in HOST_SOURCES},
    }
    if isinstance(controller, StateMachine):
        files["controller.fsm"] = f"{controller}\n"
    if for_automode:
        seconds = math.ceil(mission.ticks / TICKS_PER_SECOND)  # AutoMoDe's program reads an integer
        files["automode.xml"] = experiment.render("automode.xml", TARGET, whole_seconds=seconds, positioning=False)
    return {f"robots/{name}": content for name, content in files.items()}


def papers_in(export: Path) -> set[str]:
    """Those for which an export already has a floor."""
    named = (path.stem.removeprefix("floor-") for path in export.glob("robots/floor-*.pdf"))
    return set(filter(largest_page, named))
