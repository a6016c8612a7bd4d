"""The simulator on the calls that a default design makes, beside another checkout. Times are CPU times on a thread."""

import json
import os
import subprocess
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from checkouts import importing_from
from timing import cluttered, enlarged, heading, row

import democho
from democho.mission import Mission
from democho.simulation import Simulator

Call = dict[str, Any]
HERE = Path(__file__).resolve().parent
SIMULATED = {"robots", "seconds", "arena", "walls", "patches", "lights", "start_regions", "fixed_starts", "noise"}
SAMPLED_CALLS = 12  # for the harder missions, whose episodes take up to 50 times as long
SAMPLED_ROBOTS = 640  # in each of those calls: whole batches on any CPU


def calls_of_a_design(mission: str) -> list[Call]:
    """Less those of its trial of the extended modules, which an older version cannot run."""
    with patch.object(Simulator, "run", autospec=True, side_effect=Simulator.run) as run:
        democho.design(mission, seed=1, threads=1)
    return [
        {
            "controllers": list(map(str, controllers)),
            "seeds": list(map(int, seeds)),
            "times": list(map(float, options.get("times", ()))),
        }
        for (_, controllers, seeds), options in run.call_args_list
        if all(controller.fsm_config for controller in controllers)
    ]


def workloads(missions: Sequence[str]) -> Iterator[tuple[str, Mission, list[Call]]]:
    """Each design's calls, and then a sample of aac's in harder variants of that mission."""
    calls = {name: calls_of_a_design(name) for name in dict.fromkeys(["aac", *missions])}
    for name in missions:
        yield name, democho.load_mission(name), calls[name]
    harder = {
        "aac, 100 walls": cluttered(enlarged(20), walls=100),
        "aac, 200 robots": enlarged(200),
        "aac, 200 robots, 10 times as dense": enlarged(200, 1),
    }
    sample = calls["aac"][:: len(calls["aac"]) // SAMPLED_CALLS]
    for name, mission in harder.items():
        some = slice(SAMPLED_ROBOTS // mission.robots)
        yield name, mission, [call | {key: call[key][some] for key in ("controllers", "seeds")} for call in sample]


@contextmanager
def replayer(checkout: Path) -> Iterator[subprocess.Popen]:
    with importing_from(checkout) as variables:
        command, environment = [sys.executable, HERE / "replay_calls.py"], os.environ | variables
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=environment, **pipes) as process:
            yield process


def seconds_for(process: Any, call: Call) -> float:
    print(json.dumps(call), file=process.stdin, flush=True)
    return float(process.stdout.readline())


def batches(options: Namespace) -> None:
    """The checkouts take each call in turn, so that whatever else the computer does slows both alike."""
    checkouts = [HERE.parent, *filter(None, [options.old])]
    heading("mission", "calls", "episodes", "ms for each", *(["old, ms", "ratio"] * bool(options.old)))
    with ExitStack() as stack:
        processes = [stack.enter_context(replayer(checkout)) for checkout in checkouts]
        for name, mission, calls in workloads(options.missions):
            fields = {"mission": mission.model_dump_json(include=SIMULATED)}
            seconds = np.sum([[seconds_for(process, call | fields) for process in processes] for call in calls], 0)
            episodes = sum(len(call["seeds"]) for call in calls)
            ms, *old = 1000 * seconds / episodes
            row(name, len(calls), episodes, *(f"{x:.2f}" for x in (ms, *old, *np.divide(old, ms))))
