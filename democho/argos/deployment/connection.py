"""The link to one robot. Its other end is `scripts/supervise.sh`."""

import re
import secrets
import subprocess
import threading
import time
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress

from democho.argos.deployment.addresses import Address
from democho.argos.deployment.bundle import Bundle
from democho.mission.summary import printable

READY = "democho: ready"
SSH_FAILED = 255  # its status for its own errors, and for a program that a signal killed
STOPPED = 0, 143  # by itself, or on SIGTERM
HEARTBEAT_SECONDS = 0.5  # a robot stops after 3 s without one
SHOWN_LINES = 12  # of a failed robot's errors; enough for Lua's message and its traceback
OPTIONS = ("-T", "-o", "BatchMode=yes", "-o", "ConnectTimeout=15")
KEEP_ALIVE = ("-o", "ServerAliveInterval=2", "-o", "ServerAliveCountMax=3")
COLOURS = re.compile("\x1b\\[[0-9;]*m")  # of ARGoS's log


class Connection:
    """It copies the bundle and gets the robot ready in the background, from the moment it is made."""

    def __init__(self, ssh: Sequence[str], address: Address, bundle: Bundle) -> None:
        self.name = address.name
        self.ready = self.started = False
        self.status: int | None = None  # once the program has ended, or the link has
        self.ended_at = 0.0  # by time.monotonic()
        self._ssh, self._address = ssh, address
        self._errors: deque[str] = deque(maxlen=SHOWN_LINES)
        self._stopping = threading.Event()
        self._process: subprocess.Popen[bytes] | None = None
        threading.Thread(target=self._run, args=[bundle], daemon=True).start()

    @property
    def errors(self) -> list[str]:
        """The last lines that the robot, or ssh, wrote about errors."""
        return list(self._errors)

    def start(self) -> None:
        assert self._process
        self.started = True
        self._errors.clear()  # the plugin's warnings as it set up would hide a later fault
        _send(self._process, b"start\n")

    def stop(self) -> None:
        """Ask the robot to stop. It has done so when `status` is one of `STOPPED`."""
        self._stopping.set()

    def abandon(self) -> None:
        """End ssh, if it is still running."""
        if self._process:
            self._process.kill()

    def _run(self, bundle: Bundle) -> None:
        status, folder = SSH_FAILED, f'"${{TMPDIR:-/tmp}}/democho-{secrets.token_hex(8)}"'
        try:
            status = self._copy(bundle, folder) or self._supervise(bundle, folder)
        except OSError as error:
            self._errors.append(str(error))
        finally:
            self.ended_at, self.status = time.monotonic(), status

    def _copy(self, bundle: Bundle, folder: str) -> int:
        with self._open(f"mkdir -m 700 {folder} && cd {folder} && tar xf -") as process:
            self._note(process.communicate(bundle.archive)[1])
        return process.returncode

    def _supervise(self, bundle: Bundle, folder: str) -> int:
        if self._stopping.is_set():
            return 0
        process = self._open(f"cd {folder} && exec sh supervise.sh {bundle.route}", *KEEP_ALIVE)
        assert process.stdout
        assert process.stderr
        threading.Thread(target=self._beat, args=[process], daemon=True).start()
        (listener := threading.Thread(target=self._listen, args=[process.stderr], daemon=True)).start()
        for line in process.stdout:
            self.ready |= line.rstrip().endswith(READY.encode())
        listener.join()
        return process.wait()

    def _open(self, command: str, *options: str) -> subprocess.Popen[bytes]:
        """In a session of its own, so that Ctrl-C leaves it to bring back the robot's answer."""
        words, pipe = [*self._ssh, *OPTIONS, *options, *self._address.ssh_arguments, command], subprocess.PIPE
        self._process = subprocess.Popen(words, 0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        return self._process

    def _beat(self, process: subprocess.Popen[bytes]) -> None:
        """The end of its input is what stops a robot, so it stops too if this process is killed."""
        assert process.stdin
        with process.stdin:
            while not self._stopping.wait(HEARTBEAT_SECONDS):
                _send(process, b"\n")

    def _listen(self, errors: Iterable[bytes]) -> None:
        for line in errors:
            self._note(line)

    def _note(self, output: bytes) -> None:
        lines = COLOURS.sub("", output.decode(errors="replace")).splitlines()
        self._errors.extend(printable(line.strip()[:300]) for line in lines if line.strip())


def _send(process: subprocess.Popen[bytes], line: bytes) -> None:
    assert process.stdin
    with suppress(OSError):  # a link that has ended shows in `status`
        process.stdin.write(line)
