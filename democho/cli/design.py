"""`democho design`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from democho.cli.options import Demos, Profile, Rotation, Seed, Threads
from democho.core.errors import InputError


def design(
    mission: Annotated[
        str | None,
        Argument(metavar="MISSION", help="A shipped mission's name, a .toml or .argos file, or a run folder."),
    ] = None,
    demos: Demos = None,
    rotation: Rotation = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="A new folder. By default, one under runs/.")] = None,
    seed: Seed = None,
    budget: Annotated[int | None, Option(metavar="EPISODES", help="For the whole search; 2000 or more.")] = None,
    suggest_cues: Annotated[
        bool, Option("--suggest-cues", help="If robots cannot sense the sketch, add floor patches and a light.")
    ] = False,
    method: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="democho (the default), paper, chocolate, q-learning or cacla; "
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
    from democho.cli.outcome import begin, finish
    from democho.hooks import NO_HOOKS
    from democho.inputs import load_mission
    from democho.methods.registry import choose_settings
    from democho.runs import Run

    chosen = {"method": method, "optimizer": optimizer, "iterations": iterations, "front": front}
    chosen |= {"seed": seed, "budget": budget, "device": device}
    if resume:
        if suggest_cues or any(
            value is not None for value in (mission, demos, rotation, out, profile, *chosen.values())
        ):
            raise InputError("--resume takes the mission and the settings from the run folder. Add only --threads.")
        run = Run.open(resume)
    elif mission is None:
        raise InputError("Name a mission, as in `democho design aac`. `democho missions` lists the shipped ones.")
    else:
        loaded = load_mission(mission, demos=demos, profile=profile, rotation=rotation)
        run = begin(out, loaded, choose_settings(loaded, NO_HOOKS, **chosen), suggest_cues=suggest_cues)
    finish(run, threads)
