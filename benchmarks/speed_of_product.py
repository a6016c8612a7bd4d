"""The part of speed.py that times what users wait for, on a small input and a large one."""

import base64
import os
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from agreement import cases
from timing import cluttered, cost, enlarged, heading, row

import democho
from democho.inputs.mission_file import write_mission
from democho.methods.preparation import prepare
from democho.mission import Mission
from democho.simulation.position_files import write_csv

SIZES = ("small", "large")
BUDGET = 2000
STUDY = 'format = 1\nrepeats = 2\nbudget = 2000\nmissions = ["{size}.toml"]\n[[methods]]\nmethod = "democho"\n'
COMMANDS = [
    "check {size}.toml --out {size}.png",
    "template {size}.toml --out {size}-template.png",
    "convert {size}.toml --out {size}-copy.toml",
    "simulate {size}.toml controller.fsm",
    "simulate {size}.toml controller.fsm --out {size}.gif",
    "export {size}.toml controller.fsm --out {size}-export",
    "assess {size}.toml {size}.csv",
    f"design {{size}}.toml --budget {BUDGET} --seed 1 --out {{size}}-run",
]
SMALL_ONLY = ["--help", "missions", "compare study.toml --out study", "lesson hebbian-avoidance --out lesson"]
# A small process starts each command, as a child begins with its parent's peak memory. Linux counts it in kilobytes.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
if status := subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL):
    sys.exit(status)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(f"{time.perf_counter() - started:.2f} / {used.ru_utime + used.ru_stime:.2f} / {used.ru_maxrss // 1024}")
"""


@contextmanager
def inputs() -> Iterator[dict[str, Mission]]:
    """In a scratch folder: aac, and aac with ten times the robots and the floor, 100 walls and 100 more patches."""
    missions = {"small": democho.load_mission("aac"), "large": cluttered(enlarged(200), walls=100, patches=100)}
    controller = next(case.controller for case in cases("designed") if case.mission.name == "aac")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("controller.fsm").write_text(str(controller))
        Path("study.toml").write_text(STUDY.format(size="small"))
        for size, mission in missions.items():
            prepare(robots=mission.robots)
            Path(f"{size}.toml").write_text(write_mission(mission))
            write_csv(Path(f"{size}.csv"), [democho.simulate(mission, controller, episodes=10, seed=1).positions])
        yield missions


def run_command(line: str, **environment: str) -> str:
    """Its time by the clock, its CPU time and its peak memory."""
    command = [sys.executable, "-c", MEASURE, sys.executable, "-m", "democho", *line.split()]
    ended = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    return f"failed: {ended.stderr.splitlines()[-1]}" if ended.returncode else ended.stdout.strip()


def commands(options: Namespace) -> None:
    heading("democho …", *(f"{size}: s / CPU s / MB" for size in SIZES))
    with inputs():
        for line in COMMANDS:
            row(line.format(size="M"), *(run_command(line.format(size=size)) for size in SIZES))
        cold = (run_command(f"simulate {size}.toml controller.fsm", NUMBA_CACHE_DIR=f"{size}-cache") for size in SIZES)
        row("simulate, compiling from cold", *cold)
        verify = ["verify small-run --episodes 4"] if shutil.which("argos3") else []
        many = f"simulate small.toml controller.fsm --episodes {options.episodes} --out many.npz"
        many += f" --device {options.device}"
        for line in [*SMALL_ONLY, *verify, many]:
            row(line.replace("small", "M"), run_command(line), "")


def milliseconds(work: Callable[[], object]) -> str:
    spent = cost(work)
    return f"{spent.wall * 1000:,.0f} / {spent.cpu * 1000:,.0f}"


def print_steps(title: str, steps: Callable[[str, Mission], Iterator[tuple[str, Callable[[], object]]]]) -> None:
    """The small input goes through once beforehand, so that no import is timed."""
    with inputs() as missions:
        for _, work in steps("small", missions["small"]):
            work()
        columns = [{name: milliseconds(work) for name, work in steps(size, missions[size])} for size in SIZES]
    heading(title, *(f"{size}: ms / CPU ms" for size in SIZES))
    for name in columns[0]:
        row(name, *(column[name] for column in columns))


def api(_: Namespace) -> None:
    def steps(size: str, mission: Mission) -> Iterator[tuple[str, Callable[[], object]]]:
        controller = democho.load_controller("controller.fsm")
        yield "load_mission", lambda: democho.load_mission(f"{size}.toml")
        yield "load_demonstrations", lambda: democho.load_demonstrations(f"{size}.csv", mission)
        yield "Controller.parse", lambda: democho.Controller.parse(str(controller))
        yield "simulate, 1 episode", lambda: democho.simulate(mission, controller)
        yield "simulate, 100 episodes", lambda: democho.simulate(mission, controller, episodes=100)
        yield "export", lambda: democho.export(mission, controller, Path(tempfile.mkdtemp(dir=".")))
        yield f"design, budget {BUDGET}", lambda: democho.design(mission, budget=BUDGET, seed=1)

    print_steps("democho.…", steps)


def studio(_: Namespace) -> None:
    print_steps("request", studio_requests)


def studio_requests(size: str, mission: Mission) -> Iterator[tuple[str, Callable[[], object]]]:
    from starlette.testclient import TestClient

    from democho.studio.app import create_app
    from democho.studio.planning import Options

    app = create_app(Path(tempfile.mkdtemp(dir=".")).resolve(), Options(budget=BUDGET), "secret")
    with TestClient(app, base_url="http://127.0.0.1", headers={"authorization": "Bearer secret"}) as client:
        yield from requests_of(client, size, mission)


def requests_of(client: Any, size: str, mission: Mission) -> Iterator[tuple[str, Callable[[], object]]]:
    about, replies = {"mission": mission.model_dump(mode="json")}, []

    def request(line: str, run: str = "", **body: Any) -> tuple[str, Callable[[], object]]:
        method, path = line.replace("RUN", run).split()
        return line, lambda: replies.append(client.request(method, path, json=body or None).raise_for_status())

    yield request("GET /")
    yield request("GET /api/examples")
    yield request("PUT /api/drawings/a", revision=None, **about)
    yield from map(request, ["GET /api/drawings", "GET /api/drawings/a", "GET /api/drawings/a/template.png"])
    yield request("POST /api/check", **about)
    yield request("POST /api/objective", **about)
    yield request("POST /api/preview", **about)
    table = base64.b64encode(Path(f"{size}.csv").read_bytes()).decode()
    yield request("POST /api/upload", name="a.csv", data=table, **about)
    yield request("POST /api/runs", drawing="a", cues=False, **about)
    run = replies[-1].json()["runs"][0]
    while client.get(f"/api/runs/{run}/status").json()["state"] not in ("finished", "unfinished"):
        time.sleep(0.5)
    for line in "GET /api/runs", "GET /api/runs/RUN", "GET /api/runs/RUN/status", "GET /api/runs/RUN/best":
        yield request(line, run)
    yield request("GET /api/runs/RUN/result", run)
    yield request("GET /api/runs/RUN/files/report.html", run)
