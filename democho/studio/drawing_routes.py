"""What the gallery and the editor ask for."""

from typing import Any

from pydantic import Base64Bytes, Field
from starlette.responses import Response

from democho.core import limits
from democho.core.errors import InputError
from democho.core.record import Record
from democho.inputs import InputFile, load_mission, shipped, shipped_missions
from democho.inputs.demonstrations import NOT_DEMONSTRATIONS
from democho.inputs.mission_file import write_mission
from democho.mission import Area, FloorImage, Mission, Stroke
from democho.mission.shapes import Point
from democho.studio import painting, uploads
from democho.studio.drawings import FOLDER, Answers, DrawingFile
from democho.studio.endpoints import AboutMission, Studio, download, route
from democho.studio.review import review
from democho.studio.workspace import TRASH


class Save(AboutMission):
    revision: str | None


class Vary(AboutMission):
    marks: tuple[Point, ...] = Field(min_length=1, max_length=limits.MARKS)
    seed: int = Field(ge=0)


class Rub(Record):
    areas: tuple[Area, ...] = Field(max_length=limits.PAINT)
    eraser: Stroke


class Upload(AboutMission):
    name: str
    data: Base64Bytes
    rotation: float | None = None
    in_folder: bool = False


def about(studio: Studio) -> dict[str, Any]:
    known = {name.lower(): value for name, value in vars(limits).items() if name.isupper()}
    place = {"folder": str(studio.workspace.root), "key": studio.workspace.key}
    return place | {"limits": known, "modules": studio.planner.options.modules, "blank": Mission(name="Untitled")}


def alive(studio: Studio) -> None:
    """A page asks now and then, to learn that the studio has gone or come back."""


def examples(studio: Studio) -> list[dict[str, Any]]:
    missions = {name: load_mission(name) for name in shipped_missions()}
    return [{"id": name, "mission": thumbnail(each)} for name, each in missions.items() if each.demonstrations]


def from_example(studio: Studio, name: str) -> DrawingFile:
    return studio.drawings.start(load_mission(shipped.mission_path(name)))


def from_mission(studio: Studio, body: AboutMission) -> DrawingFile:
    return studio.drawings.start(body.mission)


def drawings(studio: Studio, folder: str = FOLDER) -> list[dict[str, Any]]:
    def card(id: str) -> dict[str, Any]:
        try:
            return {"id": id, "mission": thumbnail(studio.drawings.open(id, folder).mission)}
        except InputError as error:
            return {"id": id, "error": str(error)}

    return [card(id) for id in studio.drawings.ids(folder)]


def removed(studio: Studio) -> dict[str, Any]:
    return {"drawings": drawings(studio, TRASH), "runs": studio.history.removed()}


def thumbnail(mission: Mission) -> Mission:
    last = max(mission.followed, key=lambda d: d.time or mission.seconds, default=None)
    return mission.model_copy(update={"demonstrations": (last,) if last else ()})


def open_drawing(studio: Studio, id: str) -> DrawingFile:
    return studio.drawings.open(id)


def save(studio: Studio, id: str, body: Save) -> dict[str, str | None]:
    saved = studio.drawings.save(DrawingFile(id, body.revision, body.mission))
    return {"id": saved.id, "revision": saved.revision}


def rename(studio: Studio, id: str) -> str:
    renamed = studio.drawings.rename(id)
    studio.history.follow_renaming(id, renamed)
    return renamed


def duplicate(studio: Studio, id: str) -> str:
    return studio.drawings.duplicate(id).id


def restore(studio: Studio, id: str) -> None:
    studio.drawings.restore(id)


def discard(studio: Studio, id: str) -> None:
    studio.drawings.discard(id)


def answers(studio: Studio, id: str) -> Answers:
    return studio.drawings.answers(id)


def remember(studio: Studio, id: str, body: Answers) -> None:
    studio.drawings.remember(id, body)


def mission_file(studio: Studio, id: str) -> Response:
    mission = studio.drawings.open(id).mission
    return download(f"{mission.name}.toml", write_mission(mission).encode())


def template(studio: Studio, id: str) -> Response:
    from democho.figures.template import template_png

    return download(f"{id}-template.png", template_png(studio.drawings.open(id).mission))


def check(studio: Studio, body: AboutMission) -> dict[str, Any]:
    return review(body.mission)


def vary(studio: Studio, body: Vary) -> list[Point]:
    return painting.varied(body.mission, body.marks, body.seed)


def rub(studio: Studio, body: Rub) -> list[Area]:
    return painting.rubbed(body.areas, body.eraser)


def enclose(studio: Studio, body: Stroke) -> list[Area]:
    return painting.enclosed(body)


def upload(studio: Studio, body: Upload) -> dict[str, Any]:
    if body.in_folder and NOT_DEMONSTRATIONS.fullmatch(body.name):
        return {}
    return uploads.understand(InputFile(body.name, body.data), body.mission, body.rotation)


def upload_floor(studio: Studio, body: Upload) -> FloorImage:
    return uploads.as_floor(InputFile(body.name, body.data), body.mission)


ROUTES = [
    route("GET", "about", about),
    route("GET", "alive", alive),
    route("GET", "removed", removed),
    route("GET", "examples", examples),
    route("GET", "examples/{name}", from_example),
    route("GET", "drawings", drawings),
    route("POST", "drawings", from_mission),
    route("GET", "drawings/{id}", open_drawing),
    route("PUT", "drawings/{id}", save),
    route("DELETE", "drawings/{id}", discard),
    route("POST", "drawings/{id}/rename", rename),
    route("POST", "drawings/{id}/duplicate", duplicate),
    route("POST", "drawings/{id}/restore", restore),
    route("GET", "drawings/{id}/answers", answers),
    route("PUT", "drawings/{id}/answers", remember),
    route("GET", "drawings/{id}/mission.toml", mission_file),
    route("GET", "drawings/{id}/template.png", template),
    route("POST", "check", check),
    route("POST", "vary", vary),
    route("POST", "rub", rub),
    route("POST", "enclose", enclose),
    route("POST", "upload", upload),
    route("POST", "upload-floor", upload_floor),
]
