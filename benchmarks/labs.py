"""Stand-in labs: real ARGoS with hidden faults, and a tracker that jitters and loses robots.

The faults come from ARGoS's own settings and from lab_faults.lua, and never from the export of a profile.
"""

import hashlib
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from democho import Controller, Mission
from democho.argos.experiment import Experiment
from democho.argos.verification.installation import call, read_positions
from democho.core.outputs import OutputFolder
from democho.mission import Noise

# Faults for which a profile has no field. Each lab has one.
OTHER_FAULTS = ("sluggish motors", "dead proximity sensors", "unequal light sensors", "noisy bearings", "max_packets")
ROBOTS = 20


@dataclass(frozen=True)
class Lab:
    """The default has no faults. The same robots take part in every run."""

    seed: int = 0
    sensors: Noise = field(default_factory=Noise)
    top_speed: float = 0.12
    wheel_bias: float = 0
    stall_rate: float = 0
    pause_rate: float = 0
    other_fault: str = ""
    jitter: float = 0  # metres
    dropouts: float = 0  # the share of readings that the tracker loses

    @classmethod
    def drawn(cls, seed: int) -> "Lab":
        """Two labs in three have each fault. Lab 0 has none."""
        if not seed:
            return cls()
        random = np.random.default_rng(seed)

        def some(standard: float, low: float, high: float) -> float:
            return round(random.uniform(low, high), 4) if random.random() < 2 / 3 else standard

        sensors = Noise(
            wheels=some(0.05, 0.05, 0.2),
            proximity=some(0.05, 0.05, 0.15),
            light=some(0.05, 0.2, 0.9),
            ground=some(0.05, 0.05, 0.15),
            message_loss=some(0.85, 0.7, 0.95),
            message_range=some(0.7, 0.35, 0.7),
        )
        body = some(0.12, 0.08, 0.115), some(0, 0.01, 0.06), some(0, 0.0005, 0.002), some(0, 0.002, 0.02)
        return cls(seed, sensors, *body, OTHER_FAULTS[seed % len(OTHER_FAULTS)], some(0.001, 0.001, 0.005), 0.05)

    def final_positions(self, mission: Mission, controller: Controller, runs: int, store: Path) -> np.ndarray:
        logs = (self._log(mission, controller, 1000 + run, store, tracked=False) for run in range(runs))
        return np.array([read_positions(log, "FINAL", mission.robots) for log in logs])

    def write_tracks(self, mission: Mission, controller: Controller, run: int, store: Path, path: Path) -> Path:
        log = self._log(mission, controller, 1 + run, store, tracked=True)
        rows = np.array(re.findall(r"TRACK (\S+) (\S+) (\S+) (-?[\d.]+)", log), float) / (10, 1, 1, 1)
        random = np.random.default_rng([self.seed, run])
        rows[:, 2:] += random.normal(0, self.jitter, (len(rows), 2))
        seen = rows[random.random(len(rows)) >= self.dropouts]
        np.savetxt(path, seen, ("%.1f", "%d", "%.4f", "%.4f"), ",", header="time,id,x,y", comments="")
        return path

    def _log(self, mission: Mission, controller: Controller, seed: int, store: Path, *, tracked: bool) -> str:
        """ARGoS's output. It is kept in `store`, as a run takes seconds."""
        what = (
            f"{self._lua(tracked)} {self.sensors.model_dump(exclude_defaults=True)} {mission.name} {controller} {seed}"
        )
        kept = store / hashlib.sha256(what.encode()).hexdigest()
        if not kept.exists():
            experiment = Experiment(mission.replace(noise=self.sensors), controller)
            with tempfile.TemporaryDirectory() as folder:
                OutputFolder(Path(folder)).write_all(experiment.files())
                with Path(folder, "argos/controller.lua").open("a") as script:
                    script.write(self._lua(tracked) + Path(__file__).with_name("lab_faults.lua").read_text())
                Path(folder, "argos/lab.argos").write_text(self._with_radio(experiment.configuration(seed=seed)))
                log = call(["argos3", "-n", "-c", "lab.argos"], Path(folder, "argos"))
            store.mkdir(parents=True, exist_ok=True)
            kept.write_text(log)
        return kept.read_text()

    def _with_radio(self, configuration: str) -> str:
        """ARGoS applies `max_packets` before the loss, so it is not a profile's `message_cap`."""
        settings = {"noisy bearings": 'noise_std_dev="0.05" ', "max_packets": 'max_packets="10" '}
        return configuration.replace("loss_probability=", settings.get(self.other_fault, "") + "loss_probability=")

    def _lua(self, tracked: bool) -> str:
        random, robots = np.random.default_rng([self.seed, 1000]), []
        for number in range(ROBOTS):
            left, right = self.top_speed / 0.12 * (1 + self.wheel_bias * random.uniform(-1, 1, 2) * 3**0.5)
            dead = random.integers(1, 9) * (self.other_fault == "dead proximity sensors" and number % 2)
            gains = 1 + random.uniform(-0.3, 0.3, 8) * (self.other_fault == "unequal light sensors")
            robots.append(
                f"{{number = {number}, left = {left:.5f}, right = {right:.5f}, dead_sensor = {dead}, "
                f"light_gains = {{{', '.join(f'{gain:.3f}' for gain in gains)}}}}}"
            )
        return (
            f"\nlocal FAULTS = {{tracked = {str(tracked).lower()}, stall_rate = {self.stall_rate}, "
            f"pause_rate = {self.pause_rate}, pause_ticks = 40, "
            f"sluggishness = {0.3 * (self.other_fault == 'sluggish motors')}, robots = {{{', '.join(robots)}}}}}\n"
        )
