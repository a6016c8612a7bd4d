"""`democho simulate`."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Option

import democho
from democho.cli.options import ControllerArgument, Device, Force, MissionArgument, Profile, Seed, Threads

Out = Annotated[
    Path | None,
    Option(metavar="FILE", help="Final positions as .csv or .npz, or the first episode as a .gif.", show_default=False),
]
LOG_SECONDS = 10  # between lines of progress, so that a long run's log stays short


def simulate(
    mission: MissionArgument,
    controller: ControllerArgument = None,
    episodes: Annotated[int, Option(min=1, help="How many times to run the mission.")] = 1,
    seed: Seed = None,
    out: Out = None,
    threads: Threads = None,
    device: Device = "cpu",
    profile: Profile = None,
    force: Force = False,
) -> None:
    """Run a controller on a mission, and say where the robots end."""
    summary = democho.summarise(
        mission,
        controller,
        episodes=episodes,
        seed=seed,
        out=out,
        force=force,
        profile=profile,
        threads=threads,
        device=device,
        on_progress=id if sys.stderr.isatty() else _logger(episodes),
    )
    print(summary)
    if out:
        print(f"Wrote {out}")


def _logger(episodes: int) -> Callable[[int], None]:
    """An occasional line, for a log that cannot show the bar."""
    began = logged = time.monotonic()

    def log(done: int) -> None:
        nonlocal logged
        if (now := time.monotonic()) - logged > LOG_SECONDS and done < episodes:
            logged, left = now, (now - began) * (episodes - done) / done
            print(f"{done:,} of {episodes:,} episodes, about {left:.0f} s left", file=sys.stderr)

    return log
