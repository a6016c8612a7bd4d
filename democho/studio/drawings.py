"""Drawings are mission files in the workspace's missions/ folder."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from democho.core import limits
from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.record import Record
from democho.core.validation import build
from democho.inputs import InputFile, read_mission
from democho.inputs.images import check_floor_png
from democho.inputs.mission_file import rewrite_mission, write_mission
from democho.inputs.profiles import named_profile
from democho.inputs.toml_files import MISSION_FORMAT, parse_versioned, refuse_booleans, toml_text
from democho.mission import Mission
from democho.objective.terms import MOST_TERMS, Amount
from democho.studio.workspace import TRASH, Workspace

FOLDER = "missions"


@dataclass(frozen=True)
class DrawingFile:
    id: str
    revision: str | None  # of the file; None until there is one
    mission: Mission


class Answers(Record):
    """What the user has said about a drawing, kept beside it."""

    format: Literal[1, 2] = 2
    floor_fixed: bool = False
    modules: Literal["chocolate", "extended"] | None = None  # by default, those that the studio was started with
    emphasis: dict[str, Amount] = Field(default={}, max_length=MOST_TERMS)  # factors on the terms, by landmark


class Drawings:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def ids(self, folder: str = FOLDER) -> list[str]:
        return [path.stem for path in self._workspace.newest_first(folder, "*.toml")]

    def start(self, mission: Mission) -> DrawingFile:
        """It gets a file only when it is first saved, so looking at an example leaves nothing behind."""
        return DrawingFile(self._workspace.free_name(FOLDER, mission.name, ".toml"), None, mission)

    def open(self, id: str, folder: str = FOLDER) -> DrawingFile:
        file = contained_file(self._workspace.find(folder, f"{id}.toml"))
        return DrawingFile(id, _revision(file.data), read_unfinished(file))

    def save(self, drawing: DrawingFile) -> DrawingFile:
        """If the file has changed since the drawing's revision, it stays, and the drawing is saved under a new id."""
        with self._workspace.lock:
            id, path = drawing.id, self._workspace.path(FOLDER, f"{drawing.id}.toml")
            file = contained_file(path) if path.exists() else None
            content = _written(drawing.mission, file).encode()
            if len(content) > limits.FILE_BYTES:
                raise InputError(f"the drawing would be over the limit of {limits.FILE_BYTES // 10**6} MB.")
            if file and _revision(file.data) not in (drawing.revision, _revision(content)):
                id = self._workspace.free_name(FOLDER, id, ".toml")
                self._copy_answers(drawing.id, id)
            write_file(self._workspace.path(FOLDER, f"{id}.toml"), content)
        return DrawingFile(id, _revision(content), drawing.mission)

    def duplicate(self, id: str) -> DrawingFile:
        mission = self.open(id).mission
        copy = self.save(self.start(mission.model_copy(update={"name": f"{mission.name[:195]} copy"})))
        self._copy_answers(id, copy.id)
        return copy

    def rename(self, id: str) -> str:
        """Name the file after the mission in it, and return its new id."""
        with self._workspace.lock:
            renamed = self._workspace.free_name(FOLDER, self.open(id).mission.name, ".toml", own=id)
            path = self._workspace.find(FOLDER, f"{id}.toml")
            self._move_answers(path, path.rename(self._workspace.path(FOLDER, f"{renamed}.toml")))
        return renamed

    def discard(self, id: str) -> None:
        path = self._workspace.find(FOLDER, f"{id}.toml")
        self._move_answers(path, self._workspace.move(path, TRASH))

    def restore(self, id: str) -> None:
        path = self._workspace.find(TRASH, f"{id}.toml")
        self._move_answers(path, self._workspace.move(path, FOLDER))

    def _move_answers(self, old: Path, new: Path) -> None:
        with suppress(FileNotFoundError):
            self._answers_path(old.stem, old.parent.name).replace(self._answers_path(new.stem, new.parent.name))

    def _copy_answers(self, id: str, copy: str) -> None:
        if self._answers_path(id).exists():
            self.remember(copy, self.answers(id))

    def answers(self, id: str) -> Answers:
        with suppress(FileNotFoundError, ValueError):
            return Answers.model_validate_json(self._answers_path(id).read_bytes())
        return Answers()

    def remember(self, id: str, answers: Answers) -> None:
        write_file(self._answers_path(id), answers.model_dump_json())

    def _answers_path(self, id: str, folder: str = FOLDER) -> Path:
        return self._workspace.path(folder, f"{id}.answers.json")


def contained_file(path: Path) -> InputFile:
    """A file whose references to other files are refused, as they could lead anywhere."""
    return InputFile(path.name, InputFile.open(path).data)


def _revision(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _written(mission: Mission, file: InputFile | None) -> str:
    """A file with comments is edited in place, provided that it then reads back as the mission."""
    if file and b"#" in file.data:
        with suppress(InputError):
            text = rewrite_mission(toml_text(file), read_unfinished(file), mission)
            if read_unfinished(InputFile(file.name, text.encode())) == mission:
                return text
    return write_mission(mission)


def read_unfinished(file: InputFile) -> Mission:
    """A drawing may be saved with a robot still in a wall, and has to reopen so that it can be put right."""
    with suppress(InputError):
        document = parse_versioned(toml_text(file), MISSION_FORMAT)
        refuse_booleans({key: value for key, value in document.items() if key != "demonstrations"})
        if isinstance(document.get("noise"), str):
            document["noise"] = named_profile(document["noise"])
        mission = build(Mission, {"name": Path(file.name).stem, **document})
        if mission.floor_image:
            check_floor_png(mission.floor_image.png)
        return mission
    return read_mission(file)
