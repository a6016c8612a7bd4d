"""The command line. Each command is a module that imports the heavy libraries only when it runs."""

import gc
import sys

import typer

from democho.cli.assess import assess
from democho.cli.check import check
from democho.cli.compare import compare
from democho.cli.convert import convert
from democho.cli.design import design
from democho.cli.export import export
from democho.cli.lesson import lesson
from democho.cli.missions import missions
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

for command in (studio, design, assess, simulate, export, verify, compare, check, missions, template, convert, lesson):
    app.command()(command)


def main() -> None:
    gc.set_threshold(100_000)  # imports and searches make millions of objects and few cycles
    try:
        app()
    except (InputError, OSError) as error:
        print(f"Error: {explain(error)}", file=sys.stderr)
        sys.exit(2)
