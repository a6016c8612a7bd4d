"""Fill in the templates. Whatever a user wrote stays text."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from democho_sim import robot, tuning


def without_controls(text: str) -> str:
    """XML has no way to hold most control characters, even escaped."""
    return "".join(character if character.isprintable() else " " for character in text)


def lua_string(text: str) -> str:
    """A quoted string on one line, which is therefore safe in a comment too."""
    return '"' + without_controls(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def number(value: float) -> str:
    return f"{round(value, 12) + 0.0:.9g}"  # without a negative zero, or the dust that a rotation leaves


def numbers(values: Iterable[float]) -> str:
    return ",".join(map(number, values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("democho_argos", ""),
        autoescape=select_autoescape(["argos.j2", "xml.j2"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(without_controls=without_controls, lua=lua_string, number=number, numbers=numbers)
    environment.globals.update(model=robot, tuning=tuning)  # the constants that the simulator has too
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(f"templates/{template}.j2").render(values)
