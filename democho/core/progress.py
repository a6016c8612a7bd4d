"""A bar for a long call, in a notebook or a terminal. It is gone when the call ends."""

import html
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Protocol

INTERVAL = 0.1  # seconds between updates, as Jupyter drops the output of a cell that sends too many
Draw = Callable[[int, str], object]  # how much is done, and the words beside the bar


class Advance(Protocol):
    def __call__(self, done: int, doing: str = ...) -> None: ...


@contextmanager
def progress_bar(doing: str, total: int | None = None, unit: str = "", *, shown: bool = True) -> Iterator[Advance]:
    """Without a `total`, it shows only that work goes on. In a pipe or a file it shows nothing."""
    bar = _in_cell if _in_notebook() else _in_terminal if sys.stderr and sys.stderr.isatty() else None
    with bar(total) if bar and shown else nullcontext(lambda done, words: None) as draw:
        said, due = "", 0.0

        def advance(done: int, doing: str = doing) -> None:
            nonlocal said, due
            if doing != said or done == total or time.monotonic() >= due:
                said, due = doing, time.monotonic() + INTERVAL
                draw(done, f"{doing}: {done:,} of {total:,} {unit}" if total else doing)

        advance(0)
        yield advance


def _in_notebook() -> bool:
    """IPython in a terminal has no kernel."""
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


@contextmanager
def _in_cell(total: int | None) -> Iterator[Draw]:
    """Plain HTML, as the bars of Rich and tqdm need ipywidgets here."""
    from IPython.display import display

    def draw(done: int, words: str) -> None:
        amount = f' value="{done}" max="{total}"' if total else ""
        markup = f'<progress{amount} style="width: 20em; vertical-align: middle"></progress> {html.escape(words)}'
        output.update({"text/html": markup, "text/plain": words}, raw=True)

    output = display({"text/plain": ""}, raw=True, display_id=True)
    try:
        yield draw
    finally:
        output.update({"text/plain": ""}, raw=True)


@contextmanager
def _in_terminal(total: int | None) -> Iterator[Draw]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(bar_width=16), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    # What is printed meanwhile goes above the bar, unless it is meant for a file.
    options = {"transient": True, "redirect_stdout": sys.stdout.isatty()}
    with Progress(*columns, console=Console(stderr=True), refresh_per_second=5, **options) as bar:  # type: ignore[arg-type]
        task = bar.add_task("", total=total)
        yield lambda done, words: bar.update(task, completed=done, description=words)
