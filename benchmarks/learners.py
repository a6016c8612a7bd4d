"""The reinforcement learners beside democho, at the same number of episodes. docs/learners.md has the figures.

python benchmarks/learners.py [--missions NAME ...] [--methods NAME ...] [--seeds N] [--first-seed N]
                              [--budget EPISODES] [--threads N]
"""

import argparse
import time
from statistics import median

import shapely
from scipy.stats import ttest_ind

from democho import Controller, design, load_mission
from democho.assessment.judge import Judge
from democho.controller import RANDOM_WALK
from democho.methods.registry import METHODS

LEARNERS = [name for name, entry in METHODS.items() if not entry.searches]


def assess(judge: Judge, controller: Controller):
    """Robots in the objective's region at the end of each fresh run, and the distance from the sketch in cm."""
    episodes = judge.fresh_runs(controller)
    region = shapely.union_all([shape.geometry for shape in judge.mission.objective.regions])
    return shapely.intersects_xy(region, *episodes.positions.T).sum(0), judge.matches(episodes)[-1].distance_cm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--missions", nargs="+", default=["aac", "homing", "sac"])
    parser.add_argument("--methods", nargs="+", default=["democho", *LEARNERS])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--budget", type=int, default=METHODS["q-learning"].budget)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    print(
        "| mission | method | robots on target, by seed | cm from the sketch | worst p, against twice a walk | CPU s |"
    )
    print("|---|---|---|---|---|---|")
    for name in options.missions:
        judge = Judge(load_mission(name), threads=options.threads)
        walk, distance = assess(judge, RANDOM_WALK)
        print(f"| {name} | random walk | {walk.mean():.1f} | {distance:.0f} | | |")
        for method in options.methods:
            found, seconds = [], []
            for seed in range(options.first_seed, options.first_seed + options.seeds):
                began = time.process_time()
                made = design(judge.mission, method=method, seed=seed, budget=options.budget, threads=options.threads)
                seconds.append(time.process_time() - began)
                found.append(assess(judge, made.controller))
            counts, distances = zip(*found, strict=True)
            p = max(ttest_ind(each, 2 * walk, equal_var=False, alternative="greater").pvalue for each in counts)
            means = ", ".join(f"{each.mean():.1f}" for each in counts)
            print(
                f"| {name} | {method} | {means} | {median(distances):.0f} | {p:.1g} | {min(seconds):.0f} |", flush=True
            )


if __name__ == "__main__":
    main()
