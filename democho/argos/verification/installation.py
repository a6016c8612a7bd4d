"""Run an experiment in the ARGoS that is on PATH."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from democho.argos.experiment import Experiment
from democho.argos.lua import reported_ticks
from democho.core.errors import InputError
from democho.core.outputs import OutputFolder
from democho_sim import TICKS_PER_SECOND

ADVICE = "Install ARGoS 3 with Lua and FreeImage (https://www.argos-sim.info), and put argos3 on PATH."


@dataclass(frozen=True)
class Installation:
    version: str
    target: str  # which e-puck it has; it cannot have both


def find_argos() -> Installation:
    if not shutil.which("argos3"):
        raise InputError(f"ARGoS is missing: there is no argos3 on PATH. {ADVICE}")
    version = re.search(r"\d+\.\d+\S*", call(["argos3", "-n", "--version"]))
    plugins = call(["argos3", "-n", "--query", "all"])
    if "[ e-puck ]" not in plugins:
        raise InputError(
            "The ARGoS on PATH has no e-puck. Install the argos3-epuck plugin, or ARGoS with its own robots."
        )
    return Installation(version[0] if version else "unknown", "epuck-plugin" if "epuck_wheels" in plugins else "stock")


def run_in_argos(
    experiment: Experiment,
    seeds: Sequence[int],
    *,
    threads: int | None = None,
    done: Callable[[], object] = lambda: None,
) -> NDArray[np.float64]:
    """Positions (seeds, stages, robots, 2), at the demonstrated times before the end and then at the end."""
    mission = experiment.mission
    labels = [*(f"AT {tick / TICKS_PER_SECOND:g}" for tick in reported_ticks(mission)), "FINAL"]
    with tempfile.TemporaryDirectory(prefix="democho-") as folder:
        OutputFolder(Path(folder)).write_all(experiment.files())

        def run(seed: int) -> list[NDArray[np.float64]]:
            path = Path(folder, "argos", f"seed-{seed}.argos")
            path.write_text(experiment.configuration(seed=seed), encoding="utf-8")
            log = call(["argos3", "-n", "-c", path.name], path.parent)
            done()
            return [read_positions(log, label, mission.robots) for label in labels]

        with ThreadPoolExecutor(threads or os.cpu_count()) as pool:
            return np.array(list(pool.map(run, seeds)))


def call(command: list[str], folder: Path | None = None) -> str:
    """The standard output of one of ARGoS's programs."""
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if ended.returncode:
        said = "\n".join(re.sub(r"\x1b\[[\d;]*m", "", ended.stderr).strip().splitlines()[-12:])
        raise InputError(f"{command[0]} failed with status {ended.returncode}. It said:\n{said}")
    return ended.stdout


def read_positions(log: str, label: str, robots: int) -> NDArray[np.float64]:
    """From lines of `<label> epuck<N> <x> <y>`, in the order of the robots' numbers."""
    lines = re.findall(rf"{re.escape(label)} epuck(\d+) (-?[\d.]+) (-?[\d.]+)", log)
    if sorted(int(number) for number, _, _ in lines) != list(range(robots)):
        raise InputError(
            f"ARGoS logged {len(lines)} '{label}' positions for {robots} robots, so the run did not finish."
        )
    table = np.array(lines, dtype=float)
    return table[table[:, 0].argsort(), 1:]
