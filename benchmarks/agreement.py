"""Do the exported Lua, AutoMoDe and the fast simulator agree?

python benchmarks/agreement.py lua STORE [--only designed]     with argos3 on PATH, plugin or stock
python benchmarks/agreement.py automode STORE --loop-functions libfinal_positions.so
python benchmarks/agreement.py table STORE                     runs the fast simulator, and prints the tables

ARGoS is slow, so its positions are kept in the folder STORE, and a case that is there is not run again.
The controllers are in agreement.tsv, or with --extended in agreement-extended.tsv, which AutoMoDe cannot run.
The loop functions are final_positions.cpp, compiled against your AutoMoDe.
"""

import argparse
import csv
import hashlib
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

import numpy as np

from democho.argos.experiment import Experiment
from democho.argos.robots import robot_files
from democho.argos.verification.installation import call, find_argos, read_positions, run_in_argos
from democho.assessment.measures import Difference, compare
from democho.controller import Controller
from democho.core.outputs import OutputFolder
from democho.inputs import load_mission
from democho.mission import Mission

RUNS = 40
# Each has seeds of its own: two that shared their starts would agree more closely than chance allows.
FIRST_SEEDS = {"epuck-plugin": 1, "automode": 101, "stock": 201, "fast": 301}
NAMES = {"epuck-plugin": "Lua", "automode": "automode_main", "fast": "fast simulator", "stock": "Lua, stock e-puck"}
PAIRS = [("epuck-plugin", "automode"), ("fast", "automode"), ("fast", "epuck-plugin"), ("stock", "automode")]


class Case(NamedTuple):
    name: str
    mission: Mission
    controller: Controller

    def path(self, store: Path, engine: str) -> Path:
        world = self.mission.model_dump_json(exclude={"demonstrations", "description", "objective"})
        digest = hashlib.sha256(f"{world}{self.controller}".encode()).hexdigest()[:8]
        return store / f"{self.mission.name}-{self.name}-{digest}-{engine}.npy"


def cases(only: str, table: str = "agreement.tsv") -> Iterator[Case]:
    """A mission is a shipped one, or a file beside this one."""
    with Path(__file__).with_name(table).open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if row["name"].startswith(only):
                beside = Path(__file__).with_name(row["mission"])
                mission = load_mission(beside if beside.is_file() else row["mission"])
                yield Case(row["name"], mission, Controller.parse(row["controller"]))


def seeds(engine: str) -> range:
    return range(FIRST_SEEDS[engine], FIRST_SEEDS[engine] + RUNS)


def run_automode(case: Case, library: Path, threads: int, runs: int = RUNS) -> np.ndarray:
    """The robots' own XML, with nothing changed but the loop functions."""
    experiment = Experiment(case.mission, case.controller)
    files = experiment.files() | robot_files(experiment)
    loop_functions = f'<loop_functions library={quoteattr(str(library.resolve()))} label="final_positions"/>'
    files["robots/automode.xml"] = str(files["robots/automode.xml"]).replace("<arena ", f"{loop_functions}<arena ")
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(threads) as pool:
        OutputFolder(Path(folder)).write_all(files)

        def run(seed: int) -> np.ndarray:
            command = ["automode_main", "-n", "-c", "automode.xml", "--seed", str(seed), "--fsm-config"]
            log = call([*command, *str(case.controller).split()], Path(folder, "robots"))
            return read_positions(log, "FINAL", case.mission.robots)

        return np.array(list(pool.map(run, seeds("automode")[:runs])))


def fill(store: Path, chosen: list[Case], engine: str, run: Callable[[Case], np.ndarray]) -> None:
    store.mkdir(parents=True, exist_ok=True)
    for case in chosen:
        if not case.path(store, engine).exists():
            np.save(case.path(store, engine), run(case))
            print(case.path(store, engine), flush=True)


def positions(case: Case, store: Path, threads: int) -> dict[str, np.ndarray]:
    from democho.simulation import Simulator

    found = {engine: np.load(case.path(store, engine)) for engine in NAMES if case.path(store, engine).exists()}
    fast = Simulator(case.mission, threads=threads).run([case.controller] * RUNS, seeds("fast"))
    return {**found, "fast": fast.positions}


def print_tables(store: Path, chosen: list[Case], threads: int) -> None:
    pairs: dict[tuple[str, str], list[list[Difference]]] = {pair: [] for pair in PAIRS}
    print("| mission | controller |", " | ".join(NAMES.values()), "|\n" + "|---" * (2 + len(NAMES)) + "|")
    for case in chosen:
        found = positions(case, store, threads)
        means = {engine: compare(case.mission, runs, runs) for engine, runs in found.items()}
        cells = (f"{means[e][0].first:.1f} / {means[e][-1].first:.1f}" if e in means else "" for e in NAMES)
        print(f"| {case.mission.name} | {case.name} |", " | ".join(cells), "|")
        for a, b in PAIRS:
            if a in found and b in found:
                pairs[a, b].append(compare(case.mission, found[a], found[b]))
    print(
        "\n| pair | controllers | z-scores | root mean square | over 3 | largest | most robots apart |\n"
        + "|---" * 7
        + "|"
    )
    for (a, b), compared in pairs.items():
        if compared:
            z = np.abs([difference.z for differences in compared for difference in differences])
            apart = max(abs(differences[0].first - differences[0].second) for differences in compared)
            figures = f"{len(compared)} | {len(z)} | {np.sqrt(np.mean(z**2)):.2f} | {np.sum(z > 3)} | {z.max():.1f}"
            print(f"| {NAMES[a]} and {NAMES[b]} | {figures} | {apart:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("step", choices=["lua", "automode", "table"])
    parser.add_argument("store", type=Path)
    parser.add_argument("--only", default="", help="the cases whose names begin with this")
    parser.add_argument("--extended", action="store_true", help="the controllers of the extended module set")
    parser.add_argument("--loop-functions", type=Path, default=Path("libfinal_positions.so"))
    parser.add_argument("--runs", type=int, default=RUNS, help=f"of the Lua for each controller, up to {RUNS}")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    if options.extended and options.step == "automode":
        parser.error("AutoMoDe cannot run extended controllers.")
    store, threads = options.store, options.threads
    chosen = list(cases(options.only, "agreement-extended.tsv" if options.extended else "agreement.tsv"))
    if options.step == "lua":
        target = find_argos().target

        def run_lua(case: Case) -> np.ndarray:
            experiment = Experiment(case.mission, case.controller, target)
            return run_in_argos(experiment, seeds(target)[: options.runs], threads=threads)[:, -1]

        fill(store, chosen, target, run_lua)
    elif options.step == "automode":
        fill(store, chosen, "automode", lambda case: run_automode(case, options.loop_functions, threads))
    else:
        print_tables(store, chosen, threads)


if __name__ == "__main__":
    main()
