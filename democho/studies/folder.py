"""A study's folder, which keeps each finished design under a key of all that decides it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.folders import create_folder, locked
from democho.core.formats import read_stored
from democho.core.record import Record
from democho.studies.plan import Job
from democho.studies.records import Outcome

MARKER = "study.json"


class Marker(Record):
    format: Literal[1] = 1


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give --out a folder.")
    if (folder / MARKER).is_file():
        read_stored(Marker, folder / MARKER)
    elif not create_folder(folder, MARKER, Marker().model_dump_json()):
        raise InputError(f"{folder} is not empty, and holds no study. Choose a new or empty folder for --out.")
    with locked(folder):
        yield


def recall(folder: Path, job: Job) -> Outcome | None:
    with suppress(FileNotFoundError, InputError):  # a damaged one is designed again
        return read_stored(Outcome, _path(folder, job))
    return None


def keep(folder: Path, job: Job, outcome: Outcome) -> None:
    write_file(_path(folder, job), outcome.model_dump_json())


def _path(folder: Path, job: Job) -> Path:
    return folder / "designs" / f"{job.key}.json"
