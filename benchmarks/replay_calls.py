"""Run calls to the simulator from standard input, and answer each with its CPU time. Any version of democho can.

A line is a JSON object with a mission, controllers, seeds and times.
"""

import json
import sys
import time
from functools import cache

from democho import Controller, Mission
from democho.simulation import Simulator


@cache
def simulator_of(mission: str) -> Simulator:
    simulator = Simulator(Mission(**json.loads(mission)), threads=1)
    simulator.run([Controller.parse("--nstates 1 --s0 1")], [0])  # so that no call pays for compiling
    return simulator


def main() -> None:
    parse = cache(Controller.parse)
    for call in map(json.loads, sys.stdin):
        simulator, controllers = simulator_of(call["mission"]), list(map(parse, call["controllers"]))
        before = time.process_time()
        simulator.run(controllers, call["seeds"], times=call["times"])
        print(time.process_time() - before, flush=True)


if __name__ == "__main__":
    main()
