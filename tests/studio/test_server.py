"""The studio's server, without a browser."""

import base64
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
from studio_samples import end_of, studio_client

from democho.controller import Controller
from democho.controller.machine import RANDOM_WALK
from democho.inputs import load_mission
from democho.mission import Mission, Stroke
from democho.objective.sketch import Sketch
from democho.runs import Run
from democho.runs.plan import make_plan
from democho.simulation import Simulator
from democho.studio import guard
from democho.studio.designs import MOST_AT_ONCE
from democho.studio.history import Origin
from democho.studio.planning import AnsweredDrawing
from democho.studio.secret import opener, secret_for

BLANK = Mission().model_dump(mode="json")


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture
def client(workspace):
    return studio_client(workspace, budget=2_000_000, threads=1)


def save(client, id="a", revision=None, **changes):
    return client.put(f"/api/drawings/{id}", json={"revision": revision, "mission": BLANK | changes})


def upload(client, name, data, **fields):
    body = {"name": name, "data": base64.b64encode(data).decode(), "mission": BLANK, **fields}
    return client.post("/api/upload", json=body)


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.invalid"},
        {"host": "127.0.0.1.example.invalid:8765"},
        {"origin": "http://example.invalid"},
        {"origin": "http://127.0.0.1:9999"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, workspace, headers):
    assert client.get("/api/about", headers=headers).status_code == 403
    assert client.put("/api/drawings/a", json={"revision": None, "mission": BLANK}, headers=headers).status_code == 403
    assert not (workspace / "missions").exists()


def test_its_own_pages_are_served_and_may_load_nothing_else(client):
    page = client.get("/", headers={"host": "localhost:9000", "origin": "http://localhost:9000"})
    assert "democho studio" in page.text
    assert "default-src 'self'" in page.headers["content-security-policy"]


@pytest.mark.parametrize("given", ["", "Bearer ", "Bearer other", "secret"])
def test_without_the_secret_nothing_is_read_or_changed(client, workspace, given):
    client.headers["authorization"] = given
    assert client.get("/api/drawings").status_code == save(client).status_code == 401
    assert not (workspace / "missions").exists()
    assert "set-cookie" not in client.get("/?token=secret").headers


@pytest.mark.skipif(sys.platform != "linux", reason="it sets where Linux keeps a user's state")
def test_the_secret_is_private_lasts_and_is_for_one_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    secret = secret_for(tmp_path / "a")
    assert secret == secret_for(tmp_path / "a") != secret_for(tmp_path / "b")
    with opener(tmp_path / "a", f"http://127.0.0.1:8765/?token={secret}") as address:
        assert secret not in address
        assert [path.stat().st_mode & 0o777 for path in tmp_path.rglob("*") if path.is_file()] == [0o600] * 2
    assert not list((tmp_path / "a").iterdir())


def test_a_drawing_keeps_its_answers_and_designs_when_renamed_removed_and_restored(client, workspace):
    answers = {"format": 2, "floor_fixed": True, "modules": "chocolate", "emphasis": {"even spread": 3}}
    save(client, name="Two cats")
    client.put("/api/drawings/a/answers", json=answers)
    client.app.state.studio.history.create([(make_plan([load_mission("aac")]), Origin(drawing="a"))])
    assert [client.post(f"/api/drawings/{id}/rename").json() for id in ("a", "two-cats")] == ["two-cats"] * 2
    assert client.post("/api/drawings/two-cats/duplicate").json() == "two-cats-copy"
    client.delete("/api/drawings/two-cats")
    client.delete("/api/runs/aac")
    removed = client.get("/api/removed").json()
    assert ([card["id"] for card in removed["drawings"]], removed["runs"]) == (["two-cats"], ["aac"])
    client.post("/api/drawings/two-cats/restore")
    client.post("/api/runs/aac/restore")
    assert sorted(path.stem for path in workspace.glob("*/*.toml")) == ["two-cats", "two-cats-copy"]
    assert [client.get(f"/api/drawings/{id}/answers").json() for id in ("two-cats", "two-cats-copy")] == [answers] * 2
    assert [run["id"] for run in client.get("/api/drawings/two-cats/runs").json()] == ["aac"]


def test_its_own_files_are_taken_or_explained(client):
    save(client, walls=[{"centre": (0, 0), "size": (1, 0.1)}], demonstrations=[{"points": [(0, 0)]}])
    crossed = client.get("/api/drawings/a/mission.toml").content
    assert upload(client, "a.toml", crossed).json()["mission"]["demonstrations"][0]["points"] == [[0, 0]]
    assert "program for ARGoS" in upload(client, "controller.lua", b"local x, y = 1, 2").json()["error"]
    assert "learned objective" in upload(client, "objective.toml", b"format = 1\n[[goals]]\n").json()["error"]
    assert "cannot be read" in upload(client, "a.zip", b"PK").json()["error"]
    assert "playback" in upload(client, "best.txt", b"--extended 1 --states 1 --s0 1").json()


def test_the_objective_is_worded_with_the_users_emphasis(client):
    def objective(**emphasis):
        wish = {"mission": load_mission("blob").model_dump(mode="json"), "answers": {"emphasis": emphasis}}
        return client.post("/api/objective", json=wish).json()

    (goal,) = objective()["goals"]
    first, *others = (term["landmark"] for term in goal["terms"])
    assert objective(**{first: 0})["goals"][0]["sentence"] != goal["sentence"]
    assert "Switch one on" in objective(**dict.fromkeys([first, *others], 0))["problem"]


def test_a_preview_improves_for_a_while_and_the_design_goes_on_from_it(client):
    mission = load_mission("homing").replace(seconds=30, demonstrations=load_mission("homing").demonstrations[:1])
    wish, shown = {"mission": mission.model_dump(mode="json")}, [{"last": False}]
    while not shown[-1]["last"]:
        shown.append(client.post("/api/preview", json=wish).json())
    best = Controller.parse(shown[-1]["controller"])
    stage, simulator = Sketch(mission).stages[0], Simulator(mission, threads=1)
    found, chance = (stage.distance(simulator.run([c] * 16, range(16)).positions).mean() for c in (best, RANDOM_WALK))
    assert found < 0.7 * chance
    settings = client.app.state.studio.planner.plan(AnsweredDrawing.model_validate(wish)).settings
    assert (settings.start, settings.modules, shown[-1]["cued"]) == (str(best), "extended", False)


def test_requests_are_capped(client, monkeypatch):
    monkeypatch.setattr(guard, "MOST_BYTES", 1000)
    assert client.post("/api/check", content=b" " * 1001).status_code == 413
    assert client.post("/api/check", content=iter([b"{}"])).status_code == 411


@pytest.mark.parametrize("content", [b"", b"[]", b'{"mission": {"robots": NaN}}', b'{"mision": {}}', b"[" * 100_000])
def test_a_malformed_request_gets_a_message(client, content):
    reply = client.post("/api/check", content=content)
    assert reply.status_code == 400
    assert reply.json()["error"]


def test_a_drawing_is_the_file_that_the_command_line_reads(client, workspace):
    example = client.get("/api/examples/aac").json()
    assert not (workspace / "missions").exists()
    save(client, example["id"], **example["mission"])
    assert load_mission(workspace / "missions" / "aac.toml") == load_mission("aac")
    assert client.get("/api/examples/aac").json()["id"] == "aac-2"


def test_stale_saves_become_copies_and_a_repeated_one_does_not(client):
    revision = save(client).json()["revision"]
    with ThreadPoolExecutor(4) as pool:
        ids = list(pool.map(lambda robots: save(client, revision=revision, robots=robots).json()["id"], range(1, 5)))
    assert [client.get(f"/api/drawings/{id}").json()["mission"]["robots"] for id in ids] == [1, 2, 3, 4]
    assert save(client, revision=revision, robots=ids.index("a") + 1).json()["id"] == "a"


def test_a_removed_drawing_goes_to_the_trash_and_a_broken_one_is_named(client, workspace):
    save(client, robots=7)
    (workspace / "missions" / "broken.toml").write_text("format = 1\nrobot = 3\n")
    client.delete("/api/drawings/a")
    assert load_mission(workspace / "trash" / "a.toml").robots == 7
    (card,) = client.get("/api/drawings").json()
    assert "Did you mean 'robots'?" in card["error"]


def test_nothing_outside_the_workspace_is_read_or_written(client, workspace, tmp_path):
    outside = tmp_path / "outside.toml"
    outside.write_text("format = 1\n")
    (tmp_path / "marks.csv").write_text("x,y\n0.1,0.2\n")
    referring = f"format = 1\n[[demonstrations]]\nfile = '{tmp_path / 'marks.csv'}'\n"
    save(client)
    (workspace / "missions" / "link.toml").symlink_to(outside)
    (workspace / "missions" / "referring.toml").write_text(referring)

    assert "not followed" in upload(client, "m.toml", referring.encode()).json()["error"]
    assert "not followed" in client.get("/api/drawings/referring").json()["error"]
    assert client.get("/api/drawings/link").status_code == save(client, "link").status_code == 404
    assert save(client, "..%5C..%5Coutside").status_code == client.get("/api/runs/%2e%2e").status_code == 404
    assert client.get("/api/examples/outside.toml").status_code == 400
    assert outside.read_text() == "format = 1\n"

    run = Run.create(workspace / "runs" / "theirs", make_plan([load_mission("aac")]))
    (run.folder / "report.html").symlink_to(outside)
    assert client.get("/api/runs/theirs/files/report.html").status_code == 404
    assert "leads out of the workspace" in client.post("/api/runs/theirs/resume").json()["error"]


def test_saving_keeps_the_comments_of_a_mission_written_by_hand(client, workspace):
    path = workspace / "missions" / "lab.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(
        "# Our lab\nformat = 1\nrobots = 15  # all that work\n\n# Home\n[[patches]]\nshape = 'circle'\n"
        "centre = [0.6, -0.5]  # measured\nradius = 0.3\ncolour = 'black'\n\n"
        "[[demonstrations]]\npoints = [\n  [0.6, -0.5],  # the leader\n  [0.7, -0.4],\n]\n"
    )
    drawing = client.get("/api/drawings/lab").json()
    mission = drawing["mission"] | {"robots": 12, "seconds": 60, "lights": [{"position": [0, 1.4]}]}
    mission["patches"] = [mission["patches"][0] | {"centre": [0.5, -0.5]}, mission["patches"][0]]
    mission["patches"][1] = mission["patches"][1] | {"colour": "white"}
    mission["demonstrations"][0] |= {"strokes": [{"points": [[0, 0], [0.5, 0]]}], "avoid": True}
    mission["demonstrations"][0]["points"].pop()
    for _ in range(2):
        assert (
            client.put("/api/drawings/lab", json={"revision": drawing["revision"], "mission": mission}).json()["id"]
            == "lab"
        )
    assert path.read_text().count("#") == 5
    saved = load_mission(path)
    assert (saved.robots, saved.seconds, len(saved.patches), len(saved.demonstrations[0].strokes)) == (12, 60, 2, 1)


def test_a_dropped_folder_may_hold_a_readme(client):
    assert upload(client, "README.md", b"Our marks", in_folder=True).json() == {}
    assert upload(client, "README.md", b"Our marks").status_code == 400


@pytest.mark.parametrize("count", [2, 33, 34, 200])
def test_a_long_stroke_is_widened_without_gaps(count):
    points = np.random.default_rng(0).normal(0, 0.05, (count, 2)).cumsum(0)
    widened, whole = Stroke(points=points.tolist(), width=0.04).geometry, shapely.LineString(points)
    assert widened.covers(whole.buffer(0.019))
    assert whole.buffer(0.021).covers(widened)


def test_a_damaged_floor_picture_is_named(client):
    save(client, floor_image={"png": "abcde", "size": (1, 1)})
    assert "floor_image" in client.get("/api/drawings/a/template.png").json()["error"]


def test_a_walled_off_mark_is_named(client):
    mission = BLANK | {
        "walls": [{"centre": (0, 0), "size": (3, 0.05)}],
        "start_regions": [{"shape": "circle", "centre": (0, -0.6), "radius": 0.5}],
        "demonstrations": [{"points": [(0, 0.5), (0, -0.5)]}],
    }
    ((point, reason),) = client.post("/api/check", json={"mission": mission}).json()["marks"]
    assert (point, "walled off" in reason) == ([0, 0.5], True)
    assert client.post("/api/runs", json={"mission": mission, "drawing": "a"}).status_code == 400


def test_designs_are_capped_and_closing_keeps_their_best(client, workspace):
    request = {"mission": load_mission("aac").model_dump(mode="json"), "drawing": "aac"}
    with client:
        ids = [client.post("/api/runs", json=request).json()["runs"][0] for _ in range(MOST_AT_ONCE)]
        assert client.post("/api/runs", json=request).status_code == 429
        assert client.delete(f"/api/runs/{ids[0]}").status_code == 429
        while not all("best" in (status := client.get(f"/api/runs/{id}/status").json()) for id in ids):
            assert status["state"] in ("waiting", "compiling", "designing")
            time.sleep(0.05)
    assert [Run.open(folder).result.stopped_early for folder in (workspace / "runs").iterdir()] == [True] * len(ids)


def test_the_cues_shown_are_designed_for_and_both_outcomes_finish_after_a_stop(workspace):
    wish = {
        "mission": BLANK | {"robots": 4, "seconds": 20, "demonstrations": [{"strokes": [{"points": [(0.5, 0.4)]}]}]}
    }
    with studio_client(workspace, budget=2000, threads=1) as client:
        assert client.post("/api/runs", json=wish | {"drawing": "a"}).json().keys() == {"lack"}
        shown = client.post("/api/cues", json=wish).json()
        ids = client.post("/api/runs", json=wish | {"drawing": "a", "cues": True}).json()["runs"]
        client.post(f"/api/runs/{ids[0]}/stop")
        assert [end_of(client, id) for id in ids][1] == "unfinished"
        client.post(f"/api/runs/{ids[0]}/resume")
        assert [end_of(client, id) for id in ids] == ["finished"] * 2
        lamps = client.post("/api/cues", json=wish | {"answers": {"floor_fixed": True}}).json()["mission"]
    cued, plain = (Run.open(workspace / "runs" / id) for id in ids)
    assert cued.mission.model_dump(mode="json") == shown["mission"]
    assert (cued.finished, cued.result.cues.unchanged) == (True, plain.result.assessment)
    assert (lamps["patches"], bool(lamps["lights"])) == ([], True)


def test_a_port_that_is_taken_gets_one_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = ["studio", "--no-browser", "--workspace", str(tmp_path), "--port", str(taken.getsockname()[1])]
        done = subprocess.run([sys.executable, "-m", "democho", *command], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert "Choose another with --port" in done.stderr
