import ast
import os
import shlex
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, version
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import democho
from democho.core.shell import command_line

ROOT = Path(__file__).parent.parent
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT, SETUPTOOLS = PYPROJECT["project"], PYPROJECT["tool"]["setuptools"]


def python(*arguments, **environment):
    ended = subprocess.run([sys.executable, *arguments], capture_output=True, env=os.environ | environment)
    return ended.returncode, (ended.stdout + ended.stderr).decode()


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_the_wheel_takes_every_module_and_data_file():
    for package, folder in SETUPTOOLS["package-dir"].items():
        top = ROOT / folder
        files = {path for path in top.rglob("*") if path.is_file() and "__pycache__" not in path.parts}
        needed = {".".join([package, *path.parent.relative_to(top).parts]) for path in files if path.suffix == ".py"}
        assert needed <= set(SETUPTOOLS["packages"])
        data = {path for pattern in SETUPTOOLS["package-data"]["*"] for path in top.glob(pattern)}
        assert {path for path in files if path.suffix != ".py"} <= data


def test_every_library_that_the_product_imports_is_declared():
    extras = [lines for name, lines in PROJECT["optional-dependencies"].items() if name not in ("test", "lint")]
    lines = [line for group in (PROJECT["dependencies"], *extras) for line in group]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    sources = [path for folder in SETUPTOOLS["package-dir"].values() for path in (ROOT / folder).rglob("*.py")]
    imported = {package for path in sources for package in imported_packages(path)}
    libraries = imported - sys.stdlib_module_names - set(SETUPTOOLS["package-dir"])
    providers = packages_distributions()
    assert "numpy" in libraries
    assert [
        name for name in libraries if declared.isdisjoint(map(canonicalize_name, [name, *providers.get(name, [])]))
    ] == []


@pytest.mark.parametrize(
    ("system", "machine", "newest"), [("darwin", "x86_64", "0.62.1"), ("darwin", "arm64", "0.68.1")]
)
def test_a_mac_gets_a_numba_that_has_a_wheel(system, machine, newest):
    allowed = ["0.61.0", "0.62.1", "0.63.0", "0.68.1"]
    for needed in map(Requirement, PROJECT["dependencies"]):
        applies = not needed.marker or needed.marker.evaluate({"sys_platform": system, "platform_machine": machine})
        if needed.name == "numba" and applies:
            allowed = list(needed.specifier.filter(allowed))
    assert allowed[-1] == newest


def test_the_command_line_starts_without_the_heavy_libraries():
    code = "import sys, democho.cli; print(*{'numpy', 'numba', 'pydantic', 'rich', 'shapely'} & set(sys.modules))"
    assert python("-c", code) == (0, os.linesep)


def test_the_version_is_the_installed_one():
    assert democho.__version__ == version("democho")
    assert python("-m", "democho", "--version") == (0, f"democho {version('democho')}{os.linesep}")


def test_dir_lists_the_public_names_and_only_names_that_exist():
    assert {"design", "Mission", "__version__"} <= set(dir(democho))
    assert [name for name in dir(democho) if not hasattr(democho, name)] == []
    assert not hasattr(democho, "desing")


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_piped_output_is_utf_8_whatever_the_code_page(tmp_path, encoding):
    mission = tmp_path / "mission.toml"
    mission.write_text('format = 1\nname = "Σμήνος ±"\n', encoding="utf-8")
    status, output = python("-m", "democho", "check", mission, "--out", tmp_path / "a.png", PYTHONIOENCODING=encoding)
    assert (status, "Σμήνος ±" in output, "×" in output) == (0, True, True)
    status, output = python("-m", "democho", "check", "Σμήνος.toml", PYTHONIOENCODING=encoding)
    assert (status, "Σμήνος.toml" in output) == (2, True)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\runs\aac-1", r"C:\runs\aac-1"),
        (r"my runs\aac", r'"my runs\aac"'),
        ("R&D", '"R&D"'),
        ("it's", '"it\'s"'),
        ("my runs\\", r'"my runs\\"'),
        ("", '""'),
    ],
)
def test_a_command_is_quoted_for_the_platforms_shell(monkeypatch, word, quoted):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line("democho", "--resume", word) == f"democho --resume {quoted}"
    monkeypatch.setattr(sys, "platform", "linux")
    assert shlex.split(command_line("democho", "--resume", word)) == ["democho", "--resume", word]


@pytest.mark.parametrize("folder", ["benchmarks", "scripts"])
def test_every_name_that_a_script_takes_from_democho_exists(folder):
    """CI runs none of them, so a name that moves would break them unseen."""
    for file in (Path(__file__).parents[1] / folder).glob("*.py"):
        for line in ast.parse(file.read_text("utf-8")).body:
            if isinstance(line, ast.ImportFrom) and line.module.startswith("democho"):
                exec(ast.unparse(line), {})
