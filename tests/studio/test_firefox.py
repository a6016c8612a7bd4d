"""The main path in Firefox, which Playwright cannot drive unless it is its own build."""

import shutil
import subprocess
import time

import httpx2
import pytest
from studio_driver import COMPILATION_MS, Server

from democho.controller import Controller
from democho.runs import Run
from democho.studio.secret import opener

pytestmark = pytest.mark.skipif(not shutil.which("geckodriver"), reason="geckodriver is not on PATH")


@pytest.fixture
def firefox(tmp_path):
    """A function that sends a WebDriver command."""
    preferences = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    wanted = {"moz:firefoxOptions": {"args": ["-headless"], "prefs": preferences}}
    wanted["timeouts"] = {"implicit": COMPILATION_MS}
    with subprocess.Popen(["geckodriver", "--port", "0"], stdout=subprocess.PIPE, text=True) as driver:
        address = f"http://{driver.stdout.readline().split()[-1]}/session"
        try:
            with httpx2.Client(timeout=None, trust_env=False) as client:
                opened = client.post(address, json={"capabilities": {"alwaysMatch": wanted}}).raise_for_status()
                session = f"{address}/{opened.json()['value']['sessionId']}"
                yield (
                    lambda path, **body: client.post(f"{session}/{path}", json=body).raise_for_status().json()["value"]
                )
                client.delete(session)
        finally:
            driver.terminate()


@pytest.fixture
def studio(tmp_path):
    server = Server(tmp_path / "workspace")
    yield server
    server.kill()


def test_from_the_opened_page_to_a_downloaded_controller(firefox, studio, tmp_path):
    def find(value, using="css selector"):
        return firefox("element", using=using, value=value)

    def press(text):
        (element,) = find(f"//*[self::a or self::button[not(@disabled)]][.//text()='{text}']", "xpath").values()
        firefox(f"element/{element}/click")

    with opener(studio.workspace, studio.address) as page:
        firefox("url", url=page)
        press("Empty arena")
    canvas = find(".canvas[viewBox]")
    start, end = ({"type": "pointerMove", "origin": canvas, "x": x, "y": -40} for x in (0, 90))
    stroke = [start, {"type": "pointerDown", "button": 0}, end, {"type": "pointerUp", "button": 0}]
    firefox("actions", actions=[{"type": "pointer", "id": "mouse", "actions": stroke}])
    find(".preview .swarm .robots")
    for text in "Design", "Design with these cues", "Download", "Controller":
        press(text)
    downloaded, deadline = tmp_path / "untitled-with-cues-controller.fsm", time.monotonic() + 30
    while not (downloaded.exists() and downloaded.read_text()) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert Controller.parse(downloaded.read_text()) == Run.open(studio.workspace / "runs/untitled-with-cues").controller
