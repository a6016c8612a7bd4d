"""How near swarms come to generated drawings, beside the released version. docs/cues.md gives the method.

python benchmarks/drawings.py FOLDER --old CHECKOUT --sheet sheet.png
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import tomlkit
from checkouts import THIS, importing_from
from drawing_cases import FREE, drawings
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from scipy.stats import gmean
from timing import heading, row

SIDES = ("before", "after")
COLUMNS = 8  # of the sheet


def design(side: str, seed: int, files: list[Path], checkout: Path) -> None:
    """In a process of its own, which imports the checkout's packages."""
    with importing_from(checkout) as variables:
        command = [sys.executable, Path(__file__).with_name("drawing_design.py"), side, str(seed), *files]
        subprocess.run(command, env=os.environ | variables, check=True)


def way(robots: np.ndarray, marks: np.ndarray, free: bool) -> float:
    """The mean way to stand one robot on each mark. A free drawing is first centred on the swarm's median."""
    ways = cdist(robots, marks + free * (np.median(robots, 0) - np.median(marks, 0)))
    return float(ways[linear_sum_assignment(ways)].mean())


def ways(name: str, drawing: dict, outcome: dict) -> np.ndarray:
    """Centimetres for each run: to the nearest demonstration of each time, and the mean over the times."""
    by_time: dict[float, list[np.ndarray]] = {}
    for shown in drawing["demonstrations"]:
        by_time.setdefault(shown.get("time", np.inf), []).append(np.array(shown["points"]))
    stages = [by_time[time] for time in sorted(by_time)]

    def of(run: np.ndarray) -> float:
        pairs = zip(run, stages, strict=True)
        return float(np.mean([min(way(robots, marks, name in FREE) for marks in shown) for robots, shown in pairs]))

    return 100 * np.array([of(run) for run in np.array(outcome["positions"])])


def print_table(cases: dict[str, dict], outcomes: dict[str, list[dict]]) -> None:
    heading("drawing", "robots", "cues", "before, cm", "after, cm", "ratio")
    ratios = {}
    for name, both in outcomes.items():
        before, after = (ways(name, cases[name], outcome).mean() for outcome in both)
        ratios[name] = after / before
        cues = ("neither", "before only", "both")[sum(outcome["cues"] for outcome in both)]
        row(name, cases[name]["robots"], cues, f"{before:.1f}", f"{after:.1f}", f"{ratios[name]:.2f}")
    worse = ", ".join(name for name, ratio in ratios.items() if ratio > 1) or "none"
    print(f"\nThe geometric mean of {len(ratios)} ratios is {gmean(list(ratios.values())):.2f}. Worse: {worse}.")
    for k, side in enumerate(SIDES):
        print(f"CPU time {side}: {sum(both[k]['cpu'] for both in outcomes.values()):.0f} s.")


def draw_sheet(cases: dict[str, dict], outcomes: dict[str, list[dict]], path: Path) -> None:
    """The end of each design's median run, with the marks as rings."""
    from matplotlib.collections import EllipseCollection
    from matplotlib.figure import Figure
    from PIL import Image

    from democho.mission import Mission
    from democho.mission.floor import compile_floor

    rows = 2 * -(-len(outcomes) // COLUMNS)
    figure = Figure(figsize=(1.5 * COLUMNS, 1.65 * rows), layout="constrained")
    grid = figure.subplots(rows, COLUMNS, subplot_kw={"xticks": [], "yticks": [], "frame_on": False})
    for k, (name, both) in enumerate(outcomes.items()):
        for axes, side, outcome in zip(grid[2 * (k // COLUMNS) :, k % COLUMNS], SIDES, both, strict=False):
            mission, distances = Mission(**outcome["mission"]), ways(name, cases[name], outcome)
            floor = compile_floor(mission)
            shades = np.interp(floor.shades, (0, 128, 255), (0.3, 0.8, 1))
            x, y = floor.axes()
            image = axes.imshow(shades, "gray", vmin=0, vmax=1, origin="lower", extent=(x[0], x[-1], y[0], y[-1]))
            image.set_clip_path(axes.fill(*np.transpose(mission.arena.corners), fill=False, linewidth=0)[0])
            robots = outcome["positions"][np.argsort(distances)[len(distances) // 2]][-1]
            marks = cases[name]["demonstrations"][-1]["points"]
            for points, size, face, edge in (marks, 0.1, "none", "crimson"), (robots, 0.07, "blue", "none"):
                style = {"facecolors": face, "edgecolors": edge, "linewidths": 0.4, "offset_transform": axes.transData}
                axes.add_collection(EllipseCollection(size, size, 0, units="xy", offsets=points, **style))
            for light in mission.lights:
                axes.plot(*light.position, "*", color="orange", markersize=6)
            axes.set_title(f"{name}, {side}: {distances.mean():.0f} cm", fontsize=7, pad=2)
    figure.savefig(path, dpi=120)
    Image.open(path).convert("RGB").quantize(64, Image.Quantize.FASTOCTREE).save(path, optimize=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the designs; those that it already has are not made again")
    parser.add_argument("--old", type=Path, required=True, help="a checkout of commit 1e900bc")
    parser.add_argument("--seed", type=int, default=21)
    parser.add_argument("--only", nargs="+", help="the names of some of the drawings")
    parser.add_argument("--sheet", type=Path, help="draw before and after")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    chosen = {name: drawing for name, drawing in drawings().items() if name in (options.only or [name])}
    missions = [options.folder / f"{name}.toml" for name in chosen]
    for file, drawing in zip(missions, chosen.values(), strict=True):
        file.write_text(tomlkit.dumps(drawing), "utf-8")
    for each, checkout in zip(SIDES, (options.old, THIS), strict=True):
        design(each, options.seed, missions, checkout)
    found = {
        file.stem: [json.loads(file.with_suffix(f".{each}.json").read_text("utf-8")) for each in SIDES]
        for file in missions
    }
    print_table(chosen, found)
    if options.sheet:
        draw_sheet(chosen, found, options.sheet)
