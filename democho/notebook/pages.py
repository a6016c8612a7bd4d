"""Views that are sections of the report, with its player, in a frame."""

from typing import Any

from markupsafe import Markup

from democho.assessment import Assessment, Judge
from democho.assessment.tracked import TrackedAssessment
from democho.controller.describe import describe
from democho.figures.diagram import diagram
from democho.mission import Mission
from democho.mission.replay import shown_stride
from democho.notebook.rendering import cell_templates
from democho.runs.design import Design
from democho.runs.designer import first_replay
from democho.runs.report.page import figures, render_page
from democho.runs.report.scene import MOST_LAYERS, scene
from democho.runs.report.tracked import tracked_figures
from democho.simulation.api import Simulation, episode_seeds


def design(found: Design) -> str:
    judge = Judge(found.mission)
    runs = judge.fresh_runs(found.controller, min(judge.runs, MOST_LAYERS))
    replay = first_replay(judge, found.controller)
    return _framed(repr(found), figures(found.mission, found.result, runs.snapshots, replay, found.controller))


def assessment(found: Assessment) -> str:
    shown: dict[str, Any] = {"assessment": found, "result": None, "scene": None, "pseudo_reality": ()}
    if isinstance(found, TrackedAssessment):
        shown |= tracked_figures(found, Mission(), {})  # the mission is only for replays
    return _framed(f"<Assessment: {found.verdict or 'no sketch'}>", shown)


def simulation(found: Simulation) -> str:
    """The first episodes are run again, as only their ends were kept."""
    mission = found.mission.replace(demonstrations=found.mission.followed)  # a judge refuses bad examples alone
    controller, judge = found.controller, Judge(mission, device=found.device)
    seeds = episode_seeds(found.seed, 0, min(len(found), judge.runs, MOST_LAYERS))
    times = judge.sketch.times or [mission.seconds]
    runs = judge.simulator.run([controller] * len(seeds), seeds, times=times).snapshots
    replay = judge.simulator.replay(controller, seeds[0], every=shown_stride(mission.ticks))
    shown = {
        "mission": mission,
        "assessment": None,
        "result": None,
        "scene": scene(judge, times, list(runs.swapaxes(0, 1)), replay),
        "diagram": Markup(diagram(controller, dark=not mission.lights_on)),
        "description": describe(controller, mission),
        "runs_on": controller.runs_on,
    }
    return _framed(repr(found), shown)


def _framed(line: str, shown: dict[str, Any]) -> str:
    page = render_page(cell_templates().get_template("page.html"), shown)
    return cell_templates().get_template("frame.html").render(line=line, page=page)
