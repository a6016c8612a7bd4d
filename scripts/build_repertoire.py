"""Add to the repertoire: design for generated missions, each from all that the earlier ones have found.

python scripts/build_repertoire.py SEED... [--kinds KIND ...] [--budget EPISODES] [--modules chocolate|extended]

Each seed gives one mission of every kind. Afterwards, a machine stays only if it is a leader on some other mission.
"""

import argparse
import gc
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product, zip_longest
from pathlib import Path

from generated_missions import KINDS, generate

from democho.assessment import Judge
from democho.controller import StateMachine
from democho.methods import repertoire
from democho.methods.democho import Democho
from democho.methods.evaluator import Evaluator
from democho.methods.registry import choose_settings
from democho.objective.reading import read_objective
from democho.optimisers.niches import niche_of

WRITTEN = Path(__file__).with_name("starting_machines.fsm")
LEADERS = 2  # of one design, each made of other behaviours
FIRST_SEED = 10_000  # benchmarks draw their missions from seeds below this
# The seeds of the missions that decide which machines stay, the episodes on each, and its leaders that count.
CHECKS, EPISODES_IN_A_CHECK, LEADERS_IN_A_CHECK = range(1000, 1005), 12_000, 3
HEADING = "# Written by scripts/build_repertoire.py. Each comment gives the modules and the kind of mission."
Shelves = dict[str, list[StateMachine]]


class Thorough(Democho):
    """It spends its whole budget in a few long rounds, and starts from the repertoire as it stands."""

    def known_machines(self) -> Sequence[StateMachine]:
        repertoire.shipped.cache_clear()
        return [*repertoire.variants(self.space, repertoire.read_machines(WRITTEN)), *super().known_machines()]

    def round_size(self) -> int:
        return self.left // 4

    def has_stalled(self, leaders: Sequence[StateMachine]) -> bool:
        return False


def method_for(kind: str, seed: int, budget: int, modules: str) -> Thorough:
    mission = generate(kind, FIRST_SEED + 100 * seed + list(KINDS).index(kind))
    judge, settings = Judge(mission), choose_settings(mission, seed=seed, budget=budget, modules=modules)
    return Thorough(Evaluator([judge]), settings, read_objective([judge.sketch]))


def leaders(method: Thorough) -> list[StateMachine]:
    for _ in method.run():
        pass
    found: dict[object, StateMachine] = {}
    for machine in method.best, *method.leaders(10 * LEADERS):
        found.setdefault(niche_of(machine), machine)
    return list(found.values())[:LEADERS]


def useful(machines: Sequence[StateMachine], method: Thorough) -> Iterator[StateMachine]:
    """Those whose variants lead on the method's mission, without any search."""
    origins = {variant: each for each in machines for variant in repertoire.variants(method.space, [each])}
    method.fit_to_random_machines()
    method.halve(list(origins), method.left)
    return map(origins.__getitem__, method.leaders(LEADERS_IN_A_CHECK))


def pruned(shelves: Shelves, modules: str) -> Shelves:
    """A design tries every machine, so each has to be worth that. The most useful of a kind come first."""
    own = {label: shelf for label, shelf in shelves.items() if label.startswith(modules)}
    machines, uses = [machine for shelf in own.values() for machine in shelf], Counter[StateMachine]()
    for kind, seed in product(KINDS, CHECKS):
        uses.update(useful(machines, method_for(kind, seed, EPISODES_IN_A_CHECK, modules)))
    return shelves | {label: [each for each, _ in uses.most_common() if each in shelf] for label, shelf in own.items()}


def read() -> Shelves:
    shelves: Shelves = {}
    lines = repertoire.FILE.read_text().splitlines()[1:]
    for label, machine in zip(lines[::2], lines[1::2], strict=True):
        shelves.setdefault(label.removeprefix("# "), []).append(StateMachine.parse(machine))
    return shelves


def write(shelves: Shelves) -> None:
    """The kinds take turns, as a small budget tries only the first machines."""
    rows = zip_longest(*([f"# {label}\n{machine}" for machine in shelf] for label, shelf in shelves.items()))
    repertoire.FILE.write_text("\n".join([HEADING, *(entry for row in rows for entry in row if entry)]) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="+", type=int)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--budget", type=int, default=40_000)
    parser.add_argument("--modules", default="chocolate")
    options = parser.parse_args()
    gc.set_threshold(100_000)
    for seed, kind in product(options.seeds, options.kinds):
        found = leaders(method_for(kind, seed, options.budget, options.modules))
        shelves, label = read(), f"{options.modules}, {kind}"
        write(shelves | {label: list(dict.fromkeys([*found, *shelves.get(label, [])]))})
        print(seed, kind, found[0], flush=True)
    write(pruned(read(), options.modules))
