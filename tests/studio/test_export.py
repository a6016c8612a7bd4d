"""What the studio gives to download."""

import io
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from export_samples import needs_argos
from studio_samples import end_of, studio_client

from democho.argos import export
from democho.argos.printing.floor import full_size_floor
from democho.argos.verification.installation import find_argos
from democho.inputs import load_mission, load_pair


@needs_argos
def test_a_downloaded_export_runs_in_argos(tmp_path):
    if find_argos().target != "epuck-plugin":
        pytest.skip("ARGoS has no e-puck plugin")
    mission = load_mission("homing").replace(robots=6, seconds=20, demonstrations=[{"points": [(0, 0.5), (0.1, 0.5)]}])
    with studio_client(tmp_path / "workspace", budget=2000, threads=1) as client:
        request = {"mission": mission.model_dump(mode="json"), "drawing": "a", "cues": False}
        (id,) = client.post("/api/runs", json=request).json()["runs"]
        assert end_of(client, id) == "finished"
        zipfile.ZipFile(io.BytesIO(client.get(f"/api/runs/{id}/files/export.zip").content)).extractall(tmp_path)
    command = ["argos3", "-n", "-c", "experiment.argos"]
    done = subprocess.run(command, cwd=tmp_path / id / "argos", capture_output=True, text=True, check=True)
    assert done.stdout.count("FINAL epuck") == mission.robots


def test_a_design_gives_its_floor_and_the_hosts_source(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "released/0.1.0/workspace", tmp_path / "workspace")
    export(*load_pair(run := tmp_path / "workspace/runs/bare-with-cues", None), run)
    with studio_client(tmp_path / "workspace") as client:
        floor, archive = (client.get(f"/api/runs/{run.name}/files/{name}") for name in ("floor-a4.pdf", "export.zip"))
    assert floor.content == full_size_floor(load_mission(run), "a4")
    assert f"{run.name}/robots/host/Makefile" in zipfile.ZipFile(io.BytesIO(archive.content)).namelist()
