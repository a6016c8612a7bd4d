"""`democho.verify`."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from democho.argos.verification import api, installation, summary
from democho.controller import Controller
from democho.core.arguments import checked
from democho.core.files import write_file
from democho.core.outputs import check_out, remember_file
from democho.core.progress import progress_bar
from democho.inputs import load_pair
from democho.mission import Mission, Noise
from democho.simulation.api import new_seed


@dataclass(frozen=True)
class Agreement:
    """Between ARGoS and the fast simulator. `str` gives the figures and the verdict."""

    runs: api.Verification
    text: str
    png: bytes

    @property
    def agrees(self) -> bool:
        return not self.runs.disagreements

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Agreement on {self.runs.mission.name!r}: the simulators {'agree' if self.agrees else 'disagree'}>"


@checked
def verify(
    mission: Mission | str | Path,
    controller: Controller | str | Path | None = None,
    *,
    episodes: int = 40,
    seed: int | None = None,
    out: Path | None = None,
    force: bool = False,
    profile: Noise | str | Path | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Agreement:
    """Run the export in your own ARGoS, beside the fast simulator. `out` is a .png for the picture of both."""
    if out:
        check_out(out, (".png",), force)
    mission, controller = load_pair(mission, controller, profile)
    argos, seed, ended = installation.find_argos(), new_seed() if seed is None else seed, count(1)
    with progress_bar("Running ARGoS", episodes, "runs", shown=progress) as advance:
        runs = api.verify(
            mission, controller, argos, episodes=episodes, seed=seed, threads=threads, done=lambda: advance(next(ended))
        )
    found = Agreement(runs, summary.summarise(runs, threads), summary.picture_png(runs))
    if out:
        write_file(out, found.png)
        remember_file(out)
    return found
