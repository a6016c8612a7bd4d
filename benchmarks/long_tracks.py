"""CPU time and memory for reading and assessing a tracker's longest files: an hour of 20 robots at 30 frames a second.

python benchmarks/long_tracks.py [--minutes 60]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from democho import Mission
from democho.inputs.mission_file import write_mission

ROBOTS, RATE = 20, 30


def write_tracks(folder: Path, minutes: int) -> None:
    """Robots that drive in circles, written a frame at a time so that this process stays small."""
    (folder / "mission.toml").write_text(write_mission(Mission(robots=ROBOTS, seconds=60 * minutes)))
    radii = np.linspace(0.1, 1.1, ROBOTS)
    with (folder / "rows.csv").open("w") as rows, (folder / "pairs.csv").open("w") as pairs:
        rows.write("time,id,x,y\n")
        pairs.write(",".join(["time", *(f"x{k},y{k}" for k in range(ROBOTS))]) + "\n")
        for time in np.arange(60 * minutes * RATE + 1) / RATE:
            cells = [f"{z.real:.4f},{z.imag:.4f}" for z in (radii * np.exp(0.1j * time / radii)).tolist()]
            rows.writelines(f"{time:.3f},{k},{cell}\n" for k, cell in enumerate(cells))
            pairs.write(f"{time:.3f},{','.join(cells)}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=60)
    with tempfile.TemporaryDirectory() as name:
        write_tracks(folder := Path(name), parser.parse_args().minutes)
        for file in folder / "rows.csv", folder / "pairs.csv":
            command = [sys.executable, "-m", "democho", "assess", folder / "mission.toml", file]
            child = subprocess.Popen([*command, "--out", folder / "report.html", "--force"], stdout=subprocess.DEVNULL)
            _, status, used = os.wait4(child.pid, 0)
            if status:
                sys.exit(f"assess failed on {file.name}")
            seconds, size = used.ru_utime + used.ru_stime, file.stat().st_size / 1e6
            print(f"{file.name}, {size:.0f} MB: {seconds:.1f} s of CPU, {used.ru_maxrss / 1000:.0f} MB of memory")


if __name__ == "__main__":
    main()
