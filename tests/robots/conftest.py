import shutil
import subprocess
from pathlib import Path

import pytest
from export_samples import AWKWARD, STOP

import democho


@pytest.fixture(scope="session")
def host(tmp_path_factory):
    """The exported host, built for this computer on a stand-in robot."""
    if not (shutil.which("g++") and shutil.which("pkg-config")):
        pytest.skip("g++ or pkg-config is not on PATH")
    queries = (["pkg-config", "--cflags", "--libs", name] for name in ("lua5.3", "lua5.2"))
    lua = next(filter(None, (subprocess.run(query, capture_output=True, text=True).stdout for query in queries)), None)
    if not lua:
        pytest.skip("the headers of Lua 5.2 or 5.3 are not installed")
    democho.export(AWKWARD["tiny"], STOP, folder := tmp_path_factory.mktemp("host"))
    sources = ["main.cpp", "script.cpp", Path(__file__).with_name("stand_in_epuck.cpp")]
    command = ["g++", "-std=gnu++98", "-Wall", "-Werror", "-pthread", "-I.", *sources, "-o", "host", *lua.split()]
    subprocess.run(command, cwd=folder / "robots/host", check=True)
    return folder / "robots/host/host"
