"""Designs are run folders in the workspace's runs/ folder."""

import io
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.record import Record
from democho.inputs import controller_file
from democho.runs.folder import PLAN, Run
from democho.runs.plan import Plan
from democho.runs.result import Result
from democho.runs.writing import MISSION, RESULT
from democho.studio.drawings import contained_file
from democho.studio.workspace import TRASH, Missing, Workspace

FOLDER = "runs"
ORIGIN = "studio.json"


class Origin(Record):
    """How the studio came to make a run. One from the command line has the defaults."""

    format: Literal[1] = 1
    drawing: str | None = None
    changes: tuple[str, ...] = ()  # the cues that were added to the drawing's arena
    warning: str | None = None  # why the sketch may be out of reach without them
    outcomes: tuple[str, ...] = ()  # the run with cues and the one without, this one among them


class History:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def ids(self) -> list[str]:
        return [path.parent.name for path in self._workspace.newest_first(FOLDER, f"*/{PLAN}")]

    def create(self, outcomes: Sequence[tuple[Plan, Origin]]) -> list[str]:
        ids = []
        with self._workspace.lock:
            for plan, origin in outcomes:
                ids.append(
                    self._workspace.free_name(FOLDER, plan.mission.name[:36] + " with cues" * bool(origin.changes))
                )
                Run.create(self._workspace.path(FOLDER, ids[-1]), plan)
        for id, (_, origin) in zip(ids, outcomes, strict=True):
            noted = origin.model_copy(update={"outcomes": (*ids, *origin.outcomes)})
            self._note(id, noted)
        return ids

    def _note(self, id: str, origin: Origin) -> None:
        write_file(self._workspace.path(FOLDER, id, ORIGIN), origin.model_dump_json())

    def of_drawing(self, drawing: str) -> list[str]:
        return [id for id in self.ids() if self.origin(id).drawing == drawing]

    def follow_renaming(self, drawing: str, renamed: str) -> None:
        for id in self.of_drawing(drawing):
            self._note(id, self.origin(id).model_copy(update={"drawing": renamed}))

    def is_unfinished(self, id: str) -> bool:
        return id in self.ids() and (not (result := self.result(id)) or result.stopped_early)

    def compare_outcomes(self, id: str) -> None:
        """Once a design with cues and the one without both have results, the first says how the second did."""
        with suppress(Missing):  # the other may be in the trash
            if len(pair := self.origin(id).outcomes) == 2 and (unchanged := self.result(pair[1])):
                self.open(pair[0]).note_unchanged(unchanged.assessment)

    def open(self, id: str) -> Run:
        """A folder may be a stranger's, so no link in it may lead outside the workspace."""
        folder = self._workspace.find(FOLDER, id)
        if not all(map(self._workspace.holds, folder.rglob("*"))):
            raise InputError(f"{FOLDER}/{id} has a link that leads out of the workspace. Remove the link.")
        return Run.open(folder)

    def file(self, id: str, name: str) -> Path:
        return self._workspace.find(FOLDER, id, name)

    def began(self, id: str) -> float:
        return self.file(id, PLAN).stat().st_mtime

    def result(self, id: str) -> Result | None:
        with suppress(Missing, ValueError):
            return Result.model_validate_json(contained_file(self.file(id, RESULT)).data)
        return None

    def origin(self, id: str) -> Origin:
        with suppress(Missing, ValueError):
            return Origin.model_validate_json(contained_file(self.file(id, ORIGIN)).data)
        return Origin()

    def export_archive(self, id: str) -> bytes:
        folder = self.open(id).folder
        files = [self.file(id, MISSION), self.file(id, controller_file(folder))]
        files += [*self.file(id, "argos").glob("*"), *filter(Path.is_file, folder.glob("robots/**/*"))]
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for path in sorted(files):
                archive.write(path, path.relative_to(folder.parent))
        return stream.getvalue()

    def discard(self, id: str) -> None:
        self._workspace.move(self.file(id, PLAN).parent, TRASH)

    def removed(self) -> list[str]:
        return [path.parent.name for path in self._workspace.newest_first(TRASH, f"*/{PLAN}")]

    def restore(self, id: str) -> None:
        self._workspace.move(self._workspace.find(TRASH, id, PLAN).parent, FOLDER)
