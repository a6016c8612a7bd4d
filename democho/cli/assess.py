"""`democho assess`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from democho.cli.options import Demos, Device, Force, MissionArgument, Profile, Rotation, Threads
from democho.cli.track_options import FrameRate, Mirror, Scale, Shift, Turn, frame_of


def assess(
    mission: MissionArgument,
    subject: Annotated[
        list[str] | None,
        Argument(
            metavar="[CONTROLLER|POSITIONS...]",
            help="A controller's file, its fsm-config string, or a run folder. Or a tracker's files or folders, with "
            "last positions or whole tracks, or pictures. A run folder as MISSION gives its own controller.",
            show_default=False,
        ),
    ] = None,
    controller: Annotated[
        str | None,
        Option(metavar="RUN|FILE", help="The controller that tracked robots ran, to simulate it from their starts."),
    ] = None,
    demos: Demos = None,
    rotation: Rotation = None,
    objective: Annotated[
        Path | None,
        Option(metavar="RUN|FILE", help="Score by this learned objective too. A run folder as MISSION gives its own."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write the report, as HTML, to this file.")] = None,
    force: Force = False,
    profile: Profile = None,
    frame_rate: FrameRate = None,
    mirror: Mirror = False,
    scale: Scale = 1,
    turn: Turn = 0,
    shift: Shift = (0, 0),
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Give the verdict for a controller, or for positions from anywhere, such as a lab's tracker."""
    from democho.assessment.tracked import TrackedAssessment
    from democho.cli.tracked_runs import print_tracked
    from democho.cli.verdict import print_assessment
    from democho.runs import assessing

    found = assessing.assess(
        mission,
        subject or None,
        controller=controller,
        demos=demos,
        profile=profile,
        objective=objective,
        frame_rate=frame_rate,
        frame=frame_of(mirror, scale, turn, shift),
        out=out,
        force=force,
        rotation=rotation,
        threads=threads,
        device=device,
    )
    if as_json:
        echo(found.model_dump_json(indent=2, exclude=None if found.variations else {"variations"}))
    elif isinstance(found, TrackedAssessment):
        print_tracked(found, out)
    else:
        print_assessment(found, out)
