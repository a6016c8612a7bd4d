"""`democho figures`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def figures(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder of a finished design.")],
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to write them. By default, RUN/figures.")] = None,
) -> None:
    """Write a design's state diagram, objective and final positions as PDF and SVG, for a paper."""
    from democho.runs.paper_figures import save_figures

    for path in save_figures(run, out):
        print(path)
