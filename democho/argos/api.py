"""The one call that writes everything."""

from collections.abc import Iterable
from pathlib import Path

from democho.argos.experiment import Experiment
from democho.argos.robots import papers_in, robot_files
from democho.controller import Controller
from democho.core.arguments import checked
from democho.core.errors import InputError
from democho.core.outputs import OutputFolder
from democho.inputs import controller_file, load_controller, load_pair
from democho.mission import Mission, Noise


@checked
def export(
    mission: Mission | str | Path,
    controller: Controller | str | Path,
    out: Path | str,
    *,
    target: str = "epuck-plugin",
    floor: str | Iterable[str] = (),
    profile: Noise | str | Path | None = None,
) -> list[Path]:
    """Write `out/argos/` for ARGoS and `out/robots/` for physical e-pucks, and return the files' paths.

    `mission` may be a shipped name or a file, and `controller` an fsm-config string, a file or a run folder.
    `floor` asks for the floor at full size, on one paper or several: "plotter", "a4", "letter", or a roll's width
    such as "914mm". Floors that `out` already has are written again, so that none is left showing another arena.
    """
    mission, controller = load_pair(mission, controller, profile)
    _check_same_controller(Path(out), controller)
    papers = {paper.lower() for paper in ([floor] if isinstance(floor, str) else floor)} | papers_in(Path(out))
    experiment = Experiment(mission, controller, target)
    files = experiment.files() | robot_files(experiment, sorted(papers))
    if any(name not in files and Path(out, name).exists() for name in ("robots/automode.xml", "robots/controller.fsm")):
        raise InputError(
            f"{out} holds another controller's files for e-pucks, and this one, which AutoMoDe cannot run, "
            "would not replace them all. Choose another folder."
        )
    return OutputFolder(Path(out)).write_all(files)


def _check_same_controller(out: Path, controller: Controller) -> None:
    """A run folder holds one controller, or people would put another on their robots than the report describes."""
    held = out / controller_file(out)
    if (out / "run.json").is_file() and held.is_file() and str(load_controller(held)) != str(controller):
        raise InputError(f"{out} is the run folder of another controller. Export this one to a folder of its own.")
