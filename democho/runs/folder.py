"""A design in a folder."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Self

from democho.assessment import Judge
from democho.controller import Controller, StateMachine
from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.folders import create_folder, locked, numbered
from democho.core.formats import read_stored
from democho.core.geometry import Points
from democho.hooks import NO_HOOKS, Hooks
from democho.inputs import controller_file, load_controller
from democho.inputs.mission_file import write_mission
from democho.methods.records import Progress, Settings
from democho.methods.registry import check_settings
from democho.mission import Mission
from democho.mission.checks import check_mission
from democho.objective.sketch import Sketch
from democho.runs.designer import Designer, first_replay, versions
from democho.runs.journal import Journal
from democho.runs.plan import Plan
from democho.runs.result import Result
from democho.simulation import Replay, Simulator

PLAN, JOURNAL, MISSION, CONTROLLER = "run.json", "journal.bin", "mission.toml", StateMachine.file_name
RESULT, REPORT, FRONT = "result.json", "report.html", "front"


class Run:
    def __init__(self, folder: Path, plan: Plan, hooks: Hooks = NO_HOOKS) -> None:
        self.folder, self._plan, self._hooks = folder, plan, hooks
        self.mission, self.settings = plan.mission, plan.settings
        self.sketch: Sketch | None = None  # the mission's, from a caller that has already measured things on it

    @classmethod
    def create(cls, folder: Path | None, mission: Mission, settings: Settings, hooks: Hooks = NO_HOOKS) -> Self:
        """In a folder that is absent or empty; without one, in a new folder under runs/."""
        check_settings(mission, settings, hooks)
        if settings.device != "cpu":  # a folder for a device that is not there could never be resumed
            Simulator(mission, device=settings.device)
        plan = Plan(settings=settings, versions=versions(settings.device), mission=mission)
        if folder and folder.is_file():
            raise InputError(f"{folder} is a file. Give --out a folder.")
        for candidate in [folder] if folder else (f for f in numbered(Path("runs"), mission.name) if not f.exists()):
            if create_folder(candidate, PLAN, plan.model_dump_json()):
                return cls(candidate, plan, hooks)
        if (candidate / PLAN).exists():
            raise InputError(
                f"{folder} already holds a design. Choose another --out, or continue: democho design --resume {folder}"
            )
        raise InputError(f"{folder} is not empty. Choose a new or empty folder for --out.")

    @classmethod
    def open(cls, folder: Path, hooks: Hooks = NO_HOOKS) -> Self:
        if not (folder / PLAN).is_file():
            raise InputError(f"{folder} is not a run folder: it has no {PLAN}. Name a folder that a design wrote.")
        return cls(folder, read_stored(Plan, folder / PLAN), hooks)

    @property
    def result(self) -> Result | None:
        return read_stored(Result, self.folder / RESULT) if (self.folder / RESULT).exists() else None

    @property
    def controller(self) -> Controller | None:
        """The best so far."""
        return load_controller(self.folder) if (self.folder / controller_file(self.folder)).exists() else None

    @property
    def finished(self) -> bool:
        return (result := self.result) is not None and not result.stopped_early

    def design(self, *, threads: int | None = None, stop: Callable[[], bool] = bool) -> Iterator[Progress]:
        """Begin or resume. When the search ends or `stop()` turns true, its best is assessed and written."""
        if self.finished:
            return
        check_mission(self.mission)
        check_settings(self.mission, self.settings, self._hooks)
        with locked(self.folder):
            if self.finished:
                return
            write_file(self.folder / MISSION, write_mission(self.mission))
            designer = Designer(self.mission, self.settings, threads, self._hooks, self.sketch)
            # Another version of democho may take other measurements.
            subject = hashlib.sha256(f"{versions()['democho']} {self._plan.model_dump_json()}".encode()).hexdigest()
            with (self.folder / JOURNAL).open("a+b") as file:
                yield from self._keeping_best(designer, Journal(file, subject), stop)
            self._conclude(designer)

    def _keeping_best(self, designer: Designer, journal: Journal, stop: Callable[[], bool]) -> Iterator[Progress]:
        kept = None
        # While the journal is replayed, what is on disk is ahead of the search: neither stop nor write.
        for progress in designer.search(journal, lambda: not journal.replaying and stop()):
            if progress.best != kept and not journal.replaying:
                for outdated in RESULT, REPORT:
                    (self.folder / outdated).unlink(missing_ok=True)
                kept = progress.best
                write_file(self.folder / kept.file_name, f"{kept}\n")
            yield progress

    def _conclude(self, designer: Designer) -> None:
        from democho.argos import export
        from democho.runs.report import render_report

        result, episodes = designer.conclude()
        controller = designer.method.best
        write_file(self.folder / controller.file_name, f"{controller}\n")
        export(self.mission, controller, self.folder)
        if result.front:
            from democho.runs.front import write_front

            write_front(result.front, self.folder / FRONT)
        replay = first_replay(designer.judge, controller)
        write_file(self.folder / REPORT, render_report(self.mission, result, episodes.snapshots, replay, controller))
        # Last, as it marks the run finished.
        write_file(self.folder / RESULT, result.model_dump_json(indent=2) + "\n")
        if not result.stopped_early:
            (self.folder / JOURNAL).unlink()

    def fresh_runs(self) -> tuple[Points, Replay]:
        """What the report shows: positions of shape (runs, stages, robots, 2), and the first run in full."""
        judge, controller = Judge(self.mission), load_controller(self.folder)
        return judge.fresh_runs(controller).snapshots, first_replay(judge, controller)
