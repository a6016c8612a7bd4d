"""The names of robots, as `ssh` takes them."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from democho.core import limits
from democho.core.errors import InputError, located
from democho.inputs import InputFile

# No part can be read as an option, and none has a character that a shell acts on: `ssh` may pass them to one.
_PART = r"\w[\w.-]*"
_ADDRESS = re.compile(rf"(?P<destination>({_PART}@)?{_PART})(:(?P<port>\d{{1,5}}))?", re.ASCII)


@dataclass(frozen=True)
class Address:
    name: str  # as the user wrote it
    ssh_arguments: tuple[str, ...]


def parse_addresses(names: Iterable[str]) -> list[Address]:
    addresses = [_parse(name) for name in names]
    if not addresses:
        raise InputError("No robot is named. Name them after the folder, or in a file after --list.")
    if len(addresses) > limits.DEPLOYED_ROBOTS:
        raise InputError(f"{len(addresses)} robots are named, and the limit is {limits.DEPLOYED_ROBOTS}.")
    name, count = Counter(address.name.lower() for address in addresses).most_common(1)[0]
    if count > 1:
        raise InputError(f"The robot {name} is named more than once.")
    return addresses


def read_names(path: Path) -> list[str]:
    """One robot on each line. A # starts a comment."""
    file = InputFile.open(path)
    with located(file.name):
        lines = (line.partition("#")[0].strip() for line in file.text().splitlines())
        return [_parse(line).name for line in lines if line]


def _parse(name: str) -> Address:
    if not (parts := _ADDRESS.fullmatch(name)):
        raise InputError(
            f"{name[:80]!r} is not one robot's name. Write a host name or an address, with a user and a port if need "
            "be, such as root@10.0.1.21 or root@epuck21:2222."
        )
    port = ("-p", parts["port"]) if parts["port"] else ()
    return Address(name, (*port, "--", parts["destination"]))
