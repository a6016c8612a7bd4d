"""`democho deploy`."""

import time
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

Folder = Annotated[Path, Argument(metavar="RUN", help="The folder of a run or of an export.", show_default=False)]
Robots = Annotated[
    list[str] | None, Argument(metavar="[ROBOT]...", help="Each as [USER@]HOST[:PORT].", show_default=False)
]
Listed = Annotated[Path | None, Option("--list", metavar="FILE", help="A file with one robot on each line.")]
Program = Annotated[
    Path | None, Option(metavar="FILE", help="democho-host, built for the robots. By default, the one in robots/host/.")
]
AutoMoDe = Annotated[Path | None, Option(metavar="FILE", help="AutoMoDe's program for the robots, to run instead.")]
SshConfig = Annotated[Path | None, Option(metavar="FILE", help="Settings for ssh, in place of ~/.ssh/config.")]
Pause = Annotated[bool, Option("--pause", help="When all are ready, wait for Enter before starting them.")]


def deploy(
    folder: Folder,
    robots: Robots = None,
    listed: Listed = None,
    program: Program = None,
    automode: AutoMoDe = None,
    ssh_config: SshConfig = None,
    pause: Pause = False,
) -> None:
    """Copy a controller to physical e-pucks over SSH, and start and stop them together."""
    from democho.argos.deployment import api
    from democho.argos.deployment.addresses import read_names

    def on_ready() -> None:
        typer.echo("All robots are ready.")
        if pause:
            typer.prompt("Press Enter to start them", default="", show_default=False, prompt_suffix=". ")

    def on_start(seconds: float) -> None:
        typer.echo(f"Started at {time.time():.2f} (Unix time), for {seconds:g} s. Ctrl-C stops them.")

    names = [*(robots or []), *(read_names(listed) if listed else [])]
    api.deploy(
        folder, names, program=program, automode=automode, ssh_config=ssh_config, on_ready=on_ready, on_start=on_start
    )
    typer.echo("All robots have finished.")
