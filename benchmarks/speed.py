"""How fast democho is: beside ARGoS, as inputs grow, and in every command, request and call.

python benchmarks/speed.py [SECTION ...] [--loop-functions libfinal_positions.so] [--probe FOLDER] [--old CHECKOUT]

`ratios` times automode_main too if it is on PATH; it needs final_positions.cpp, compiled against your AutoMoDe.
--probe names a folder with another simulator, probe.py, to time on the same episodes.
--old names a checkout of another version, on which `batches` and `designs` do the same work.
Among the --missions of `designs`, a number stands for aac with so many robots, at the same density.
For the figure on AVX2, set NUMBA_CPU_NAME=haswell and NUMBA_CPU_FEATURES=+avx2,+avx,+fma,+bmi,+bmi2,+sse4.2,+64bit.
"""

import argparse
from pathlib import Path

import speed_of_batches
import speed_of_designs
import speed_of_product
import speed_of_simulator

SECTIONS = {
    "ratios": speed_of_simulator.ratios,
    "batches": speed_of_batches.batches,
    "scaling": speed_of_simulator.scaling,
    "designs": speed_of_designs.designs,
    "matched": speed_of_designs.first_matched,
    "commands": speed_of_product.commands,
    "studio": speed_of_product.studio,
    "api": speed_of_product.api,
    "gpu": speed_of_simulator.gpu,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; by default, all")
    parser.add_argument("--loop-functions", type=Path, default=Path("libfinal_positions.so"))
    parser.add_argument("--probe", type=Path)
    parser.add_argument("--old", type=Path)
    parser.add_argument("--seeds", type=int, default=3, help="for `designs` and `matched`")
    parser.add_argument("--device", default="cpu", help="for `designs` and the streamed episodes; cuda adds `gpu`")
    parser.add_argument("--missions", nargs="+", default=speed_of_simulator.MISSIONS, help="names or files")
    parser.add_argument("--episodes", type=int, default=1_000_000, help="how many `commands` streams to a file")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()!r}")
    for name in options.sections or (name for name in SECTIONS if name != "gpu" or options.device == "cuda"):
        print(f"\n## {name}\n", flush=True)
        SECTIONS[name](options)


if __name__ == "__main__":
    main()
