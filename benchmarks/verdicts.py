"""Is the verdict right where the answer is plain, and do cues lie under the paint?

python benchmarks/verdicts.py [--fresh] [--seed 0] [--drawings 68] [--sheet sheet.png]
"""

import argparse
from collections import Counter
from itertools import groupby, product
from pathlib import Path

import numpy as np
import shapely
from shapely import affinity
from verdict_cases import FRESH_SHAPES, HITS, MISSES, SHAPES, VerdictCase, cases, drawing

from democho.assessment import Judge
from democho.methods.cues import advise
from democho.methods.records import Settings
from democho.mission import Mission
from democho_sim import ROBOT_RADIUS

VERDICTS = ("matched", "partly matched", "not matched")
CUED = ("face", "smile", "spiral", "X", "L", "T", "Z", "S", "E", "V")


def judged(found: list[VerdictCase]) -> list[tuple[VerdictCase, str]]:
    verdicts = []
    for mission, same in groupby(found, lambda case: case.mission):
        judge = Judge(mission)
        verdicts += [(case, judge.match(judge.stage_at(None), [case.swarm]).verdict) for case in same]
    return verdicts


def is_wrong(case: VerdictCase, verdict: str) -> bool:
    return (verdict == "matched") != (case.kind in HITS)


def print_verdicts(verdicts: list[tuple[VerdictCase, str]]) -> None:
    counts = Counter((case.kind, verdict) for case, verdict in verdicts)
    print(f"| case | {' | '.join(VERDICTS)} |\n|---|---|---|---|")
    for kind in (*HITS, *MISSES):
        print(f"| {kind} | {' | '.join(str(counts[kind, verdict]) for verdict in VERDICTS)} |")
    for name, kinds in ("hits", HITS), ("misses", MISSES):
        matched = [verdict == "matched" for case, verdict in verdicts if case.kind in kinds]
        print(f"{sum(matched)} of {len(matched)} {name} are matched ({np.mean(matched):.1%}).")
    for case, verdict in verdicts:
        if is_wrong(case, verdict):
            print(f"  {case.name}, {case.kind}: {verdict}")


def print_overlaps(modules: str) -> None:
    """A stroke narrower than a robot counts as a band as wide as one."""
    overlaps = {}
    for name, radius, width in product(CUED, (0.4, 0.7, 0.9), (0, 0.08, 0.16)):
        parts = [affinity.scale(part, radius, radius, origin=(0, 0)) for part in (SHAPES | FRESH_SHAPES)[name][0]]
        paint = shapely.union_all([p if p.area else p.buffer(max(width / 2, ROBOT_RADIUS)) for p in parts])
        advice = advise(Mission(demonstrations=[drawing(parts, width)]), Settings(seed=1, budget=2000, modules=modules))
        patch = shapely.union_all([patch.geometry for patch in advice.mission.patches] if advice else [])
        overlaps[name, radius, width] = paint.intersection(patch).area / paint.union(patch).area
    least = min(overlaps, key=overlaps.get)
    print(
        f"Cues for {len(overlaps)} drawings: the median intersection over union is "
        f"{np.median(list(overlaps.values())):.2f}, and the least is {overlaps[least]:.2f}, for {least}."
    )


def draw_sheet(verdicts: list[tuple[VerdictCase, str]], path: Path) -> None:
    """The wrong verdicts, and then a sample of the others."""
    from matplotlib.figure import Figure
    from shapely.plotting import plot_polygon

    shuffled = [verdicts[k] for k in np.random.default_rng(0).permutation(len(verdicts))]
    figure = Figure(figsize=(20, 13), layout="tight")
    shown = sorted(shuffled, key=lambda each: not is_wrong(*each))
    for axes, (case, verdict) in zip(figure.subplots(5, 8).flat, shown, strict=False):
        plot_polygon(case.mission.arena.geometry, axes, add_points=False, color="0.7")
        plot_polygon(Judge(case.mission).stage_at(None).alternatives[0].shape, axes, add_points=False, color="crimson")
        axes.plot(*case.swarm.T, "o", color="royalblue", markersize=3)
        axes.set_title(f"{case.name}\n{case.kind}: {verdict}", color="red" if is_wrong(case, verdict) else "black")
        axes.set_axis_off()
    figure.savefig(path, dpi=85)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fresh", action="store_true", help="use the shapes on which the rules were not set")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--drawings", type=int, default=68)
    parser.add_argument("--sheet", type=Path, help="draw a sample of the cases beside their verdicts")
    parser.add_argument("--modules", default="chocolate", help="the set that the cues are searched for")
    options = parser.parse_args()
    results = judged(list(cases(FRESH_SHAPES if options.fresh else SHAPES, options.drawings, options.seed)))
    print_verdicts(results)
    print_overlaps(options.modules)
    if options.sheet:
        draw_sheet(results, options.sheet)
