"""`democho repeat`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

import democho
from democho.cli.options import Threads

NOT_THE_SAME = 1


def repeat(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder of a finished design. It is only read.")],
    threads: Threads = None,
    device: Annotated[str | None, Option(metavar="cpu|cuda", help="In place of the recorded one.")] = None,
) -> None:
    """Design again with a run's recorded settings. Exit with 0 if the result is the same, and with 1 if not."""
    from democho.cli.outcome import progress_logger
    from democho.mission.summary import printable

    found = democho.repeat(run, threads=threads, device=device, on_progress=progress_logger())
    echo("\n".join(map(printable, str(found).splitlines())))
    if not found.same:
        raise Exit(NOT_THE_SAME)
