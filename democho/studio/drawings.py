"""Drawings are mission files in the workspace's missions/ folder."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from democho.core import limits
from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.record import Record
from democho.core.validation import build
from democho.inputs import InputFile, read_mission
from democho.inputs.images import check_floor_png
from democho.inputs.mission_file import rewrite_mission, write_mission
from democho.inputs.profiles import named_profile
from democho.inputs.toml_files import MISSION_FORMAT, parse_versioned, toml_text
from democho.mission import Mission
from democho.studio.workspace import Workspace

FOLDER = "missions"


@dataclass(frozen=True)
class Drawing:
    id: str
    revision: str | None  # of the file; None until there is one
    mission: Mission


class Answers(Record):
    """What the user has said about a drawing, kept beside it."""

    format: Literal[1] = 1
    floor_fixed: bool = False


class Drawings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def ids(self) -> list[str]:
        return [path.stem for path in self._workspace.newest_first(FOLDER, "*.toml")]

    def start(self, mission: Mission) -> Drawing:
        """It gets a file only when it is first saved, so looking at an example leaves nothing behind."""
        return Drawing(self._workspace.free_name(FOLDER, mission.name, ".toml"), None, mission)

    def open(self, id: str) -> Drawing:
        file = contained_file(self._workspace.find(FOLDER, f"{id}.toml"))
        return Drawing(id, _revision(file.data), _read_unfinished(file))

    def save(self, drawing: Drawing) -> Drawing:
        """If the file has changed since the drawing's revision, it stays, and the drawing is saved under a new id."""
        with self._workspace.lock:
            id, path = drawing.id, self._workspace.path(FOLDER, f"{drawing.id}.toml")
            file = contained_file(path) if path.exists() else None
            content = _written(drawing.mission, file).encode()
            if len(content) > limits.FILE_BYTES:
                raise InputError(f"the drawing would be over the limit of {limits.FILE_BYTES // 10**6} MB.")
            if file and _revision(file.data) not in (drawing.revision, _revision(content)):
                id = self._workspace.free_name(FOLDER, id, ".toml")
            write_file(self._workspace.path(FOLDER, f"{id}.toml"), content)
        return Drawing(id, _revision(content), drawing.mission)

    def discard(self, id: str) -> None:
        self._workspace.discard(self._workspace.find(FOLDER, f"{id}.toml"))
        self._answers_path(id).unlink(missing_ok=True)

    def answers(self, id: str) -> Answers:
        with suppress(FileNotFoundError, ValueError):
            return Answers.model_validate_json(self._answers_path(id).read_bytes())
        return Answers()

    def remember(self, id: str, answers: Answers) -> None:
        write_file(self._answers_path(id), answers.model_dump_json())

    def _answers_path(self, id: str) -> Path:
        return self._workspace.path(FOLDER, f"{id}.answers.json")


def contained_file(path: Path) -> InputFile:
    """A file whose references to other files are refused, as they could lead anywhere."""
    return InputFile(path.name, InputFile.open(path).data)


def _revision(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _written(mission: Mission, file: InputFile | None) -> str:
    """A file with comments is edited in place, provided that it then reads back as the mission."""
    if file and b"#" in file.data:
        with suppress(InputError):
            text = rewrite_mission(toml_text(file), _read_unfinished(file), mission)
            if _read_unfinished(InputFile(file.name, text.encode())) == mission:
                return text
    return write_mission(mission)


def _read_unfinished(file: InputFile) -> Mission:
    """A drawing may be saved with a robot still in a wall, and has to reopen so that it can be put right."""
    with suppress(InputError):
        document = parse_versioned(toml_text(file), MISSION_FORMAT)
        if isinstance(document.get("noise"), str):
            document["noise"] = named_profile(document["noise"])
        mission = build(Mission, {"name": Path(file.name).stem, **document})
        if mission.floor_image:
            check_floor_png(mission.floor_image.png)
        return mission
    return read_mission(file)
