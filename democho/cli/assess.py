"""`democho assess`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from democho.cli.options import Demos, Device, Force, MissionArgument, Profile, Rotation, Threads
from democho.core.errors import InputError

if TYPE_CHECKING:
    from democho.objective.terms import LearnedObjective


def assess(
    mission: MissionArgument,
    subject: Annotated[
        list[str] | None,
        Argument(
            metavar="[CONTROLLER|POSITIONS...]",
            help="A controller's file, its fsm-config string, or a run folder. Or tables of last positions or whole "
            "tracks, or pictures; a `run` column or a file each. A run folder as MISSION gives its own controller.",
            show_default=False,
        ),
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
    threads: Threads = None,
    device: Device = "cpu",
) -> None:
    """Give the verdict for a controller, or for positions from anywhere, such as a lab's tracker."""
    from democho.cli.verdict import print_assessment
    from democho.inputs import load_mission
    from democho.runs import assessing

    if not subject and not Path(mission).is_dir():
        raise InputError(f"{mission} is not a run folder. Name one, or a mission and then a controller or positions.")
    subject = subject or [mission]
    loaded = load_mission(mission, demos=demos, profile=profile, rotation=rotation)
    learned = objective or (None if demos else _objective_of(Path(mission)))
    found = assessing.assess(
        loaded, subject, objective=learned, out=out, force=force, rotation=rotation, threads=threads, device=device
    )
    if as_json:
        echo(found.model_dump_json(indent=2, exclude=None if found.variations else {"variations"}))
    else:
        print_assessment(found, out)


def _objective_of(folder: Path) -> "LearnedObjective | None":
    """That of a run folder, unless it needs landmarks that only the user's Python function can give."""
    from democho.objective.file import FILE_NAME, load_objective
    from democho.objective.terms import OWN_LANDMARK

    if not (folder / FILE_NAME).is_file():
        return None
    learned = load_objective(folder)
    own = any(term.landmark.startswith(OWN_LANDMARK) for goal in learned.goals for term in goal.terms)
    return None if own else learned
