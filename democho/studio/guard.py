"""Keep out other sites and other users: any page in the browser, and anyone on the computer, can reach loopback."""

import hmac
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
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


class Guard:
    def __init__(self, app: ASGIApp, secret: str) -> None:
        self._app, self._secret = app, secret

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SAFETY)
            await send(message)

        refusal = _refusal(scope, self._secret) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_safely)


def _refusal(scope: Scope, secret: str) -> JSONResponse | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not LOCAL_HOST.fullmatch(host):
        return JSONResponse({"error": "The studio answers only at 127.0.0.1 or localhost."}, 403)
    own_origin = headers.get("origin", f"http://{host}") == f"http://{host}"
    # A link from elsewhere may open the studio, but do nothing more.
    own_request = headers.get("sec-fetch-site", "none") in ("none", "same-origin") or scope["path"] == "/"
    if not own_origin or not own_request:
        return JSONResponse({"error": "The studio answers only its own pages."}, 403)
    # A header and no cookie, since a browser sends its cookies to the servers on all other ports too.
    known = hmac.compare_digest(headers.get("authorization", "").encode(), f"Bearer {secret}".encode())
    if scope["path"].startswith("/api/") and not known:
        return JSONResponse({"error": "Open the whole address that the studio printed when it started."}, 401)
    if "transfer-encoding" in headers:
        return JSONResponse({"error": "A request has to state its length."}, 411)
    if int(headers.get("content-length", 0)) > MOST_BYTES:
        return JSONResponse({"error": f"That is over the studio's limit of {MOST_BYTES // 10**6} MB."}, 413)
    return None
