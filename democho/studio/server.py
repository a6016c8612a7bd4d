"""Start the studio on loopback."""

import atexit
import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal

import uvicorn

from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.limits import LEAST_BUDGET, MOST_BUDGET
from democho.inputs import load_mission
from democho.mission import Mission, Noise
from democho.simulation import Simulator
from democho.studio.app import create_app
from democho.studio.planning import Options
from democho.studio.secret import opener, secret_for

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765  # a browser keeps unsaved edits by address, so a restarted studio should have the same one


class Server:
    """A studio. Its `address` carries the secret, so its repr, which a notebook would save, leaves that out."""

    def __init__(self, folder: Path, port: int | None, options: Options, *, browser: bool) -> None:
        # This refuses a device that is not there, before anyone has drawn.
        Simulator(Mission(), threads=options.threads, device=options.device)
        with ExitStack() as stack:
            self._listener = stack.enter_context(_listen(port))
            self.folder, self.port, secret = folder.resolve(), self._listener.getsockname()[1], secret_for(folder)
            app = create_app(folder, options, secret)
            self.address = f"http://{LOOPBACK}:{self.port}/?token={secret}"
            if browser:
                page = stack.enter_context(opener(folder, self.address))
                threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
            self._held = stack.pop_all()
        config = uvicorn.Config(app, log_level="warning", proxy_headers=False, ws="none", timeout_graceful_shutdown=1)
        self._server, self._ended = uvicorn.Server(config), threading.Event()

    def __repr__(self) -> str:
        state = "stopped" if self._ended.is_set() else f"on port {self.port}"
        return f"<Studio {state}, with its drawings in {str(self.folder)!r}>"

    def run(self) -> None:
        """Serve in this thread, until Ctrl-C or `stop`."""
        with ExitStack() as stack:
            stack.callback(self._ended.set)
            stack.enter_context(self._held)
            self._server.run([self._listener])

    def stop(self) -> None:
        self._server.should_exit = True
        self._ended.wait()


@checked
def open_studio(
    workspace: Path = Path("democho-studio"),
    *,
    port: int | None = None,
    browser: bool = True,
    budget: int | None = None,
    modules: Literal["extended", "chocolate"] = "extended",
    threads: int | None = None,
    device: str = "cpu",
    profile: Noise | str | Path | None = None,
    wait: bool = False,
) -> Server:
    """Serve the studio in the background, until its `stop` is called or Python ends.

    With `wait`, print its address and serve until Ctrl-C, as the command does.
    """
    if budget is not None and not LEAST_BUDGET <= budget <= MOST_BUDGET:
        raise InputError(f"the budget is {budget:,}. Give {LEAST_BUDGET:,} to {MOST_BUDGET:,} episodes.")
    noise = load_mission(Mission(), profile=profile).noise if profile else None
    server = Server(workspace, port, Options(budget, threads, device, noise, modules), browser=browser)
    if wait:
        print(server.address, flush=True)
        print(f"The studio keeps drawings and designs in {server.folder}. Ctrl-C stops it.", file=sys.stderr)
        server.run()
    else:
        threading.Thread(target=server.run, daemon=True).start()
        atexit.register(server.stop)
    return server


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except (OSError, OverflowError):
        raise InputError(f"port {port} is taken, or is not yours to use. Choose another with --port.") from None
