"""What a finished design leaves in a folder."""

from democho.assessment import Judge
from democho.controller import Controller
from democho.core.errors import InputError
from democho.core.outputs import OutputFolder
from democho.inputs import load_mission
from democho.inputs.mission_file import write_mission
from democho.mission import Mission
from democho.objective import file as objective_file
from democho.runs.designer import first_replay
from democho.runs.result import Result
from democho.simulation import Episodes

MISSION, RESULT, REPORT, FRONT = "mission.toml", "result.json", "report.html", "front"


def write_arena(out: OutputFolder, mission: Mission) -> None:
    """A file that already says the same is left, with any comments that the user has added."""
    try:
        same = load_mission(out.path / MISSION) == mission
    except InputError:
        same = False
    if not same:
        out.write(MISSION, write_mission(mission))


def write_design(out: OutputFolder, judge: Judge, controller: Controller, result: Result, episodes: Episodes) -> None:
    from democho.argos import export

    write_arena(out, judge.mission)
    out.write(controller.file_name, f"{controller}\n")
    if result.objective:
        out.write(objective_file.FILE_NAME, objective_file.write_objective(result.objective))
    export(judge.mission, controller, out.path)
    if result.front:
        from democho.runs.front import write_front

        write_front(result.front, out.path / FRONT)
    write_result(out, judge, controller, result, episodes)


def write_result(out: OutputFolder, judge: Judge, controller: Controller, result: Result, episodes: Episodes) -> None:
    from democho.runs.report import render_report

    replay = first_replay(judge, controller)
    out.write(REPORT, render_report(judge.mission, result, episodes.snapshots, replay, controller))
    out.write(RESULT, result.model_dump_json(indent=2) + "\n")  # last, as it marks the run finished
