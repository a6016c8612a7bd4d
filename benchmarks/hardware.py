"""Profiles against public data from physical e-pucks. docs/calibration.md has the figures and the sources.

python benchmarks/hardware.py tracks MISSION CONTROLLER TRACKS [--seeds N]
python benchmarks/hardware.py scores FOLDER
"""

import argparse
import csv
from pathlib import Path

import numpy as np

from democho import calibrate, load_mission, simulate
from democho.mission import PROFILES, Mission, Noise
from democho.mission.noise import on_board

RUNS = 48  # of each controller, under each profile
HALF = 0.0  # the y at which the decision mission's arena is divided
MOVED = 0.005  # metres in a tick along an axis, by which the stop mission tells that a robot moves


def tracks(options: argparse.Namespace) -> None:
    """The profile `measured` is the median of these fits."""
    fits = []
    for seed in range(1, options.seeds + 1):
        given = options.mission, options.controller, options.tracks
        fits.append(calibrate(*given, profile=on_board(Noise()), seed=seed, threads=1))
        print(fits[-1], end="\n\n", flush=True)
    for estimates in zip(*(fit.estimates for fit in fits), strict=True):
        values = [estimate.value or 0 for estimate in estimates]
        print(f"{estimates[0].name}: median {np.median(values):g} of {values}")


def scores(options: argparse.Namespace) -> None:
    """The folder has runs.csv, with the columns mission, real_score, argos_score, patch and fsm, and the missions."""
    with (options.folder / "runs.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if _file(row) in SCORES]  # some decision runs name no colour
    for name in dict.fromkeys(row["mission"] for row in rows):
        runs = [row for row in rows if row["mission"] == name]
        real, promised = (np.mean([float(r[key]) for r in runs if r[key]]) for key in ("real_score", "argos_score"))
        print(f"{name}: the robots scored {real:,.0f}, {1 - real / promised:.0%} under ARGoS")
        means = {key: np.mean([_score(options.folder, run, noise) for run in runs]) for key, noise in PROFILES.items()}
        for key, mean in means.items():
            print(f"  {key}: {mean:,.0f}, {1 - mean / means['standard']:.1%} under standard", flush=True)


def _file(run: dict[str, str]) -> str:
    return run["mission"] + {"": "", "0": "-black", "1": "-white"}[run["patch"]]


def _score(folder: Path, run: dict[str, str], noise: Noise) -> float:
    mission = load_mission(folder / f"{_file(run)}.toml", profile=noise)
    times = np.arange(mission.ticks + 1) / 10
    paths = simulate(mission, run["fsm"], episodes=RUNS, seed=1, times=times, threads=1, progress=False).snapshots
    return float(SCORES[_file(run)](mission, paths).mean())


def _on_the_first_disc(mission: Mission, paths: np.ndarray) -> np.ndarray:
    """With shape (runs, ticks, robots)."""
    disc = mission.patches[0]
    return np.linalg.norm(paths[:, 1:] - np.float32(disc.centre), axis=-1) <= disc.radius


def _stop(mission: Mission, paths: np.ndarray) -> np.ndarray:
    """Until the spot is found, each tick and each robot that stands cost 1. After that, each robot that moves does."""
    found = _on_the_first_disc(mission, paths).any(-1)
    searching = found.cumsum(1) - found == 0
    moved = np.abs(np.diff(paths, axis=1)) > MOVED
    costs = np.where(searching, 1 + (~moved.any(-1)).sum(-1), moved.all(-1).sum(-1))
    return 2 * mission.robots * mission.ticks - costs.sum(1)


SCORES = {
    "aggregation": lambda mission, paths: _on_the_first_disc(mission, paths).sum((1, 2)),
    "stop": _stop,
    "decision-black": lambda _, paths: (paths[:, 1:, :, 1] <= HALF).sum((1, 2)),
    "decision-white": lambda _, paths: (paths[:, 1:, :, 1] >= HALF).sum((1, 2)),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    of_tracks, of_scores = commands.add_parser("tracks"), commands.add_parser("scores")
    for argument in "mission", "controller", "tracks":
        of_tracks.add_argument(argument)
    of_tracks.add_argument("--seeds", type=int, default=5)
    of_tracks.set_defaults(table=tracks)
    of_scores.add_argument("folder", type=Path)
    of_scores.set_defaults(table=scores)
    chosen = parser.parse_args()
    chosen.table(chosen)
