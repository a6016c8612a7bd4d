"""The command line. Each command is a module that imports the heavy libraries only when it runs."""

import gc
import io
import sys
from typing import Annotated

import typer

import democho
from democho.cli.assess import assess
from democho.cli.calibrate import calibrate
from democho.cli.check import check
from democho.cli.compare import compare
from democho.cli.convert import convert
from democho.cli.deploy import deploy
from democho.cli.design import design
from democho.cli.export import export
from democho.cli.figures import figures
from democho.cli.lesson import lesson
from democho.cli.missions import missions
from democho.cli.repeat import repeat
from democho.cli.simulate import simulate
from democho.cli.studio import studio
from democho.cli.template import template
from democho.cli.verify import verify
from democho.core.errors import InputError, explain

app = typer.Typer(
    help="Draw where a robot swarm should end up, and get the controller that takes it there.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

for command in (
    studio,
    design,
    assess,
    simulate,
    export,
    verify,
    calibrate,
    deploy,
    compare,
    figures,
    repeat,
    check,
    missions,
    template,
    convert,
    lesson,
):
    # An fsm-config string begins with a dash, and is no option.
    app.command(context_settings={"ignore_unknown_options": command in (assess, calibrate)})(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"democho {democho.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """The options that come before a command."""


def _allow_any_character() -> None:
    """Windows gives pipes and files a code page that lacks most characters, so they get UTF-8 instead."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def main() -> None:
    _allow_any_character()
    gc.set_threshold(100_000)  # imports and searches make millions of objects and few cycles
    try:
        app()
    except (InputError, OSError) as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        sys.exit(2)
