"""`democho calibrate`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import democho
from democho.cli.options import Force, MissionArgument, Seed, Threads
from democho.cli.track_options import FrameRate, Mirror, Scale, Shift, Turn, frame_of

Rest = Annotated[
    list[str] | None,
    Argument(
        metavar="[CONTROLLER] TRACKS",
        show_default=False,
        help="The controller that the robots ran, unless MISSION is its run folder. Then the tracker's files.",
    ),
]
Start = Annotated[
    str | None, Option(metavar="NAME|FILE", help="The profile to start from, in place of the mission's own.")
]


def calibrate(
    mission: MissionArgument,
    rest: Rest = None,
    out: Annotated[Path | None, Option(metavar="FILE.toml", help="Write the profile here, for --profile.")] = None,
    force: Force = False,
    profile: Start = None,
    seed: Seed = None,
    threads: Threads = None,
    frame_rate: FrameRate = None,
    mirror: Mirror = False,
    scale: Scale = 1,
    turn: Turn = 0,
    shift: Shift = (0, 0),
) -> None:
    """Fit a profile to tracks of your own robots, so that the simulator behaves as they do."""
    if not sys.stderr.isatty():
        print("Fitting a profile to the tracks", file=sys.stderr)
    found = democho.calibrate(
        mission,
        rest[0] if rest else [],
        rest[1:] if rest else [],
        out=out,
        force=force,
        profile=profile,
        frame_rate=frame_rate,
        frame=frame_of(mirror, scale, turn, shift),
        seed=seed,
        threads=threads,
    )
    print(found)
    print(f"\nWrote {out}. Use it with --profile." if out else "\nTo keep this profile, add --out FILE.toml.")
