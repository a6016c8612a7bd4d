"""How well a calibrated simulator predicts a stand-in lab, and what designing again recovers. It needs ARGoS.

python benchmarks/calibration.py LAB FOLDER [--tracked MISSION] [--missions NAME ...] [--runs N] [--redesign NAME ...]

LAB is the seed from which the lab's faults are drawn. FOLDER keeps designs and ARGoS's logs, which later calls reuse.
Every figure is the mean number of robots that end in the mission's target.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import shapely
from labs import Lab

from democho import Controller, Mission, Noise, calibrate, design, load_controller, load_mission, simulate

TRACKED_RUNS, SIMULATED_RUNS, LONG_SEARCH = 5, 512, 25_000


def designed(name: str, label: str = "", profile: Noise | None = None) -> Controller:
    folder = OPTIONS.folder / "designs" / f"{name}{label}"
    if not folder.exists():
        design(name, seed=1, budget=OPTIONS.budget, profile=profile, out=folder, threads=1)
    return load_controller(folder)


def on_target(mission: Mission, ends: np.ndarray) -> np.ndarray:
    return shapely.contains_xy(mission.objective.regions[0].geometry, ends[..., 0], ends[..., 1]).sum(1)


def predicted(mission: Mission, controller: Controller, profile: Noise) -> float:
    runs = simulate(mission, controller, episodes=SIMULATED_RUNS, seed=1, profile=profile, threads=1)
    return on_target(mission, runs.positions).mean()


def in_lab(mission: Mission, controller: Controller) -> tuple[float, float]:
    """The mean, and its standard error."""
    counts = on_target(mission, LAB.final_positions(mission, controller, OPTIONS.runs, OPTIONS.folder / "store"))
    return counts.mean(), counts.std(ddof=1) / len(counts) ** 0.5


def calibrated() -> Noise:
    mission, controller = load_mission(OPTIONS.tracked), designed(OPTIONS.tracked)
    folder = OPTIONS.folder / f"lab{OPTIONS.lab}"
    folder.mkdir(exist_ok=True)
    files = [
        LAB.write_tracks(mission, controller, run, OPTIONS.folder / "store", folder / f"{mission.name}-{run}.csv")
        for run in range(TRACKED_RUNS)
    ]
    began = time.process_time()
    found = calibrate(mission, controller, files, out=folder / f"{mission.name}.toml", force=True, seed=1, threads=1)
    print(f"{LAB}\n\n{found}\n\nIt took {time.process_time() - began:.0f} s of CPU time.\n", flush=True)
    return found.profile


def predictions(profile: Noise) -> None:
    errors = []
    for name in OPTIONS.missions:
        mission, controller = load_mission(name), designed(name)
        (real, error), guesses = (
            in_lab(mission, controller),
            [predicted(mission, controller, p) for p in (Noise(), profile)],
        )
        errors.append(np.abs(np.subtract(guesses, real)))
        print(
            f"{name}: lab {real:.1f} ± {error:.1f}, standard {guesses[0]:.1f}, calibrated {guesses[1]:.1f}", flush=True
        )
    print("Mean error: standard {:.2f}, calibrated {:.2f}".format(*np.mean(errors, 0)))


def searched_longer(mission: Mission, start: Controller, profile: Noise) -> Controller:
    """By a search that is told to count the robots on the target, which shows what a controller can do."""

    def count(mission: Mission, ends: np.ndarray) -> float:
        return float(on_target(mission, ends[None])[0])

    options = {"method": "chocolate", "optimizer": "pymoo", "budget": LONG_SEARCH, "seed": 1, "threads": 1}
    return design(mission, objective=count, start=start, profile=profile, **options).controller


def recovery(name: str, profile: Noise) -> None:
    mission, first, again = load_mission(name), designed(name), designed(name, f"-lab{OPTIONS.lab}", profile)
    promised, (before, _) = predicted(mission, first, Noise()), in_lab(mission, first)
    print(f"{name}: promised {promised:.1f}, lab {before:.1f}")
    for label, controller in ("designed again", again), ("longer search", searched_longer(mission, again, profile)):
        after, error = in_lab(mission, controller)
        print(
            f"  {label}: predicted {predicted(mission, controller, profile):.1f}, lab {after:.1f} ± {error:.1f}, "
            f"recovered {(after - before) / (promised - before):.0%}",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lab", type=int)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tracked", default="aac", help="the mission whose design is tracked")
    parser.add_argument("--missions", nargs="+", default=["homing", "sac", "sca"], help="those that are predicted")
    parser.add_argument("--redesign", nargs="*", default=[], help="those that are designed again")
    parser.add_argument("--runs", type=int, default=20, help="in ARGoS, for each figure")
    parser.add_argument("--budget", type=int, help="of a design")
    OPTIONS = parser.parse_args()
    LAB = Lab.drawn(OPTIONS.lab)
    fitted = calibrated()
    predictions(fitted)
    for each in OPTIONS.redesign:
        recovery(each, fitted)
