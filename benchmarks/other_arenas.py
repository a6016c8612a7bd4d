"""Does the simulator match AutoMoDe away from the four usual missions?

python benchmarks/other_arenas.py STORE --loop-functions libfinal_positions.so

It runs automode_main, which must be on PATH, for the cases that are not yet in the folder STORE. See agreement.py.
AutoMoDe cannot act a profile's traits out, so the cases of --traits run the exported Lua in argos3 instead.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from agreement import Case, run_automode

from democho.argos.experiment import Experiment
from democho.argos.verification.installation import find_argos, run_in_argos
from democho.assessment.measures import compare
from democho.controller import Controller
from democho.mission import PROFILES, Mission
from democho.simulation import Simulator

EPISODES = 400
CONTROLLERS = {
    "walk": "--nstates 1 --s0 0 --rwm0 20",
    "phototaxis": "--nstates 1 --s0 2",
    "anti-phototaxis": "--nstates 1 --s0 3",
    "attraction": "--nstates 1 --s0 4 --att0 5",
    "repulsion": "--nstates 1 --s0 5 --rep0 4",
    "stop-in-crowd": "--nstates 2 --s0 0 --rwm0 15 --n0 1 --n0x0 0 --c0x0 3 --p0x0 3 --w0x0 4 "
    "--s1 1 --n1 1 --n1x0 0 --c1x0 5 --p1x0 0.01",
    "gather-on-black": "--nstates 3 --s0 0 --rwm0 10 --n0 2 --n0x0 0 --c0x0 0 --p0x0 0.9 --n0x1 1 --c0x1 5 --p0x1 0.03 "
    "--s1 4 --att1 4 --n1 1 --n1x0 0 --c1x0 1 --p1x0 0.02 --s2 2 --n2 1 --n2x0 0 --c2x0 5 --p2x0 0.2",
    "light-unless-crowded": "--nstates 2 --s0 2 --n0 1 --n0x0 0 --c0x0 3 --p0x0 3 --w0x0 5 --s1 1",
    "fork": "--nstates 3 --s0 0 --rwm0 10 --n0 2 --n0x0 0 --c0x0 5 --p0x0 0.9 --n0x1 1 --c0x1 5 --p0x1 0.9 "
    "--s1 2 --s2 3",
}
BLACK = [{"shape": "circle", "centre": (0, -0.6), "radius": 0.3, "colour": "black"}]
LIGHT = [{"position": (0, -1.35)}]
U_SHAPE = [(-1, -1), (1, -1), (1, 1), (0.2, 1), (0.2, -0.2), (-0.2, -0.2), (-0.2, 1), (-1, 1)]


def missions() -> Iterator[tuple[Mission, str]]:
    """Each with the names of its controllers."""
    usual = Mission(seconds=60, patches=BLACK, lights=LIGHT)
    yield usual.replace(name="concave", arena={"corners": U_SHAPE}), "phototaxis attraction repulsion gather-on-black"
    for height, controllers in (
        (0.02, "walk attraction"),
        (0.045, "repulsion phototaxis"),
        (0.3, "repulsion phototaxis"),
    ):
        walls = [{"centre": (x, 0.1), "size": (0.7, 0.04), "angle": 40 * x, "height": height} for x in (-0.5, 0.5)]
        yield usual.replace(name=f"walls-{height}", walls=walls), controllers
    two = [{"position": (1.35, 0), "intensity": 3}, {"position": (-0.4, 0.5), "intensity": 1.5}]
    yield usual.replace(name="two-lights", lights=two), "phototaxis anti-phototaxis"
    low = [{"position": (0.3, 0.2), "height": 0.06, "intensity": 2}]
    yield usual.replace(name="low-light", lights=low), "phototaxis anti-phototaxis"
    yield (
        usual.replace(name="pseudo-reality", noise=PROFILES["pseudo-reality"]),
        "phototaxis attraction gather-on-black",
    )
    yield usual.replace(name="no-loss", noise={"message_loss": 0, "message_range": 0.4}), "attraction stop-in-crowd"
    yield usual.replace(name="5-robots", robots=5), "attraction gather-on-black"
    yield usual.replace(name="50-robots", robots=50), "attraction stop-in-crowd gather-on-black"
    yield usual.replace(name="120-robots", robots=120, seconds=30), "phototaxis attraction"


def missions_with_traits() -> Iterator[tuple[Mission, str]]:
    usual = Mission(seconds=30, patches=BLACK, lights=LIGHT)
    every = {"top_speed": 0.1, "wheel_bias": 0.08, "stall_rate": 0.3, "pause_rate": 1, "message_loss": 0.5}
    for name, noise, controllers in (
        ("slow", {"top_speed": 0.05}, "phototaxis"),
        ("fast", {"top_speed": 0.25}, "gather-on-black"),
        ("bias", {"wheel_bias": 0.25}, "phototaxis"),
        ("stalls", {"stall_rate": 1, "pause_rate": 3, "pause_seconds": 5}, "phototaxis"),
        ("cap", {"message_cap": 2, "message_loss": 0.3}, "attraction light-unless-crowded"),
        ("shared-order", {"shared_order": True}, "fork"),
        ("every-trait", every | {"message_cap": 5, "shared_order": True}, "gather-on-black"),
    ):
        yield usual.replace(name=name, noise=noise), controllers


def in_argos(case: Case, options: argparse.Namespace) -> np.ndarray:
    if not options.traits:
        return run_automode(case, options.loop_functions, options.threads)
    experiment = Experiment(case.mission, case.controller, find_argos().target)
    return run_in_argos(experiment, range(1, 41), threads=options.threads)[:, -1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--loop-functions", type=Path, default=Path("libfinal_positions.so"))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--traits", action="store_true")
    options = parser.parse_args()
    options.store.mkdir(parents=True, exist_ok=True)
    scores = []
    for mission, names in missions_with_traits() if options.traits else missions():
        simulator = Simulator(mission, threads=options.threads)
        for name in names.split():
            case = Case(name, mission, Controller.parse(CONTROLLERS[name]))
            if not (path := case.path(options.store, "lua" if options.traits else "automode")).exists():
                np.save(path, in_argos(case, options))
            episodes = EPISODES * 20 // max(mission.robots, 20)
            differences = compare(
                mission, simulator.run([case.controller] * episodes, range(episodes)).positions, np.load(path)
            )
            scores += [difference.z for difference in differences]
            cells = (f"{d.first:7.2f} {d.second:7.2f} (z {d.z:+.1f})" for d in differences)
            print(f"{mission.name:15}{name:16}", " | ".join(cells), flush=True)
    z = np.abs(scores)
    print(
        f"{len(z)} z-scores: root mean square {np.sqrt(np.mean(z**2)):.2f}, {np.sum(z > 3)} over 3, top {z.max():.1f}"
    )


if __name__ == "__main__":
    main()
