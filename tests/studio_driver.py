"""A studio in a process of its own, and a browser page that draws in metres."""

import base64
import os
import subprocess
import sys
from urllib.parse import urlsplit

from playwright.sync_api import expect

from democho.studio.drawings import Drawings
from democho.studio.workspace import Workspace

PATIENCE_MS = 30_000
COMPILATION_MS = 240_000
# The page draws the seed of each varied arrangement.
SEEDED_RANDOM = "{ let state = 20; Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647; }"
# A preview after each stroke would keep a core busy in every test.
NO_PREVIEW = 'localStorage["democho-preferences-1"] ??= JSON.stringify({ preview: false })'
expect.set_options(timeout=PATIENCE_MS)


class Server:
    def __init__(self, workspace, budget=2000):
        self.workspace, self.budget, self.port = workspace, budget, 0
        self.environment = os.environ | {"XDG_STATE_HOME": f"{workspace}-state"}
        self.start()

    def start(self):
        options = ["--no-browser", "--port", self.port, "--workspace", self.workspace, "--budget", self.budget]
        command = [sys.executable, "-m", "democho", "studio", *map(str, options)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=self.environment)
        self.address = self.process.stdout.readline().strip()
        self.port = urlsplit(self.address).port
        self.origin = f"http://127.0.0.1:{self.port}/"

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def drawing(self, id):
        return Drawings(Workspace(self.workspace)).open(id).mission


class Tab:
    def __init__(self, context, server, place=""):
        self.page, self.server, self.errors = context.new_page(), server, []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.add_init_script(SEEDED_RANDOM + NO_PREVIEW)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", self._note_if_foreign)
        self.page.goto(f"{server.address}#/{place}")
        self.page.wait_for_selector("main")

    def _note_if_foreign(self, request):
        if not request.url.startswith((self.server.origin, "data:", "blob:")):
            self.errors.append(request.url)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def type(self, label, value):
        field = self.page.get_by_role("spinbutton", name=label, exact=True)
        field.fill(str(value))
        field.blur()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def pixel(self, point):
        return self.page.evaluate(
            """async ([x, y]) => {
                await new Promise(requestAnimationFrame); // the bar above the canvas may change its height
                const seen = new DOMPoint(x, -y).matrixTransform(document.querySelector(".canvas").getScreenCTM());
                return [seen.x, seen.y];
            }""",
            list(point),
        )

    def drag(self, first, *others, release=True):
        self.page.mouse.move(*self.pixel(first))
        self.page.mouse.down()
        for point in others:
            self.page.mouse.move(*self.pixel(point), steps=3)
        if release:
            self.page.mouse.up()

    def touch(self, *fingers):
        """Each finger is a list of points, and they move in step."""
        session = self.page.context.new_cdp_session(self.page)
        steps = [[self.pixel(point) for point in points] for points in zip(*fingers, strict=True)]
        for step, pixels in enumerate([*steps, []]):
            kind = "touchStart" if step == 0 else "touchMove" if pixels else "touchEnd"
            touches = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(pixels)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def drop(self, files):
        transfer = self.page.evaluate_handle(
            """(files) => {
                const transfer = new DataTransfer();
                const bytes = (data) => Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
                for (const [name, data] of files) transfer.items.add(new File([bytes(data)], name));
                return transfer;
            }""",
            [[name, base64.b64encode(data).decode()] for name, data in files.items()],
        )
        self.page.dispatch_event("body", "dragover", {"dataTransfer": transfer})
        self.page.dispatch_event("#drop", "drop", {"dataTransfer": transfer})

    def download(self, menu, label):
        self.press(menu)
        with self.page.expect_download() as started:
            self.page.locator(".menu").get_by_text(label, exact=True).click()
        return started.value

    def sees(self, text, among="body", **options):
        expect(self.page.locator(among).get_by_text(text).first).to_be_visible(**options)

    @property
    def id(self):
        return self.page.evaluate("location.hash").rpartition("/")[2]

    def saved(self):
        """The mission in the file, once all that was drawn is there."""
        self.page.evaluate("new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)))")
        expect(self.page.locator(".canvas .stroke")).to_have_count(0)
        expect(self.page.locator(".saved")).to_have_text("Saved")
        return self.server.drawing(self.id)
