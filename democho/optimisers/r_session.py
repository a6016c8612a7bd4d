"""R in a child process, so that nothing that goes wrong in it can take Python along."""

import json
import shutil
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from democho.core.errors import InputError

INSTALL = """Install R with irace 4, put R on the PATH, and then install the extra. With conda-forge:
    micromamba create -p ~/r -c conda-forge r-irace
    export PATH=~/r/bin:$PATH
    pip install '.[irace]'    # in your clone of democho
In an R that you already have, install.packages("irace") does the first step. Or leave out --optimizer."""


class Session:
    """Exchanges lines of JSON with r_child.py."""

    def __init__(self) -> None:
        # R runs the .Rprofile of the folder that it starts in, so it gets an empty one.
        folder = tempfile.mkdtemp(prefix="democho-r-")
        self.process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("r_child.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            text=True,
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )
        self.close = weakref.finalize(self, _end, self.process, folder)

    def exchange(self, message: object) -> dict[str, Any]:
        assert self.process.stdin
        with suppress(BrokenPipeError):
            print(json.dumps(message), file=self.process.stdin, flush=True)
        reply = self.receive()
        if "error" in reply:
            raise InputError(f"irace failed: {reply['error']}")
        return reply

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        line = self.process.stdout.readline()
        return json.loads(line) if line.endswith("\n") else {"error": f"R ended with status {self.process.wait()}."}


def _end(process: subprocess.Popen[str], folder: str) -> None:
    with suppress(BrokenPipeError), process:
        process.kill()
    shutil.rmtree(folder, ignore_errors=True)


def _start() -> Session:
    if not find_spec("rpy2"):
        raise InputError(f"The optimiser irace needs the Python package rpy2, which is not installed. {INSTALL}")
    r = Session()
    if problem := r.receive().get("error"):
        r.close()
        raise InputError(f"The optimiser irace cannot start: {problem}\n{INSTALL}")
    return r


# Starting R takes a second, and a design may be fifty searches.
_idle: list[Session] = []


@contextmanager
def session() -> Iterator[Session]:
    """An R that nobody else is using. It is ended if the block is left in the middle of a search."""
    try:
        r = _idle.pop()
    except IndexError:
        r = _start()
    if r.process.poll() is not None:
        r = _start()
    try:
        yield r
    except BaseException:
        r.close()
        raise
    _idle.append(r)
