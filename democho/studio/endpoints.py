"""Plain functions as HTTP routes."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, get_type_hints
from urllib.parse import quote

from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from democho.core.errors import InputError
from democho.core.record import Record
from democho.core.validation import build
from democho.mission import Mission
from democho.studio.designs import Busy, Designs
from democho.studio.drawings import Drawings
from democho.studio.history import History
from democho.studio.planning import Planner
from democho.studio.workspace import Missing, Workspace

STATUS = {Missing: 404, Busy: 429}


@dataclass(frozen=True)
class Studio:
    workspace: Workspace
    drawings: Drawings
    history: History
    planner: Planner
    designs: Designs


class AboutMission(Record):
    """The body of a request about the mission as the page has it now."""

    mission: Mission


def route(method: str, path: str, function: Callable[..., Any]) -> Route:
    """The function runs in a thread. It takes the studio, the path's parameters, and as `body` a record if it asks."""
    record = get_type_hints(function).get("body")

    def answer(request: Request, content: bytes) -> Response:
        try:
            body = {"body": build(record, _parse(content))} if record else {}
            reply = function(request.app.state.studio, **request.path_params, **body)
            return reply if isinstance(reply, Response) else Response(to_json(reply), media_type="application/json")
        except InputError as error:
            return JSONResponse({"error": str(error)}, STATUS.get(type(error), 400))
        except OSError as error:
            return JSONResponse({"error": f"the workspace cannot be used: {error.strerror or error}."}, 507)

    async def endpoint(request: Request) -> Response:
        return await run_in_threadpool(answer, request, await request.body())

    return Route(f"/api/{path}", endpoint, methods=[method])


def _parse(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        raise InputError("the request is not JSON.") from None


def download(name: str, content: bytes) -> Response:
    disposition = f"attachment; filename*=utf-8''{quote(name, safe='')}"
    return Response(content, media_type="application/octet-stream", headers={"content-disposition": disposition})
