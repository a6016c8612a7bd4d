"""The web application."""

import mimetypes
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from democho.figures import palette
from democho.runs.report import page
from democho.studio import design_routes, drawing_routes
from democho.studio.designs import Designs
from democho.studio.drawings import Drawings
from democho.studio.endpoints import Studio
from democho.studio.guard import Guard
from democho.studio.history import History
from democho.studio.planning import Options, Planner
from democho.studio.workspace import Workspace


def create_app(folder: Path, options: Options, secret: str) -> Starlette:
    """Requests to /api/ need the header "Authorization: Bearer" and the secret."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse for a module
    routes = [
        *drawing_routes.ROUTES,
        *design_routes.ROUTES,
        Route("/figures/palette.css", lambda _: Response(palette.css(), media_type="text/css")),
        Mount("/figures", StaticFiles(directory=page.STATIC)),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    app = Starlette(routes=routes, middleware=[Middleware(Guard, secret=secret)], lifespan=_lifespan)
    workspace = Workspace(folder)
    history = History(workspace)
    app.state.studio = Studio(workspace, Drawings(workspace), history, Planner(options), Designs(history, options))
    return app


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    designs = app.state.studio.designs
    threading.Thread(target=designs.warm_up, daemon=True).start()
    yield
    await run_in_threadpool(designs.close)
