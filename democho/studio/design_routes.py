"""What the pages ask for to start a design, follow it and show its result."""

from typing import Any

from starlette.responses import Response

from democho.core.errors import InputError
from democho.inputs import controller_file
from democho.inputs.mission_file import parse_mission, write_mission
from democho.mission import Mission
from democho.runs.cues import offer_cues
from democho.runs.folder import CONTROLLER
from democho.runs.report.page import figures, templates
from democho.runs.writing import MISSION, REPORT
from democho.studio.designs import Busy, DesignJob
from democho.studio.drawing_routes import thumbnail
from democho.studio.drawings import Drawing
from democho.studio.endpoints import AboutMission, Studio, download, route
from democho.studio.history import Origin
from democho.studio.previews import preview
from democho.studio.workspace import Missing

DOWNLOADS = (REPORT, MISSION, CONTROLLER)


class DesignRequest(AboutMission):
    drawing: str
    cues: bool | None = None  # the user's answer, once they have been asked


def design(studio: Studio, body: DesignRequest) -> dict[str, Any]:
    """Start, and give the `runs`; or give `advice`, if the sketch needs cues and the user has not answered."""
    plan = studio.designs.plan(_checked(body.mission))
    offer = offer_cues(plan)
    cued = offer.plan if offer else None
    outcomes = [(plan, Origin(drawing=body.drawing, warning=offer.message if offer else None))]
    if offer and body.cues is None and not studio.drawings.answers(body.drawing).floor_fixed:
        shown = cued or plan
        return {"advice": {"message": offer.message, "changes": shown.cues, "mission": thumbnail(shown.mission)}}
    if cued and body.cues:
        outcomes.insert(0, (cued, Origin(drawing=body.drawing, changes=cued.cues)))
    return {"runs": studio.designs.start(outcomes)}


def _checked(mission: Mission) -> Mission:
    if not mission.demonstrations:
        raise InputError("there is no sketch yet. Paint where the robots should end up.")
    return parse_mission(write_mission(mission), "The drawing", None)


def runs(studio: Studio) -> list[dict[str, Any]]:
    def card(id: str) -> dict[str, Any]:
        try:
            return status(studio, id) | {"mission": thumbnail(studio.history.open(id).mission)}
        except InputError as error:
            return {"id": id, "error": str(error)}

    return [card(id) for id in studio.history.ids()]


def runs_of_drawing(studio: Studio, id: str) -> list[dict[str, Any]]:
    return [status(studio, run) for run in studio.history.ids() if studio.history.origin(run).drawing == id]


def open_run(studio: Studio, id: str) -> dict[str, Any]:
    return {"mission": studio.history.open(id).mission, "origin": studio.history.origin(id)}


def status(studio: Studio, id: str) -> dict[str, Any]:
    job = studio.designs.jobs.get(id, DesignJob("done"))
    facts = {"id": id, "began": studio.history.began(id), "cues": bool(studio.history.origin(id).changes)}
    if job.active:
        return facts | {"state": job.state, "stopping": job.stop.is_set()} | _progress(job)
    if result := studio.history.result(id):
        found = {"verdict": result.verdict, "stages": result.assessment.stages, "stopped_early": result.stopped_early}
        return facts | found | {"state": "finished"}
    return facts | {"state": "unfinished", "failure": job.error}


def _progress(job: DesignJob) -> dict[str, Any]:
    if not (progress := job.progress):
        return {}
    return {
        "stage": progress.stage,
        "episodes": progress.episodes,
        "budget": progress.budget,
        "best": str(progress.best),
    }


def best_so_far(studio: Studio, id: str) -> dict[str, Any]:
    if not (progress := studio.designs.jobs.get(id, DesignJob()).progress):
        raise Missing("no controller has been found yet.")
    return preview(studio.history.open(id).mission, progress.best)


def result(studio: Studio, id: str) -> dict[str, Any]:
    run = studio.history.open(id)
    if not (found := run.result):
        raise Missing("this design has not finished.")
    shown = figures(run.judged_mission, found, *run.fresh_runs(), run.designed_controller(found))
    return {"html": RESULT.render(shown), "scene": shown["scene"]}


def stop(studio: Studio, id: str) -> None:
    """The other outcome, if it is waiting for this one, does not begin."""
    for other, job in list(studio.designs.jobs.items()):
        if other == id or (job.state == "waiting" and other in studio.history.origin(id).outcomes):
            job.stop.set()


def resume(studio: Studio, id: str) -> None:
    studio.designs.resume(id)


def discard(studio: Studio, id: str) -> None:
    if studio.designs.is_active(id):
        raise Busy("this design is in progress. Stop it first.")
    studio.history.discard(id)


def as_drawing(studio: Studio, id: str) -> Drawing:
    return studio.drawings.start(studio.history.open(id).mission)


def file(studio: Studio, id: str, name: str) -> Response:
    if name == "export.zip":
        return download(f"{id}-{name}", studio.history.export_archive(id))
    if name not in DOWNLOADS:
        raise Missing(f"{name} is not offered.")
    if name == CONTROLLER:
        name = controller_file(studio.history.open(id).folder)
    return download(f"{id}-{name}", studio.history.file(id, name).read_bytes())


RESULT = templates().from_string(
    '{% import "sections.html" as s with context %}{% import "design.html" as d with context %}'
    "{{ d.other_missions() }}{{ d.circumstances() }}{{ s.verdict() }}{{ s.controller() }}{{ s.outcomes() }}"
    "{{ d.objective() }}{{ s.landmarks() }}{{ s.variations() }}"
)
ROUTES = [
    route("GET", "runs", runs),
    route("POST", "runs", design),
    route("GET", "drawings/{id}/runs", runs_of_drawing),
    route("GET", "runs/{id}", open_run),
    route("DELETE", "runs/{id}", discard),
    route("GET", "runs/{id}/status", status),
    route("GET", "runs/{id}/best", best_so_far),
    route("GET", "runs/{id}/result", result),
    route("GET", "runs/{id}/drawing", as_drawing),
    route("GET", "runs/{id}/files/{name}", file),
    route("POST", "runs/{id}/stop", stop),
    route("POST", "runs/{id}/resume", resume),
]
