"""`democho assess`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from democho.cli.options import Demos, Device, MissionArgument, Profile, Rotation, Threads


def assess(
    mission: MissionArgument,
    positions: Annotated[
        list[Path],
        Argument(
            metavar="POSITIONS...",
            help="Tables of last positions or whole tracks, or pictures; a `run` column or a file each.",
        ),
    ],
    demos: Demos = None,
    rotation: Rotation = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    profile: Profile = None,
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Give the verdict for positions from anywhere, such as a lab's tracker."""
    from democho.assessment.tracked import assess_tracked
    from democho.cli.verdict import print_verdict
    from democho.inputs import load_mission
    from democho.inputs.tracks import Tracks

    loaded = load_mission(mission, demos=demos, profile=profile, rotation=rotation)
    tracks = Tracks(positions, loaded, rotation=rotation)
    assessment = assess_tracked(loaded, tracks.runs, tracks.notes, threads=threads, device=device)
    if as_json:
        echo(assessment.model_dump_json(indent=2, exclude={"variations"}))
    else:
        print_verdict(assessment)
