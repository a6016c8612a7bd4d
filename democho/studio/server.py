"""Start the studio on loopback."""

import socket
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path

import uvicorn

from democho.core.errors import InputError
from democho.mission import Mission
from democho.simulation import Simulator
from democho.studio.app import create_app
from democho.studio.planning import Options
from democho.studio.secret import opener, secret_for

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765  # a browser keeps unsaved edits by address, so a restarted studio should have the same one


def serve(folder: Path, port: int | None, options: Options, *, browser: bool) -> None:
    Simulator(Mission(), device=options.device)  # refuses a device that is not there, before anyone has drawn
    with _listen(port) as listener, ExitStack() as stack:
        secret = secret_for(folder)
        app = create_app(folder, options, secret)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/?token={secret}"
        print(address, flush=True)
        print(f"The studio keeps drawings and designs in {folder.resolve()}. Ctrl-C stops it.", file=sys.stderr)
        if browser:
            page = stack.enter_context(opener(folder, address))
            threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
        config = uvicorn.Config(app, log_level="warning", proxy_headers=False, ws="none", timeout_graceful_shutdown=1)
        uvicorn.Server(config).run([listener])


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError:
        raise InputError(f"port {port} is taken, or is not yours to use. Choose another with --port.") from None
