"""The report as one page that needs no other file."""

import base64
import io
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup
from numpy.typing import NDArray

from democho.assessment import Assessment, Judge
from democho.assessment.tracked import TrackedAssessment
from democho.controller import Controller
from democho.controller.describe import describe
from democho.figures import palette
from democho.figures.diagram import diagram
from democho.methods.records import Front
from democho.mission import Mission
from democho.mission.noise import pseudo_reality
from democho.mission.replay import Replay
from democho.objective.wording import word_objective
from democho.runs.report.charts import line_chart, weight_charts
from democho.runs.report.scene import Runs, scene
from democho.runs.report.tracked import Replays, tracked_figures
from democho.runs.result import Result

STATIC = Path(__file__).with_name("static")
SCRIPTS = ("dom", "geometry", "arena", "replay", "player", "figures", "pairs")  # each after those that it imports


def render_report(
    mission: Mission, result: Result, positions: NDArray[Any], replay: Replay, controller: Controller | None = None
) -> str:
    """`positions` has the shape (runs, stages, robots, 2). It and `replay` come from seeds the search never saw.

    `controller` is needed for a learned policy, which the result does not hold.
    """
    shown = figures(mission, result, positions, replay, controller)
    return render_page("report.html", shown | {"linked": True, "front": result.front and _front_plot(result.front)})


def render_assessment(
    judge: Judge, assessment: Assessment, runs: Sequence[Runs], controller: Controller, replay: Replay
) -> str:
    """The report without a search, for a controller from anywhere. `runs` go by stage."""
    shown = _assessed(judge, assessment, runs, controller, replay)
    return render_page("assessment.html", shown | {"description": describe(controller, judge.mission)})


def render_tracked(
    judge: Judge, assessment: TrackedAssessment, runs: Sequence[Runs], controller: Controller | None, replays: Replays
) -> str:
    """The report for tracked robots. `controller` is theirs, if it was simulated."""
    shown = _assessed(judge, assessment, runs, controller, None) | tracked_figures(assessment, judge.mission, replays)
    shown["scene"]["pairs"] = shown["pairs"]
    return render_page(
        "tracked.html", shown | {"description": describe(controller, judge.mission) if controller else ()}
    )


def figures(
    mission: Mission, result: Result, positions: NDArray[Any], replay: Replay, controller: Controller | None = None
) -> dict[str, Any]:
    """All that the macros in sections.html need for a design."""
    controller = controller or result.machine
    return _assessed(Judge(mission), result.assessment, list(positions.swapaxes(0, 1)), controller, replay) | {
        "result": result,
        "description": result.description,
        "goals": word_objective(result.objective) if result.objective else [],
        "weights": weight_charts([block for block in result.weights if block.kind == "ranks"]),
        "linked": False,
        "margin": line_chart([iteration.margin for iteration in result.iterations]),
        "distance": line_chart([iteration.distance for iteration in result.iterations]),
    }


def _assessed(
    judge: Judge, assessment: Assessment, runs: Sequence[Runs], controller: Controller | None, replay: Replay | None
) -> dict[str, Any]:
    mission = judge.mission
    times = [match.time for match in assessment.stages] or [mission.seconds]
    return {
        "mission": mission,
        "assessment": assessment,
        "result": None,
        "scene": scene(judge, times, runs, replay),
        "diagram": controller and Markup(diagram(controller, dark=not mission.lights_on)),
        "fsm_config": controller and controller.fsm_config,
        "runs_on": controller and controller.runs_on,
        "pseudo_reality": [
            (name.replace("_", " "), own, other)
            for (name, own), (_, other) in zip(mission.noise, pseudo_reality(mission.noise), strict=True)
            if own != other
        ],
    }


def render_page(template: str | Template, shown: dict[str, Any]) -> str:
    return templates().get_template(template).render(shown, style=_style(), script=_script())


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("democho.runs.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "cm": lambda length: f"{length:.1f}\N{NO-BREAK SPACE}cm",
        "share": "{:.0%}".format,
        "number": lambda value: f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}",
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _front_plot(front: Front) -> str:
    """A PNG, in base64."""
    from democho.runs.front import plot

    stream = io.BytesIO()
    plot(front).savefig(stream, format="png", dpi=160)
    return base64.b64encode(stream.getvalue()).decode()


def _style() -> Markup:
    sheets = [(STATIC / name).read_text("utf-8") for name in ("base.css", "figures.css", "report.css")]
    return Markup("\n".join([palette.css(), *sheets]))


def _script() -> Markup:
    """The modules as one, since a page opened from disk cannot import."""
    source = "\n".join((STATIC / f"{name}.js").read_text("utf-8") for name in SCRIPTS)
    return Markup(re.sub(r"^import .*\n", "", source, flags=re.MULTILINE))
