"""`democho verify`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import democho
from democho.cli.options import ControllerArgument, Force, Profile, Seed, Threads

PICTURE = "verification.png"
Run = Annotated[str, Argument(metavar="RUN", help="A run folder, or a mission if a controller follows.")]
Picture = Annotated[
    Path | None,
    Option("--out", metavar="FILE.png", help=f"The picture. By default, {PICTURE} in the run folder or here."),
]


def verify(
    run: Run,
    controller: ControllerArgument = None,
    episodes: Annotated[int, Option(help="How many runs in ARGoS, each with its own seed.")] = 40,
    seed: Seed = None,
    out: Picture = None,
    threads: Threads = None,
    profile: Profile = None,
    force: Force = False,
) -> None:
    """Run the export in your own ARGoS, and say whether the fast simulator agrees with it."""
    from democho.core.outputs import OutputFolder

    picture = out or (Path(PICTURE) if controller else None)
    if not sys.stderr.isatty():
        print(f"Running ARGoS {episodes} times", file=sys.stderr)
    found = democho.verify(
        run, controller, episodes=episodes, seed=seed, out=picture, force=force, profile=profile, threads=threads
    )
    print(found)
    print(f"Wrote {picture or OutputFolder(Path(run)).write(PICTURE, found.png)}")
