"""Everything that users give: missions, demonstrations, controllers and noise profiles.

`load_*` take paths, and follow the paths inside the files. `read_*` take an `InputFile`. For an upload, make one from
a name and bytes alone, and nothing on disk is touched, whatever the file refers to:

    mission = read_mission(InputFile("lab.argos", data))
    demonstrations = read_demonstrations(InputFile("sketch.png", data), mission)

Bad input raises InputError, with the file, the place and the remedy.
"""

from pathlib import Path

from democho.controller import Controller, StateMachine
from democho.controller.fsm_config import holds_machine
from democho.controller.policy import Policy, parse_policy
from democho.core.arguments import checked
from democho.core.errors import InputError, located
from democho.inputs import shipped
from democho.inputs.demonstrations import (
    ARGOS_SUFFIXES,
    MISSION_SUFFIXES,
    Paths,
    demonstrations_at,
    read_demonstrations,
)
from democho.inputs.input_file import InputFile
from democho.inputs.mission_file import parse_mission
from democho.inputs.profiles import load_profile, read_profile
from democho.inputs.shipped import shipped_missions
from democho.inputs.toml_files import toml_text
from democho.mission import Demonstration, Mission, Noise

__all__ = [
    "MISSION_SUFFIXES",
    "InputFile",
    "Paths",
    "controller_file",
    "is_controller",
    "load_arena",
    "load_controller",
    "load_demonstrations",
    "load_experiment",
    "load_mission",
    "load_pair",
    "load_profile",
    "read_controller",
    "read_demonstrations",
    "read_mission",
    "read_profile",
    "shipped_missions",
]

OPENING = 4096  # bytes of a file, within which a controller shows that it is one


@checked
def load_mission(
    source: Mission | str | Path,
    *,
    demos: Paths | None = None,
    profile: Noise | str | Path | None = None,
    rotation: float | None = None,
) -> Mission:
    """A checked mission, from a shipped name, a .toml, .argos or .xml file, or a run folder. A Mission is taken as is.

    `demos` replace its demonstrations and `profile` its noise. `rotation` is that of the pictures among `demos`.
    """
    if not isinstance(source, Mission):
        source = load_arena(source) if demos else read_mission(InputFile.open(_mission_path(source)))
    if demos:
        source = source.replace(demonstrations=load_demonstrations(demos, source, rotation=rotation))
    if profile:
        source = source.replace(noise=profile if isinstance(profile, Noise) else load_profile(profile))
    return source


def load_experiment(
    source: Mission | str | Path,
    *,
    demos: Paths | None = None,
    profile: Noise | str | Path | None = None,
    rotation: float | None = None,
) -> tuple[Mission, bool]:
    """As `load_mission`, for converting: a floor in compiled code is not refused. The flag says if it is missing."""
    from democho.inputs.argos_file import read_experiment

    floor_missing = False
    if not isinstance(source, Mission) and (file := InputFile.open(_mission_path(source))).suffix in ARGOS_SUFFIXES:
        source, floor_missing = read_experiment(file, with_demonstrations=not demos)
    return load_mission(source, demos=demos, profile=profile, rotation=rotation), floor_missing


def load_arena(source: Mission | str | Path) -> Mission:
    """A mission without its demonstrations, which may not have been drawn yet."""
    if isinstance(source, Mission):
        return source.replace(demonstrations=())
    return read_mission(InputFile.open(_mission_path(source)), with_demonstrations=False)


@checked
def load_demonstrations(
    paths: Paths, mission: Mission | str | Path | None = None, *, rotation: float | None = None
) -> tuple[Demonstration, ...]:
    """From tables, pictures, missions, run folders and folders of files. With a mission, they are checked against it.

    Pictures need the mission. `rotation` is how far they are turned, in degrees counter-clockwise.
    """
    arena = load_arena(mission) if isinstance(mission, str | Path) else mission
    return demonstrations_at(paths, arena, rotation=rotation)


def _mission_path(source: str | Path) -> Path:
    path = Path(source)
    if source in shipped_missions():
        if (path / "mission.toml").exists() and load_mission(path) != load_mission(shipped.mission_path(source)):
            raise InputError(
                f"{source} is both a shipped mission and a folder here with another mission. "
                f"Write ./{source} for the folder, or rename the folder."
            )
        return shipped.mission_path(source)
    if path.is_dir():
        return _in_run_folder(path, "mission.toml")
    return path if path.suffix or len(path.parts) > 1 or path.exists() else shipped.mission_path(str(source))


def _in_run_folder(folder: Path, name: str) -> Path:
    if not (folder / name).exists():
        raise InputError(f"{folder}: the folder has no {name}. Name a file, or the folder of a finished design.")
    return folder / name


@checked
def read_mission(file: InputFile, *, with_demonstrations: bool = True) -> Mission:
    if file.suffix not in MISSION_SUFFIXES:
        raise InputError(f"{file.name}: a mission is a .toml, .argos or .xml file. Demonstrations go after --demos.")
    if file.suffix == ".toml":
        return parse_mission(toml_text(file), file.name, file.folder, with_demonstrations=with_demonstrations)
    from democho.inputs.argos_file import read_argos

    return read_argos(file, with_demonstrations=with_demonstrations)


@checked
def load_controller(source: str | Path) -> Controller:
    """From a file that holds an fsm-config string or a learned policy, or from a run folder."""
    path = Path(source)
    return read_controller(InputFile.open(_in_run_folder(path, controller_file(path)) if path.is_dir() else path))


def load_pair(
    mission: Mission | str | Path, controller: Controller | str | Path | None, profile: Noise | str | Path | None = None
) -> tuple[Mission, Controller]:
    """`controller` may also be an fsm-config string. A run folder alone stands for both, whatever its name."""
    if controller is None:
        if isinstance(mission, Mission) or not Path(mission).is_dir():
            name = mission.name if isinstance(mission, Mission) else mission
            raise InputError(f"{name} is not a run folder. Name one, or a mission and then a controller.")
        mission = controller = Path(mission)
    mission = load_mission(mission, profile=profile)
    if isinstance(controller, str) and holds_machine(controller):
        controller = Controller.parse(controller)
    elif not isinstance(controller, Controller):
        controller = load_controller(controller)
    return mission, controller


def is_controller(source: str | Path) -> bool:
    """Is it a controller's string, its file or its run folder, rather than a file of positions?"""
    if holds_machine(str(source)):
        return True
    path = Path(source)
    if path.is_dir():
        return (path / controller_file(path)).exists()
    if not path.is_file() or path.suffix in MISSION_SUFFIXES:
        return path.suffix == ".fsm"
    with path.open("rb") as file:
        opening = file.read(OPENING).decode(errors="ignore")
    return path.suffix == ".fsm" or holds_machine(opening) or (path.suffix == ".json" and '"weights"' in opening)


def controller_file(folder: Path) -> str:
    """The name of the controller's file in a run folder."""
    return Policy.file_name if (folder / Policy.file_name).exists() else StateMachine.file_name


def read_controller(file: InputFile) -> Controller:
    with located(file.name):
        text = file.text()
        if file.suffix != ".json" or holds_machine(text):
            return Controller.parse(text)
        return parse_policy(text)
