"""Run another version of democho beside this one."""

import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

THIS = Path(__file__).resolve().parents[1]


@contextmanager
def importing_from(checkout: Path) -> Iterator[dict[str, str]]:
    """The variables under which a new Python process imports the checkout's packages."""
    packages = tomllib.loads((checkout / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["package-dir"]
    with tempfile.TemporaryDirectory() as path:
        for name, folder in packages.items():
            Path(path, name).symlink_to((checkout / folder).resolve())
        yield {"PYTHONPATH": path}
