"""The part of speed.py that times whole default designs, already compiled."""

import tempfile
import time
from argparse import Namespace
from contextlib import ExitStack, chdir
from itertools import count
from pathlib import Path

import tomlkit
from checkouts import importing_from
from speed_of_product import BUDGET, run_command
from timing import enlarged, heading, row

import democho
from democho.assessment import Judge
from democho.assessment.verdict import worst
from democho.controller.machine import RANDOM_WALK
from democho.methods.preparation import prepare
from democho.methods.registry import choose_settings
from democho.runs.designer import Designer


def designs(options: Namespace) -> None:
    """A row for each seed, and with --old one for that version too. This version measures every design's distance."""
    missions = [str(Path(name).resolve()) if Path(name).suffix else name for name in options.missions]
    heading(f"design --device {options.device}: s / CPU s / MB / cm", *(Path(name).stem for name in missions))
    with ExitStack() as stack:
        versions = {"this": {}} | ({"old": stack.enter_context(importing_from(options.old))} if options.old else {})
        stack.enter_context(chdir(stack.enter_context(tempfile.TemporaryDirectory())))
        missions, folders = [enlarged_file(int(name)) if name.isdigit() else name for name in missions], count()

        def timed(mission: str, seed: int, variables: dict[str, str]) -> str:
            out = f"run-{next(folders)}"
            spent = run_command(f"design {mission} --seed {seed} --device {options.device} --out {out}", **variables)
            judge = Judge(democho.load_mission(mission))
            return f"{spent} / {worst(judge.matches(judge.fresh_runs(democho.load_controller(out)))).distance_cm}"

        Path("walk.fsm").write_text(str(RANDOM_WALK))
        for variables in versions.values():  # each size of swarm has its own program to compile
            run_command(f"design aac --budget {BUDGET} --device {options.device}", **variables)
            for mission in missions:
                run_command(f"simulate {mission} walk.fsm", **variables)
        for seed in range(1, options.seeds + 1):
            for name, variables in versions.items():
                row(f"{name}, seed {seed}", *(timed(mission, seed, variables) for mission in missions))


def enlarged_file(robots: int) -> str:
    """In the first format, which every version reads."""
    fields = enlarged(robots).model_dump(mode="json", exclude_unset=True, exclude_none=True)
    Path(f"{robots}.toml").write_text(tomlkit.dumps({"format": 1} | fields), "utf-8")
    return f"{robots}.toml"


def first_matched(options: Namespace) -> None:
    """From the loaded mission to the first best-so-far that fresh runs judge to be matched."""
    heading("s to the first matched controller", *(Path(name).stem for name in options.missions))
    for seed in range(1, options.seeds + 1):
        row(f"seed {seed}", *(time_to_match(democho.load_mission(name), seed) for name in options.missions))


def time_to_match(mission: democho.Mission, seed: int) -> str:
    prepare(robots=mission.robots)
    began, bests = time.perf_counter(), {}
    designer = Designer(mission, choose_settings(mission, seed=seed))
    for progress in designer.search(interval=0):
        bests.setdefault(progress.best, time.perf_counter() - began)
    judge = designer.judge
    matched = (at for best, at in bests.items() if worst(judge.matches(judge.fresh_runs(best))).verdict == "matched")
    return next((f"{at:.2f}" for at in matched), "never")
