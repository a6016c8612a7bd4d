"""How good the designs are. docs/results.md has the figures and the commands.

python benchmarks/quality.py TABLE [--missions NAME|FILE ...] [--seeds N] [--budget EPISODES] [--probe DIR]
"""

import argparse
import gc
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import sketches
from scipy.stats import wilcoxon

from democho import LearnedObjective, Mission, design, load_mission
from democho.assessment import Judge
from democho.assessment.judge import STAND_INS
from democho.inputs import shipped_missions
from democho.mission import Objective
from democho.mission.colours import COLOURS, colour_at
from democho.mission.floor import compile_floor
from democho.mission.noise import on_board
from democho.objective.reading import read_objective
from democho.objective.sketch import Sketch
from democho.runs.design import Design

Figures = dict[str, float]


def designed(mission: Mission, seed: int, **options: object) -> Design:
    chosen = {"budget": OPTIONS.budget, "method": OPTIONS.method, "threads": OPTIONS.threads, "device": OPTIONS.device}
    return design(mission, seed=seed, **chosen | options)


def ends(mission: Mission, found: Design) -> np.ndarray:
    return Judge(mission, threads=OPTIONS.threads).fresh_runs(found.controller).positions


def on_colour(mission: Mission, positions: np.ndarray, colour: str) -> np.ndarray:
    return (colour_at(compile_floor(mission), positions) == COLOURS.index(colour)).sum(1)


def missions() -> Iterator[Mission]:
    """A file's demonstrations, with the objective of the shipped mission of its name if there is one."""
    for source in OPTIONS.missions:
        name = Path(source).stem
        objective = load_mission(name).objective if name in shipped_missions() else None
        yield load_mission(source).replace(name=name, objective=objective)


def seeds() -> range:
    return range(OPTIONS.first_seed, OPTIONS.first_seed + OPTIONS.seeds)


def rows(measure: Callable[[Mission, Design], Figures], **options: object) -> None:
    for mission in missions():
        found = [designed(mission, seed, **options) for seed in seeds()]
        figures = [measure(mission, each) | {"episodes": each.result.episodes} for each in found]
        print(mission.name, *options.values(), f"{[each.result.verdict for each in found].count('matched')} matched")
        for name in figures[0]:
            values = np.array([each[name] for each in figures])
            print(f"  {name}: median {np.median(values):.2f} of {np.sort(values).round(2).tolist()}", flush=True)


def on_target(mission: Mission, found: Design) -> Figures:
    """Robots on the target at the end, or coverage, and the mission's own score; by the probe if one is given."""
    assessment = found.result.assessment
    figures = {"own objective": assessment.objective, "dependences": len(assessment.dependences)}
    if mission.objective.kind == "time-in-region":
        mission = mission.replace(objective=Objective(kind="robots-in-region", regions=mission.objective.regions))
    judge, own = Judge(mission, threads=OPTIONS.threads), mission.noise
    profiles = {"own": own, "on board": on_board(own)} | {name: other(own) for name, other in STAND_INS.items()}
    for name, noise in profiles.items():
        figures[f"at the end, {name}"] = judge.objective(judge.fresh_runs(found.controller, noise=noise))
    if OPTIONS.probe:
        import measure

        scored = measure.score(mission.name, str(found.controller))
        figures |= {"probe, at the end": scored["final"], "probe, robot-ticks": scored["robot_ticks"]}
    return figures


def default() -> None:
    rows(on_target)


def optimisers() -> None:
    """Given the objective and 10,000 episodes."""
    for name in "race", "irace":
        rows(on_target, method="chocolate", optimizer=name, budget=10_000)


def shapes() -> None:
    """For sketches with no objective of their own."""

    def measure(mission: Mission, found: Design) -> Figures:
        def radius(swarms: np.ndarray) -> np.ndarray:
            return np.linalg.norm(swarms - swarms.mean(1, keepdims=True), axis=-1).mean(1)

        positions, drawn = ends(mission, found), np.array(Sketch(mission).stages[-1].swarms)
        both = np.minimum(*(on_colour(mission, positions, colour) for colour in ("black", "white"))) > 0
        return {
            "cm from the sketch": found.result.assessment.stages[-1].distance_cm,
            "share of runs with robots on black and on white": both.mean(),
            "radius, as a multiple of the drawn one": np.median(radius(positions)) / radius(drawn).mean(),
        }

    rows(measure)


def transfer() -> None:
    """Robots on the wanted colour in a second arena: by the first arena's objective, and by drawing again."""
    placed = []
    for number in range(OPTIONS.seeds):
        first, second, colour = sketches.pair(number)
        seed, blank = seeds()[number], second.replace(demonstrations=())
        found = designed(blank, seed, objective=designed(first, seed).result.objective), designed(second, seed)
        placed.append([on_colour(second, ends(second, each), colour).mean() for each in found])
        print(
            second.name,
            second.robots,
            *np.round(placed[-1], 2),
            *(f.result.verdict for f in found),
            sep=" | ",
            flush=True,
        )
    ratios = np.divide(*np.transpose(placed))
    print(f"transferred / drawn again: {np.divide(*np.sum(placed, 0)):.3f} in all, and {ratios.min():.3f} at worst")


def weights() -> None:
    """Centimetres from the sketch with learned weights, and with equal weights on the same terms."""
    table = []
    drawn = [mission for mission in map(load_mission, shipped_missions()) if mission.demonstrations]
    for mission in [*drawn, *sketches.missions()]:
        equal: LearnedObjective = read_objective([Sketch(mission)])
        found = [[designed(mission, seed, objective=given) for seed in seeds()] for given in (None, equal)]
        table.append([np.mean([m.distance_cm for f in own for m in f.result.assessment.stages]) for own in found])
        print(mission.name, *np.round(table[-1], 1), sep=" | ", flush=True)
    logs = np.log(np.divide(*np.transpose(table)))
    print(f"learned / equal: {np.exp(logs.mean()):.3f}, nearer on {(logs < 0).sum()} and farther on {(logs > 0).sum()}")
    print(f"Wilcoxon's signed ranks, two-sided: p = {wilcoxon(logs).pvalue:.3f}")


if __name__ == "__main__":
    tables = {table.__name__: table for table in (default, optimisers, shapes, transfer, weights)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--missions", nargs="+", default=["homing", "aac", "sac", "cfa"])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=21)
    parser.add_argument("--method", default="democho")
    parser.add_argument("--budget", type=int)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--probe", help="a folder with an independent simulator's measure.py, to score by")
    OPTIONS = parser.parse_args()
    gc.set_threshold(100_000)
    sys.path.append(OPTIONS.probe or "")
    tables[OPTIONS.table]()
