"""`democho verify`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from democho.cli.options import ControllerArgument, Force, Profile, Seed, Threads
from democho.core.errors import InputError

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
    from democho.argos.verification.installation import find_argos
    from democho.core.files import write_file
    from democho.core.outputs import OutputFolder, check_new_file, remember_file
    from democho.inputs import load_pair

    if out and (out.suffix.lower() != ".png" or out.is_dir()):
        raise InputError(f"{out}: --out takes the name of a .png file.")
    mission, machine = load_pair(run, controller, profile)
    picture, in_run_folder = out or Path("." if controller else run, PICTURE), not (out or controller)
    if not in_run_folder:
        check_new_file(picture, force)
    installation = find_argos()

    from rich.console import Console
    from rich.progress import Progress

    from democho.argos.verification import api, summary
    from democho.simulation.api import new_seed

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(doing := f"Running ARGoS {episodes} times", total=episodes)
        if bar.disable:
            print(doing, file=sys.stderr)
        verification = api.verify(
            mission,
            machine,
            installation,
            episodes=episodes,
            seed=new_seed() if seed is None else seed,
            threads=threads,
            done=lambda: bar.advance(task),
        )
    print(summary.summarise(verification, threads))
    if in_run_folder:
        OutputFolder(picture.parent).write(PICTURE, summary.picture_png(verification))
    else:
        write_file(picture, summary.picture_png(verification))
        remember_file(picture)
    print(f"Wrote {picture}")
