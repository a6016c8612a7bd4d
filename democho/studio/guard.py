"""Keep other sites out. Any page in the user's browser can send requests to loopback."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from democho.core import limits

LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")  # any port, for a tunnel
MOST_BYTES = 2 * limits.FILE_BYTES  # a file in base64, with the mission that it is for
SAFETY = {
    "content-security-policy": "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SAFETY)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_safely)


def _refusal(scope: Scope) -> JSONResponse | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not LOCAL_HOST.fullmatch(host):
        return JSONResponse({"error": "The studio answers only at 127.0.0.1 or localhost."}, 403)
    own_origin = headers.get("origin", f"http://{host}") == f"http://{host}"
    # A link from elsewhere may open the studio, but do nothing more.
    own_request = headers.get("sec-fetch-site", "none") in ("none", "same-origin") or scope["path"] == "/"
    if not own_origin or not own_request:
        return JSONResponse({"error": "The studio answers only its own pages."}, 403)
    if "transfer-encoding" in headers:
        return JSONResponse({"error": "A request has to state its length."}, 411)
    if int(headers.get("content-length", 0)) > MOST_BYTES:
        return JSONResponse({"error": f"That is over the studio's limit of {MOST_BYTES // 10**6} MB."}, 413)
    return None
