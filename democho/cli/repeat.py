"""`democho repeat`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, echo

from democho.cli.options import Threads

if TYPE_CHECKING:
    from democho.methods.records import Progress

NOT_THE_SAME = 1


def repeat(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder of a finished design. It is only read.")],
    threads: Threads = None,
    device: Annotated[str | None, Option(metavar="cpu|cuda", help="In place of the recorded one.")] = None,
) -> None:
    """Design again with a run's recorded settings. Exit with 0 if the result is the same, and with 1 if not."""
    from democho.mission.summary import printable
    from democho.runs import repeating

    stages: list[str] = []

    def tell(progress: "Progress") -> None:
        if [progress.stage] != stages[-1:]:
            stages.append(progress.stage)
            echo(f"{progress.stage}: {progress.episodes:,} of at most {progress.budget:,} episodes", err=True)

    found = repeating.repeat(run, threads=threads, device=device, on_progress=tell)
    echo("\n".join(map(printable, str(found).splitlines())))
    if not found.same:
        raise Exit(NOT_THE_SAME)
