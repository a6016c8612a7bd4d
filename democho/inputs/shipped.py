"""The missions and demonstrations that come with democho."""

from importlib import resources
from pathlib import Path

from democho.core.errors import InputError, did_you_mean


def _folder(package: str) -> Path:
    return Path(str(resources.files(package)))


def shipped_missions() -> list[str]:
    return sorted(path.stem for path in _folder("democho_missions").glob("*.toml"))


def _known(name: object) -> str:
    if name not in shipped_missions():
        raise InputError(f"no shipped mission is called {name!r}. {did_you_mean(str(name), shipped_missions())}")
    return str(name)


def mission_path(name: object) -> Path:
    return _folder("democho_missions") / f"{_known(name)}.toml"


def demonstrations_path(name: object) -> Path:
    return _folder("democho_demonstrations") / _known(name)
