"""The studio's server, for tests that need no browser."""

import time

from starlette.testclient import TestClient

from democho.studio.app import create_app
from democho.studio.planning import Options


def studio_client(workspace, **options):
    app = create_app(workspace, Options(**options), "secret")
    return TestClient(app, base_url="http://127.0.0.1:8765", headers={"authorization": "Bearer secret"})


def end_of(client, run):
    while (state := client.get(f"/api/runs/{run}/status").json()["state"]) not in ("finished", "unfinished"):
        time.sleep(0.05)
    return state
