"""What the pages ask for to start a design, follow it and show its result."""

from typing import Any

from starlette.responses import Response

from democho.argos.printing.floor import full_size_floor
from democho.controller import StateMachine
from democho.core.errors import InputError
from democho.inputs import controller_file
from democho.objective.file import FILE_NAME as OBJECTIVE
from democho.runs.cues import cues_needed
from democho.runs.folder import CONTROLLER
from democho.runs.report.page import figures, templates
from democho.runs.writing import MISSION, REPORT
from democho.studio.designs import Busy, DesignJob
from democho.studio.drawing_routes import thumbnail
from democho.studio.drawings import DrawingFile
from democho.studio.endpoints import Studio, download, route
from democho.studio.history import Origin
from democho.studio.planning import AnsweredDrawing, worded
from democho.studio.playback import one_run, playback
from democho.studio.workspace import Missing

FLOORS = {f"floor-{paper}.pdf": paper for paper in ("plotter", "a4", "letter")}
DOWNLOADS = (REPORT, MISSION, CONTROLLER, OBJECTIVE)


class DesignRequest(AnsweredDrawing):
    drawing: str
    cues: bool | None = None  # the user's answer, once they have been asked


def objective(studio: Studio, body: AnsweredDrawing) -> dict[str, Any]:
    return studio.planner.objective(body)


def preview(studio: Studio, body: AnsweredDrawing) -> dict[str, Any]:
    found = studio.planner.preview(body)
    facts = {"controller": str(found.controller), "cued": found.cued, "last": found.last}
    return facts | {"mission": found.simulator.mission, "replay": one_run(found.simulator, found.controller)}


def cues(studio: Studio, body: AnsweredDrawing) -> dict[str, Any]:
    """It takes some seconds, the first time."""
    if not (offer := studio.planner.offer(body)):
        raise InputError("the robots can sense all of this drawing, so it needs no cues.")
    changes = offer.plan.cues if offer.plan else ()
    return {"message": offer.message, "changes": changes, "mission": offer.plan and thumbnail(offer.plan.mission)}


def design(studio: Studio, body: DesignRequest) -> dict[str, Any]:
    """Start, and give the `runs`; or say what robots `lack`, if they need cues and the user has not answered."""
    plan = studio.planner.plan(body)
    if (lack := cues_needed(plan)) and body.cues is None:
        return {"lack": lack}
    outcomes = [(plan, Origin(drawing=body.drawing, warning=lack))]
    if body.cues and (offer := studio.planner.offer(body)) and offer.plan:
        outcomes.insert(0, (offer.plan, Origin(drawing=body.drawing, changes=offer.plan.cues)))
    return {"runs": studio.designs.start(outcomes)}


def search_longer(studio: Studio, id: str) -> str:
    """A design with cues is still set beside the same one without."""
    origin, plan = studio.history.origin(id), studio.planner.longer(studio.history.open(id))
    plan = plan.model_copy(update={"cues": plan.cues or origin.changes})
    origin = origin.model_copy(update={"outcomes": origin.outcomes[1:] if origin.changes else ()})
    return studio.designs.start([(plan, origin)])[0]


def runs(studio: Studio) -> list[dict[str, Any]]:
    def card(id: str) -> dict[str, Any]:
        try:
            return status(studio, id) | {"mission": thumbnail(studio.history.open(id).mission)}
        except InputError as error:
            return {"id": id, "error": str(error)}

    return [card(id) for id in studio.history.ids()]


def runs_of_drawing(studio: Studio, id: str) -> list[dict[str, Any]]:
    return [status(studio, run) for run in studio.history.of_drawing(id)]


def open_run(studio: Studio, id: str) -> dict[str, Any]:
    return {"mission": studio.history.open(id).mission, "origin": studio.history.origin(id)}


def status(studio: Studio, id: str) -> dict[str, Any]:
    job = studio.designs.jobs.get(id, DesignJob("done"))
    result = studio.history.result(id)
    cued = bool(studio.history.origin(id).changes or (result and result.cues))
    facts = {"id": id, "began": studio.history.began(id), "cues": cued}
    if job.active:
        return facts | {"state": job.state, "stopping": job.stop.is_set(), "kept": bool(result)} | _progress(job)
    if not result:
        return facts | {"state": "unfinished", "failure": job.error}
    distance = max((match.distance_cm for match in result.assessment.stages), default=None)
    found = {"verdict": result.verdict, "distance_cm": distance, "stopped_early": result.stopped_early}
    return facts | found | {"state": "finished", "failure": job.error}


def _progress(job: DesignJob) -> dict[str, Any]:
    if not (progress := job.progress):
        return {}
    return {
        "stage": progress.stage,
        "episodes": progress.episodes,
        "budget": progress.budget,
        "best": str(progress.best),
        "goals": worded(progress.objective) if progress.objective else [],
    }


def best_so_far(studio: Studio, id: str) -> dict[str, Any]:
    if not (progress := studio.designs.jobs.get(id, DesignJob()).progress):
        raise Missing("no controller has been found yet.")
    return playback(studio.history.open(id).mission, progress.best)


def result(studio: Studio, id: str) -> dict[str, Any]:
    run = studio.history.open(id)
    if not (found := run.result):
        raise Missing("this design has not finished.")
    controller = run.designed_controller(found)
    shown = figures(run.judged_mission, found, *run.fresh_runs(), controller)
    return {
        "html": RESULT.render(shown),
        "scene": shown["scene"],
        "runs_on": controller.runs_on,
        "has_objective": bool(found.objective),
        "can_go_on": isinstance(controller, StateMachine) and bool(found.objective or run.mission.followed),
    }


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


def restore(studio: Studio, id: str) -> None:
    studio.history.restore(id)


def as_drawing(studio: Studio, id: str) -> DrawingFile:
    return studio.drawings.start(studio.history.open(id).mission)


def file(studio: Studio, id: str, name: str) -> Response:
    if name == "export.zip":
        return download(f"{id}-{name}", studio.history.export_archive(id))
    if name in FLOORS:
        return download(f"{id}-{name}", full_size_floor(studio.history.open(id).mission, FLOORS[name]))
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
    route("POST", "objective", objective),
    route("POST", "preview", preview),
    route("POST", "cues", cues),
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
    route("POST", "runs/{id}/longer", search_longer),
    route("POST", "runs/{id}/restore", restore),
]
