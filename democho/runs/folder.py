"""A design in a folder."""

import hashlib
import logging
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Self

from democho.assessment import Assessment, Judge
from democho.controller import Controller, StateMachine
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.folders import create_folder, is_vacant, locked, numbered
from democho.core.formats import read_stored
from democho.core.geometry import Points
from democho.core.outputs import OutputFolder
from democho.core.shell import command_line
from democho.hooks import NO_HOOKS, Hooks
from democho.inputs import controller_file, load_controller
from democho.methods.records import Progress
from democho.methods.spaces import as_start
from democho.mission import Mission
from democho.objective.implied import with_implied_sketch
from democho.objective.landmarks import Landmarks
from democho.objective.sketch import Sketch
from democho.runs.cues import WITHOUT_CUES
from democho.runs.designer import Designer, first_replay
from democho.runs.journal import Journal
from democho.runs.plan import Plan, versions
from democho.runs.result import Cues, Result
from democho.runs.writing import RESULT, write_arena, write_design, write_result
from democho.simulation import Replay, Simulator

PLAN, JOURNAL, CONTROLLER = "run.json", "journal.bin", StateMachine.file_name


@checked
class Run:
    def __init__(self, folder: Path, plan: Plan, hooks: Hooks = NO_HOOKS) -> None:
        self.folder, self.plan, self._hooks = folder, plan, hooks
        self.mission, self.settings = plan.mission, plan.settings

    def __repr__(self) -> str:
        return f"<Run of {self.mission.name!r} in {str(self.folder)!r}>"

    @classmethod
    def create(cls, folder: Path | None, plan: Plan, hooks: Hooks = NO_HOOKS) -> Self:
        """In a folder that is absent or empty; without one, in a new folder under runs/."""
        for mission in plan.missions if plan.settings.device != "cpu" else ():
            Simulator(mission, device=plan.settings.device)  # a folder for an absent device could never be resumed
        check_vacant(folder)
        for candidate in [folder] if folder else numbered(Path("runs"), plan.mission.name):
            if (folder or not candidate.exists()) and create_folder(candidate, PLAN, plan.model_dump_json()):
                return cls(candidate, plan, hooks)
        raise InputError(f"Another democho has just taken {folder}. Choose another --out.")

    @classmethod
    def open(cls, folder: str | Path, hooks: Hooks = NO_HOOKS) -> Self:
        if not Path(folder, PLAN).is_file():
            raise InputError(f"{folder} is not a run folder: it has no {PLAN}. Name a folder that a design wrote.")
        return cls(Path(folder), read_stored(Plan, Path(folder, PLAN)), hooks)

    @property
    def result(self) -> Result | None:
        return read_stored(Result, self.folder / RESULT) if (self.folder / RESULT).exists() else None

    def required_result(self) -> Result:
        if not (result := self.result):
            raise InputError(
                f"The design in {self.folder} has not finished. Continue it: {resume_command(self.folder)}"
            )
        return result

    @property
    def controller(self) -> Controller | None:
        """The best so far."""
        return load_controller(self.folder) if (self.folder / controller_file(self.folder)).exists() else None

    @property
    def finished(self) -> bool:
        return (result := self.result) is not None and not result.stopped_early

    @property
    def without_cues(self) -> "Run | None":
        """The design for the user's own arena, if it is kept in this one's folder."""
        return Run.open(self.folder / WITHOUT_CUES, self._hooks) if (self.folder / WITHOUT_CUES).is_dir() else None

    @property
    def judged_mission(self) -> Mission:
        """With the sketch that the verdict is against, which the objective implies where nothing was drawn."""
        if (result := self.result) and result.objective and result.implied_sketch:
            return with_implied_sketch(result.objective, Landmarks(Sketch(self.mission, self._hooks.landmarks)))
        return self.mission

    def design(self, *, threads: int | None = None, stop: Callable[[], bool] = bool) -> Generator[Progress, None, None]:
        """Begin or resume. When the search ends or `stop()` turns true, its best is assessed and written."""
        if self.finished:
            return
        self.plan.check(self._hooks)
        with locked(self.folder):
            if self.finished:
                return
            out = OutputFolder(self.folder)
            if self.plan.versions["democho"] != versions()["democho"]:
                self._start_from_best(out)
            self._record_hooks()
            designer = Designer.of(self.plan, threads, self._hooks)
            write_arena(out, designer.judge.mission)
            subject = hashlib.sha256(self.plan.model_dump_json().encode()).hexdigest()
            with (self.folder / JOURNAL).open("a+b") as file:
                yield from self._keeping_best(out, designer, Journal(file, subject), stop)
            self._conclude(out, designer)

    def _start_from_best(self, out: OutputFolder) -> None:
        """Another version's journal cannot be replayed, so its best controller is what carries over."""
        if best := self.controller:
            out.adopt({best.file_name: f"{best}\n"})
            if isinstance(best, StateMachine):
                self.settings = self.settings.model_copy(update={"start": as_start(best, self.settings)})
        renewed = {"settings": self.settings, "versions": versions(self.settings.device)}
        self.plan = Plan.model_validate({name: value for name, value in self.plan if name != "format"} | renewed)
        write_file(self.folder / PLAN, self.plan.model_dump_json())

    def _record_hooks(self) -> None:
        """The journal is about the whole plan, so what other code has measured is then not replayed."""
        if (code := self._hooks.fingerprint()) == self.plan.hook_code:
            return
        if self.plan.hook_code and (self.folder / JOURNAL).exists():
            logging.getLogger(__name__).warning(
                "Your functions, or values that they use, have changed since %s began. Its search starts again.",
                self.folder,
            )
        self.plan = self.plan.model_copy(update={"hook_code": code})
        write_file(self.folder / PLAN, self.plan.model_dump_json())

    def _keeping_best(
        self, out: OutputFolder, designer: Designer, journal: Journal, stop: Callable[[], bool]
    ) -> Iterator[Progress]:
        """A result kept from an earlier stop stays whole, with its controller, until there is a new one."""
        kept, has_result = None, (self.folder / RESULT).exists()
        # While the journal is replayed, what is on disk is ahead of the search: neither stop nor write.
        for progress in designer.search(journal, lambda: not journal.replaying and stop()):
            if progress.best != kept and not journal.replaying and not has_result:
                kept = progress.best
                out.write(kept.file_name, f"{kept}\n")
            yield progress

    def _conclude(self, out: OutputFolder, designer: Designer) -> None:
        (result, episodes), *others = designer.conclude()
        for listed, judge, found in zip(result.others, designer.judges[1:], others, strict=True):
            write_design(OutputFolder(self.folder / listed.folder), judge, designer.method.best, *found)
        out.remove(RESULT)  # so that no crash leaves it beside another controller
        write_design(out, designer.judge, designer.method.best, result, episodes)
        if not result.stopped_early:
            (self.folder / JOURNAL).unlink()

    def note_unchanged(self, unchanged: Assessment) -> None:
        """Add to a design with cues how the user's own arena did."""
        result, cues = self.result, Cues(changes=self.plan.cues, unchanged=unchanged)
        if result and result.cues and result.cues != cues:
            with locked(self.folder):
                judge, controller = Judge(self.judged_mission), self.designed_controller(result)
                noted = result.model_copy(update={"cues": cues})
                write_result(OutputFolder(self.folder), judge, controller, noted, judge.fresh_runs(controller))

    def designed_controller(self, result: Result) -> Controller:
        """The one that the result is about, although controller.fsm may have been edited since."""
        return result.machine or load_controller(self.folder)

    def fresh_runs(self) -> tuple[Points, Replay]:
        """What the report shows: positions of shape (runs, stages, robots, 2), and the first run in full."""
        judge, result = Judge(self.judged_mission), self.result
        controller = self.designed_controller(result) if result else load_controller(self.folder)
        return judge.fresh_runs(controller).snapshots, first_replay(judge, controller)


def check_vacant(folder: Path | None) -> None:
    if folder and folder.is_file():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    if folder and (folder / PLAN).exists():
        raise InputError(
            f"{folder} already holds a design. Choose another --out, or continue: {resume_command(folder)}"
        )
    if folder and not is_vacant(folder):
        raise InputError(f"{folder} is not empty. Choose a new or empty folder for --out.")


def resume_command(folder: Path) -> str:
    return command_line("democho", "design", "--resume", str(folder))
