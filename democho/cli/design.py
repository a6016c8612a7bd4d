"""`democho design`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from democho.cli.options import Demos, Profile, Rotation, Seed, Threads
from democho.core.errors import InputError


def design(
    missions: Annotated[
        list[str] | None,
        Argument(
            metavar="MISSION...",
            help="A shipped mission's name, a .toml or .argos file, or a run folder. Several share one controller.",
        ),
    ] = None,
    demos: Demos = None,
    rotation: Rotation = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="A new folder. By default, one under runs/.")] = None,
    seed: Seed = None,
    budget: Annotated[int | None, Option(metavar="EPISODES", help="For the whole search; 2000 or more.")] = None,
    objective: Annotated[
        Path | None, Option(metavar="RUN|FILE", help="Design for an objective that was learned before, edited or not.")
    ] = None,
    start: Annotated[
        str | None, Option("--from", metavar="RUN|CONTROLLER", help="Search on from earlier work, in a new folder.")
    ] = None,
    modules: Annotated[
        str | None,
        Option(metavar="chocolate|extended", help="Stock AutoMoDe runs chocolate, the default. Extended can do more."),
    ] = None,
    states: Annotated[int | None, Option(metavar="N", help="The most states in the machine, up to 32.")] = None,
    suggest_cues: Annotated[
        bool, Option("--suggest-cues", help="If robots cannot sense the sketch, add floor patches and lamps.")
    ] = False,
    lamps_only: Annotated[
        bool, Option("--lamps-only", help="As --suggest-cues, for a floor that cannot change.")
    ] = False,
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="democho (the default), paper, chocolate, q-learning, sarsa or cacla; "
            "or the variants q-learning-proportional, cacla-lookahead and cacla-reward.",
        ),
    ] = None,
    optimizer: Annotated[str | None, Option(metavar="NAME", help="race (the default), irace or pymoo.")] = None,
    front: Annotated[
        str | None, Option(metavar="stages|robustness|none", help="What pymoo trades off. By default, by the mission.")
    ] = None,
    iterations: Annotated[int | None, Option(metavar="N", help="Of apprenticeship learning.")] = None,
    profile: Profile = None,
    threads: Threads = None,
    device: Annotated[str | None, Option(metavar="cpu|cuda", help="Where to simulate.")] = None,
    resume: Annotated[Path | None, Option(metavar="RUN", help="Continue a design that was stopped.")] = None,
) -> None:
    """Design a controller that takes the swarm to the demonstrations."""
    from democho.cli.outcome import begin_aloud, finish_aloud
    from democho.runs import Run
    from democho.runs.api import plan_design

    chosen: dict[str, Any] = {"method": method, "optimizer": optimizer, "iterations": iterations, "front": front}
    chosen |= {"seed": seed, "budget": budget, "device": device, "objective": objective, "start": start}
    chosen |= {"modules": modules, "states": states}
    if resume:
        if (
            missions
            or demos
            or suggest_cues
            or lamps_only
            or any(v is not None for v in (rotation, out, profile, *chosen.values()))
        ):
            raise InputError(
                "--resume takes the mission and the settings from the run folder. Add only --threads, "
                "or search on in a new folder with --from."
            )
        run = Run.open(resume)
    else:
        plan = plan_design(missions or (), demonstrations=demos or None, rotation=rotation, profile=profile, **chosen)
        run = begin_aloud(out, plan, threads, suggest_cues=suggest_cues or lamps_only, lamps_only=lamps_only)
    finish_aloud(run, threads)
