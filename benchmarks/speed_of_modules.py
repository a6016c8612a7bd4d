"""What does an episode cost with the extended modules, beside Chocolate's? CPU times on one thread."""

from random import Random

from speed_of_simulator import MISSIONS, seconds_each
from timing import heading, row

from democho.controller import CHOCOLATE, EXTENDED
from democho.inputs import load_mission
from democho.optimisers import Space
from democho.simulation import Simulator

MACHINES = 256  # random ones of each set, with an episode each


def main() -> None:
    heading("mission", "Chocolate, ms", "extended, ms", "ratio")
    for name in MISSIONS:
        simulator, random = Simulator(load_mission(name), threads=1), Random(0)
        spaces = (Space.of(simulator.mission, modules) for modules in (CHOCOLATE, EXTENDED))
        plain, extended = (seconds_each(simulator, [space.sample(random) for _ in range(MACHINES)]) for space in spaces)
        row(name, f"{1000 * plain:.2f}", f"{1000 * extended:.2f}", f"{extended / plain:.2f}")


if __name__ == "__main__":
    main()
