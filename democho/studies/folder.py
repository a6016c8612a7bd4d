"""A study's folder, which keeps each finished design under a key of all that decides it."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.folders import create_folder, locked, numbered
from democho.core.formats import read_stored
from democho.core.outputs import CHECKSUMS, OutputFolder
from democho.core.record import Record
from democho.studies.plan import Job
from democho.studies.records import Outcome

MARKER = "study.json"
SUBFOLDERS = ("figures", "controllers", "tables")


class Marker(Record):
    format: Literal[1] = 1


@contextmanager
def opened(folder: Path) -> Iterator[None]:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    if (folder / MARKER).is_file():
        read_stored(Marker, folder / MARKER)
    elif not create_folder(folder, MARKER, Marker().model_dump_json()):
        raise InputError(f"{folder} is not empty, and holds no study. Choose a new or empty folder for --out.")
    with locked(folder):
        yield


def load_outcome(folder: Path, job: Job) -> Outcome | None:
    with suppress(FileNotFoundError, InputError):  # a damaged one is designed again
        return read_stored(Outcome, _path(folder, job))
    return None


def save_outcome(folder: Path, job: Job, outcome: Outcome) -> None:
    path = _path(folder, job)
    OutputFolder(path.parent).remove(path.name)  # a file that could not be read is renamed
    write_file(path, outcome.model_dump_json())


def save_results(folder: Path, files: Mapping[str, bytes]) -> None:
    """Tables, figures, controllers and the report. Those of parts that the study no longer has are removed."""
    outputs = OutputFolder(folder)
    if not (folder / CHECKSUMS).exists():
        _copy_earlier_results(outputs, files)
    outputs.replace_all(files, [f"{name}/*" for name in SUBFOLDERS])


def _copy_earlier_results(outputs: OutputFolder, files: Mapping[str, bytes]) -> None:
    """Without checksums, any file may hold edits. They are copied together, so that their links still hold."""
    folder = outputs.path
    found = {name: (folder / name).read_bytes() for name in files if (folder / name).is_file()}
    if found.items() <= files.items():
        return
    earlier = next(path for path in numbered(folder, "earlier") if not path.exists())
    others = [path for name in SUBFOLDERS for path in (folder / name).rglob("*") if path.is_file()]
    for path in {*others, *(folder / name for name in found)}:
        write_file(earlier / path.relative_to(folder), path.read_bytes())
    outputs.adopt(found)
    logging.getLogger(__name__).warning("The results that this folder held are kept in %s.", earlier)


def _path(folder: Path, job: Job) -> Path:
    return folder / "designs" / f"{job.key}.json"
