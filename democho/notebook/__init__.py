"""How democho's objects show themselves in Jupyter, and their tables as data frames.

IPython is told the views by the names of the classes. So no class knows how it is drawn, and nothing is imported
until it is shown.
"""

from functools import partial
from pkgutil import resolve_name
from typing import Any

VIEWS = {
    "mission.model:Mission": "stills:mission",
    "mission.noise:Noise": "stills:profile",
    "controller.machine:StateMachine": "stills:controller",
    "controller.policy:Policy": "stills:controller",
    "objective.terms:LearnedObjective": "stills:objective",
    "methods.records:Front": "stills:front",
    "runs.repeating:Repetition": "stills:text",
    "assessment.calibration.result:Calibration": "stills:text",
    "runs.verifying:Agreement": "stills:agreement",
    "lessons.lesson:Lesson": "stills:lesson",
    "studies.results:Results": "stills:study",
    "assessment.records:Assessment": "pages:assessment",
    "runs.design:Design": "pages:design",
    "simulation.api:Simulation": "pages:simulation",
}


def register(shell: Any) -> None:
    """`shell` is IPython's, or None where a program has only imported IPython."""
    for shown, view in VIEWS.items() if shell else ():
        module, name = f"democho.{shown}".split(":")
        shell.display_formatter.formatters["text/html"].for_type_by_name(module, name, partial(_html, view))


def _html(view: str, value: object) -> str:
    return resolve_name(f"{__name__}.{view}")(value)
