"""How good the designs are. docs/results.md has the figures and the commands.

python benchmarks/quality.py TABLE [--missions NAME|FILE ...] [--seeds N] [--budget EPISODES] [--probe DIR]
"""

import argparse
import gc
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import shapely
import sketches
from scipy.spatial import KDTree

from democho import Controller, Mission, design, load_mission
from democho.assessment import Judge
from democho.methods.cues import advise
from democho.methods.democho import Democho
from democho.methods.evaluator import Evaluator
from democho.methods.registry import choose_settings
from democho.mission import Noise, Objective
from democho.mission.noise import pseudo_reality
from democho.simulation import Simulator

SHAPES = ("blob", "two-blobs", "ring", "letter-l")


class SampledNoise(Simulator):
    """Each seed has its own noise, from half of the standard settings to somewhat past pseudo-reality."""

    def run(self, controllers, seeds, **options):
        low, high = [0.025, 0.025, 0.025, 0.025, 0.8], [0.2, 0.075, 1, 0.075, 0.92]
        drawn = {seed: np.random.default_rng(seed).uniform(low, high) for seed in set(seeds)}
        noise = {seed: Noise(**dict(zip(Noise.model_fields, row, strict=False))) for seed, row in drawn.items()}
        return super().run(controllers, seeds, **options | {"noise": [noise[seed] for seed in seeds]})


def search(mission: Mission, seed: int, simulator: type = Simulator) -> Controller:
    settings = choose_settings(mission, seed=seed, budget=OPTIONS.budget, device=OPTIONS.device)
    method = Democho(
        Evaluator(Judge(mission).sketch, simulator(mission, threads=OPTIONS.threads, device=OPTIONS.device)), settings
    )
    *_, last = method.run()
    return last.best


def on_target(mission: Mission, controller: Controller, noise: Noise | None = None) -> float:
    """Robots on the target at the end, or coverage; by the probe if one is given."""
    if OPTIONS.probe and noise is None:
        import measure

        return measure.score(mission.name, str(controller))["final"]
    if mission.objective.kind == "time-in-region":
        mission = mission.replace(objective=Objective(kind="robots-in-region", regions=mission.objective.regions))
    judge = Judge(mission, threads=OPTIONS.threads)
    return judge.objective(judge.fresh_runs(controller, noise=noise))


def missions() -> Iterator[Mission]:
    """A file's demonstrations, with the objective of the shipped mission of its name."""
    for source in OPTIONS.missions:
        name = Path(source).stem
        yield load_mission(source).replace(name=name, objective=load_mission(name).objective)


def seeds() -> range:
    return range(OPTIONS.first_seed, OPTIONS.first_seed + OPTIONS.seeds)


def row(label: str, measure: Callable[[Mission, int], float | tuple[float, ...]]) -> None:
    for mission in missions():
        figures = np.array([measure(mission, seed) for seed in seeds()]).reshape(OPTIONS.seeds, -1)
        cells = [f"median {np.median(each):.2f}, worst {each.min():.2f} {each.round(1).tolist()}" for each in figures.T]
        print(label, mission.name, *cells, sep=" | ", flush=True)


def default() -> None:
    row("default", lambda mission, seed: on_target(mission, search(mission, seed)))


def optimisers() -> None:
    """Given the objective and 10,000 episodes."""
    for name in "race", "irace":

        def objective(mission: Mission, seed: int, name: str = name) -> float:
            found = design(
                mission, method="chocolate", optimizer=name, budget=10_000, seed=seed, threads=OPTIONS.threads
            )
            return found.result.assessment.objective

        row(name, objective)


def noise() -> None:
    """Scores under the standard noise, then in pseudo-reality."""
    for label, simulator in ("standard noise", Simulator), ("sampled noise", SampledNoise):

        def both(mission: Mission, seed: int, simulator: type = simulator) -> tuple[float, ...]:
            controller = search(mission, seed, simulator=simulator)
            return tuple(
                on_target(mission, controller, noise) for noise in (mission.noise, pseudo_reality(mission.noise))
            )

        row(label, both)


def others() -> None:
    for mission in sketches.missions():
        found = design(mission, seed=seeds()[0], budget=OPTIONS.budget, threads=OPTIONS.threads, out=kept(mission.name))
        (match,) = found.result.assessment.stages
        figures = match.distance_cm, match.redraw_cm, match.random_walk_cm, f"{match.share_of_runs:.0%}"
        print(mission.name, mission.robots, *figures, match.verdict, sep=" | ", flush=True)


def cues() -> None:
    """Robots within 10 cm of the shape, and the share of the shape within 25 cm of a robot."""
    for name in SHAPES:
        mission = load_mission(name)
        shape = shapely.union_all([region.geometry for region in mission.objective.regions])
        lattice = np.mgrid[-1.3:1.3:0.02, -1.3:1.3:0.02].reshape(2, -1).T
        points = lattice[shapely.contains_xy(shape, *lattice.T)]
        for seed in seeds():
            cued = advise(mission).mission
            found = design(cued, seed=seed, budget=OPTIONS.budget, threads=OPTIONS.threads, out=kept(f"{name}-{seed}"))
            positions = Judge(cued, threads=OPTIONS.threads).fresh_runs(found.controller).positions
            near = shapely.dwithin(shape, shapely.points(positions), 0.1).mean()
            covered = np.mean([KDTree(swarm).query(points)[0] <= 0.25 for swarm in positions])
            print(name, seed, f"{near:.1%}", f"{covered:.1%}", found.result.verdict, sep=" | ", flush=True)


def kept(name: str) -> Path | None:
    return OPTIONS.keep and OPTIONS.keep / name


if __name__ == "__main__":
    tables = {table.__name__: table for table in (default, optimisers, noise, others, cues)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--missions", nargs="+", default=["homing", "aac", "sac", "cfa"])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=21)
    parser.add_argument("--budget", type=int)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--device", default="cpu", help="for the searches of `default` and `noise`")
    parser.add_argument("--probe", help="a folder with an independent simulator's measure.py, to score by")
    parser.add_argument("--keep", type=Path, help="a new folder for the run folders of `others` and `cues`")
    OPTIONS = parser.parse_args()
    gc.set_threshold(100_000)
    sys.path.append(OPTIONS.probe or "")
    tables[OPTIONS.table]()
