"""Read a study file. Everything is checked before anything runs."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from democho.controller import Controller
from democho.controller.fsm_config import holds_machine
from democho.core.errors import InputError, did_you_mean, located
from democho.core.files import slug
from democho.core.validation import build
from democho.hooks import Hooks
from democho.inputs import load_controller, load_mission, shipped_missions
from democho.inputs.input_file import InputFile, follow
from democho.inputs.toml_files import check_keys, parse_versioned, refuse_booleans, toml_text
from democho.methods.records import Settings
from democho.methods.registry import choose_settings, default_budget
from democho.mission import PROFILES
from democho.studies.own_code import OwnCode, own_code
from democho.studies.plan import Job, Study, Task, measures_of
from democho.studies.records import MethodEntry, MissionEntry, StudyFile

SHIPPED = Path(__file__).with_name("shipped")


class Cell(NamedTuple):
    """One method on one mission."""

    task: Task
    method: str
    source: Settings | list[Controller]
    hooks: Hooks


def shipped_studies() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.toml"))


def load_study(source: str | Path, *, profile: str | Path | None = None, device: str = "cpu", **changes: Any) -> Study:
    """`changes` that are not None replace the file's own top-level keys."""
    path = _path(source)
    text = toml_text(InputFile.open(path))
    with located(source), own_code(path.parent) as code:
        document = parse_versioned(text)
        refuse_booleans(document)
        changes = {key: value for key, value in changes.items() if value is not None}
        file = build(StudyFile, {"name": path.stem[:80], **document, **changes})
        reader = _Reader(file, path.parent, code, profile, device)
        tasks, cells = reader.tasks, reader.cells()
    jobs = [_job(file, cell, repeat, code, device) for repeat in range(1, file.repeats + 1) for cell in cells]
    methods = list(dict.fromkeys(cell.method for cell in cells))
    return Study(file.name, file.description, tasks, methods, file.repeats, jobs, _notes(cells, file.repeats))


def _path(source: str | Path) -> Path:
    if source in shipped_studies():
        return SHIPPED / f"{source}.toml"
    if not Path(source).suffix and not Path(source).exists():
        raise InputError(f"no shipped study is called {str(source)!r}. {did_you_mean(str(source), shipped_studies())}")
    return Path(source)


class _Reader:
    def __init__(self, file: StudyFile, folder: Path, code: OwnCode, profile: str | Path | None, device: str) -> None:
        self._file, self._folder, self._code, self._profile, self._device = file, folder, code, profile, device
        self.tasks = []
        for number, entry in enumerate(file.missions, 1):
            with located(f"missions {number}"):
                self.tasks.append(self._task(entry))
        _check_distinct("missions", (task.name for task in self.tasks))

    def cells(self) -> list[Cell]:
        names, cells = [_method_name(entry) for entry in self._file.methods], []
        _check_distinct("methods", names)
        for task in self.tasks:
            for name, entry in zip(names, self._file.methods, strict=True):
                with located(f"method {name!r} on {task.name!r}"):
                    cells.append((self._designed if entry.controllers is None else self._given)(task, name, entry))
        return cells

    def _file_or_name(self, reference: str, names: Iterable[str]) -> str | Path:
        path = follow(reference, self._folder)
        return reference if reference in names or not (path.suffix or path.exists()) else path.absolute()

    def _task(self, entry: MissionEntry) -> Task:
        mission = load_mission(
            self._file_or_name(entry.mission, shipped_missions()),
            demos=[follow(path, self._folder) for path in entry.demos],
            profile=self._profile or (entry.profile and self._file_or_name(entry.profile, PROFILES)),
        )
        hooks = Hooks(objective=self._code.load(entry.objective) if entry.objective else None)
        possible = measures_of(mission, hooks)
        measure = self._file.measure or ("objective" if "objective" in possible else "distance")
        if measure == "objective" and measure not in possible:
            raise InputError(f'{mission.name!r} has no objective. Give it one, or set measure = "distance".')
        if measure not in possible:
            raise InputError(f"{mission.name!r} has no demonstrations to measure a distance from. Add `demos`.")
        return Task(entry.name or mission.name, mission, measure, hooks)

    def _designed(self, task: Task, name: str, entry: MethodEntry) -> Cell:
        hooks = task.hooks._replace(
            landmarks=self._code.load(entry.landmarks) if entry.landmarks else None,
            optimizer=self._code.load(entry.optimizer) if entry.optimizer and ":" in entry.optimizer else None,
        )
        budget = entry.budget or self._file.budget or default_budget(task.mission)
        chosen = entry.model_dump(include={"method", "optimizer", "iterations", "modules", "states"})
        settings = choose_settings(task.mission, hooks, **chosen, budget=budget, front="none", device=self._device)
        return Cell(task, name, settings, hooks)

    def _given(self, task: Task, name: str, entry: MethodEntry) -> Cell:
        if others := sorted(entry.model_fields_set - {"name", "controllers"}):
            raise InputError(f"`controllers` are ready-made, so `{others[0]}` means nothing beside them. Remove it.")
        given = entry.controllers
        if isinstance(given, dict):
            check_keys(given, [task.name for task in self.tasks])
            given = given.get(task.name)
        given = [given] if isinstance(given, str) else given
        if not (isinstance(given, list) and given and all(isinstance(item, str) for item in given)):
            raise InputError("`controllers` needs a file, a run folder or an fsm-config string, or a list of them.")
        return Cell(task, name, [self._controller(item) for item in given], task.hooks)

    def _controller(self, text: str) -> Controller:
        return Controller.parse(text) if holds_machine(text) else load_controller(follow(text, self._folder))


def _method_name(entry: MethodEntry) -> str:
    if entry.name or entry.controllers is not None:
        return entry.name or "own controllers"
    return " + ".join(filter(None, [entry.method or "democho", entry.optimizer, entry.landmarks, entry.modules]))


def _check_distinct(what: str, names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if slug(name) in seen:
            raise InputError(f"two {what} are called {name!r}, or nearly so. Give each its own `name`.")
        seen.add(slug(name))


def _job(file: StudyFile, cell: Cell, repeat: int, code: OwnCode, device: str) -> Job:
    seed, source = file.seed + repeat - 1, cell.source
    one = (
        source.model_copy(update={"seed": seed}) if isinstance(source, Settings) else source[(repeat - 1) % len(source)]
    )
    return Job(cell.task, cell.method, repeat, seed, file.runs, one, cell.hooks, code.fingerprint(cell.hooks), device)


def _notes(cells: list[Cell], repeats: int) -> list[str]:
    notes = []
    for cell in cells:
        if isinstance(cell.source, list) and len(cell.source) < repeats:
            notes.append(
                f"“{cell.method}” has fewer controllers than repeats, so they take turns, on new seeds each time. "
                "Its tests are about those controllers, and not about the way that they were made."
            )
        elif isinstance(cell.source, list) and len(cell.source) > repeats:
            notes.append(f"“{cell.method}” has more controllers than repeats. Only the first {repeats} are used.")
    for cell in cells:
        if isinstance(cell.source, Settings) and cell.source.method == "democho":
            notes.append(
                f"“{cell.method}” starts from democho's repertoire of machines, whose making is not counted in its "
                "episodes, and stops once it has stopped gaining. The baselines and the learners do neither."
            )
    return list(dict.fromkeys(notes))
