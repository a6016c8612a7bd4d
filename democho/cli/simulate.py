"""`democho simulate`."""

import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from democho.cli.options import ControllerArgument, Device, Force, MissionArgument, Profile, Seed, Threads
from democho.core.errors import InputError

if TYPE_CHECKING:
    from democho.simulation import Episodes

Out = Annotated[
    Path | None,
    Option(metavar="FILE", help="Final positions as .csv or .npz, or the first episode as a .gif.", show_default=False),
]
LOG_SECONDS = 10  # between lines of progress, so that a long run's log stays short
SUMMARY_ROBOTS = 200_000  # enough for a summary beside a file; measuring more would slow the writing


def simulate(
    mission: MissionArgument,
    controller: ControllerArgument = None,
    episodes: Annotated[int, Option(min=1, help="How many times to run the mission.")] = 1,
    seed: Seed = None,
    out: Out = None,
    threads: Threads = None,
    device: Device = "cpu",
    profile: Profile = None,
    force: Force = False,
) -> None:
    """Run a controller on a mission, and say where the robots end."""
    from democho.core.outputs import check_new_file, remember_file
    from democho.inputs import load_pair

    suffix = out.suffix.lower() if out else None
    if out and (suffix not in (".csv", ".npz", ".gif") or out.is_dir()):
        raise InputError(f"{out}: --out takes the name of a .csv, .npz or .gif file.")
    if out:
        check_new_file(out, force)
    loaded, machine = load_pair(mission, controller, profile)

    from democho.objective.mission_scores import Scorer
    from democho.simulation import Simulator, api, position_files
    from democho.simulation.summary import Summary

    seed = api.new_seed() if seed is None else seed
    simulator = Simulator(loaded, threads=threads, device=device)
    scorer = Scorer(loaded) if loaded.objective else None
    summary = Summary(simulator, scorer, SUMMARY_ROBOTS // loaded.robots if suffix in (".csv", ".npz") else episodes)
    parts = api.stream(simulator, machine, episodes, seed, region=scorer.region if scorer else None)
    positions = (summary.add(part).positions for part in _with_progress(parts, episodes))
    if out and suffix == ".csv":
        position_files.write_csv(out, positions)
    elif out and suffix == ".npz":
        position_files.write_npz(out, positions, episodes, loaded.robots)
    else:
        for _ in positions:
            pass
    if out and suffix == ".gif":
        from democho.figures.animation import MOST_FRAMES, write_animation

        every = max(1, loaded.ticks // (MOST_FRAMES - 1))
        replay = simulator.replay(machine, api.episode_seeds(seed, 0, 1)[0], every=every)
        write_animation(loaded, machine, replay, out)
    print(summary.text(episodes, seed))
    if out:
        remember_file(out)
        print(f"Wrote {out}")


def _with_progress(parts: Iterable["Episodes"], episodes: int) -> Iterator["Episodes"]:
    """A bar on a terminal, and an occasional line in a log. Work that comes in one part shows nothing."""
    parts = iter(parts)
    yield (part := next(parts))
    if len(part) == episodes:
        return
    from rich.console import Console
    from rich.progress import Progress

    done, logged = len(part), time.monotonic()
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Simulating", total=episodes, completed=done)
        for part in parts:
            yield part
            done += len(part)
            bar.update(task, completed=done)
            if bar.disable and time.monotonic() - logged > LOG_SECONDS:
                left, logged = bar.tasks[task].time_remaining or 0, time.monotonic()
                print(f"{done:,} of {episodes:,} episodes, about {left:.0f} s left", file=sys.stderr)
