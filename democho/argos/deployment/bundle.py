"""What is copied to each robot."""

import io
import tarfile
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Literal
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from democho.core.errors import InputError
from democho.core.shell import command_line
from democho.inputs import InputFile

STANDING_STILL = "--nstates 1 --s0 1"


@dataclass(frozen=True)
class Bundle:
    route: Literal["host", "automode"]
    archive: bytes  # a tar file, with the program and supervise.sh in it
    seconds: float  # of the run


def host_bundle(folder: Path, program: Path | None) -> Bundle:
    """`folder` is an export's `robots/`. Without `program`, the one that was built in it is taken."""
    if not (folder / "host.xml").is_file():
        export = command_line("democho", "export", "RUN", "--out", "RUN")
        raise InputError(f"{folder} has no host.xml. Name the folder of a run or an export, or write it with {export}.")
    built = folder / "host" / "democho-host"
    if not program and not built.is_file():
        raise InputError(
            f"democho-host has not been built in {built.parent}. Build it as {folder / 'README.md'} says, "
            "or name an earlier build after --program, or AutoMoDe's program after --automode."
        )
    files = {name: InputFile.open(folder / name).data for name in ("host.xml", "controller.lua")}
    return Bundle("host", _archive(program or built, files), _seconds(folder / "host.xml"))


def automode_bundle(folder: Path, program: Path) -> Bundle:
    path = folder / "automode.xml"
    if not path.is_file():
        raise InputError(f"{folder} has no automode.xml. AutoMoDe runs only controllers made of Chocolate's modules.")
    seconds, rehearsal = _seconds(path), _read_xml(path)
    for experiment in rehearsal.iter("experiment"):
        experiment.set("length", "1")
    for parameters in rehearsal.iter("params"):
        parameters.set("fsm-config", STANDING_STILL)
    files = {path.name: path.read_bytes(), "rehearsal.xml": tostring(rehearsal)}
    return Bundle("automode", _archive(program, files), seconds)


def _read_xml(path: Path) -> Element:
    try:
        return fromstring(InputFile.open(path).data)
    except (ParseError, DefusedXmlException) as error:
        raise InputError(f"{path}: this is not XML that can be read: {error}. Export it again.") from None


def _seconds(path: Path) -> float:
    experiment = _read_xml(path).find("framework/experiment")
    length = "" if experiment is None else experiment.get("length", "")
    if not length.replace(".", "", 1).isdecimal() or not float(length):
        raise InputError(f"{path}: <experiment> needs a length in seconds, above 0.")
    return float(length)


def _archive(program: Path, files: dict[str, bytes]) -> bytes:
    script = (resources.files("democho_argos") / "scripts" / "supervise.sh").read_text("utf-8").encode()
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in (files | {"program": InputFile.open(program).data, "supervise.sh": script}).items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o700
            entry.mtime = 1  # in the past on any robot's clock; tar warns about 0
            archive.addfile(entry, io.BytesIO(content))
    return stream.getvalue()
