"""`democho.summarise`, which is what the command `simulate` does."""

from collections import deque
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from democho.controller import Controller
from democho.core.arguments import checked
from democho.core.outputs import check_out
from democho.inputs import load_pair
from democho.mission import Mission, Noise
from democho.objective.mission_scores import Scorer
from democho.simulation import Simulator
from democho.simulation.api import SUFFIXES, new_seed, save, stream
from democho.simulation.summary import Summary

SUMMARY_ROBOTS = 200_000  # enough for a summary beside a file; measuring more would slow the writing


@checked
def summarise(
    mission: Mission | str | Path,
    controller: Controller | str | Path | None = None,
    *,
    episodes: int = 1,
    seed: int | None = None,
    out: Path | None = None,
    force: bool = False,
    profile: Noise | str | Path | None = None,
    threads: int | None = None,
    device: str = "cpu",
    progress: bool = True,
    on_progress: Callable[[int], object] = id,
) -> Summary:
    """Run the episodes of `simulate`, and give a few figures on them. Any number of them takes the same memory.

    `on_progress` is given the number that have run.
    """
    if out:
        check_out(out, SUFFIXES, force)
    mission, controller = load_pair(mission, controller, profile)
    simulator, seed = Simulator(mission, threads=threads, device=device), new_seed() if seed is None else seed
    scorer = Scorer(mission) if mission.objective else None
    most = SUMMARY_ROBOTS // mission.robots if out and out.suffix.lower() != ".gif" else episodes
    summary, region = Summary(simulator, scorer, episodes, seed, most), scorer.region if scorer else None
    running = stream(simulator, controller, episodes, seed, region=region, progress=progress, on_progress=on_progress)
    with closing(running):
        parts = map(summary.add, running)
        if out:
            save(out, simulator, controller, episodes, seed, parts)
        deque(parts, 0)  # those that no file has read
    return summary
