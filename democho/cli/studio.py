"""`democho studio`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

import democho
from democho.cli.options import Device, Profile, Threads
from democho.core.limits import LEAST_BUDGET, MOST_BUDGET


def studio(
    port: Annotated[
        int | None, Option(min=0, max=65535, metavar="N", help="By default 8765, or a free port if that is taken.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    workspace: Annotated[Path, Option(metavar="DIR", help="Where drawings and designs are kept.")] = Path(
        "democho-studio"
    ),
    budget: Annotated[
        int | None, Option(min=LEAST_BUDGET, max=MOST_BUDGET, metavar="EPISODES", help="For each design's search.")
    ] = None,
    modules: Annotated[
        Literal["extended", "chocolate"],
        Option(help="For drawings that do not choose. Only chocolate's modules run on stock AutoMoDe."),
    ] = "extended",
    threads: Threads = None,
    device: Device = "cpu",
    profile: Profile = None,
) -> None:
    """Draw a swarm in the browser, and design its controller there."""
    democho.open_studio(
        workspace,
        port=port,
        browser=not no_browser,
        budget=budget,
        modules=modules,
        threads=threads,
        device=device,
        profile=profile,
        wait=True,
    )
