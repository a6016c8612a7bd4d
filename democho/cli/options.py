"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

MissionArgument = Annotated[
    str, Argument(metavar="MISSION", help="A shipped mission's name, a .toml or .argos file, or a run folder.")
]
ControllerArgument = Annotated[
    str | None,
    Argument(metavar="[CONTROLLER]", help="A file with an fsm-config string, or a run folder.", show_default=False),
]
Demos = Annotated[
    list[Path] | None, Option("--demos", metavar="PATH", help="Demonstrations to use in place of the mission's own.")
]
Rotation = Annotated[
    float | None,
    Option(
        metavar="DEGREES", help="How far the pictures in --demos are turned, counter-clockwise, if they do not show it."
    ),
]
Force = Annotated[bool, Option("--force", help="Replace the file that --out names, whatever it holds.")]
Seed = Annotated[int | None, Option(min=0, help="Makes the result repeatable.")]
Threads = Annotated[int | None, Option(min=1, help="CPU threads. By default, one per core.")]
Device = Annotated[str, Option(metavar="cpu|cuda", help="Where to simulate.")]
Profile = Annotated[
    str | None, Option(metavar="NAME|FILE", help="standard, pseudo-reality, measured, or a profile file of your own.")
]
