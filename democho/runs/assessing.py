"""Judge a controller, or positions from anywhere, with the report that a design has."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from democho.assessment import Assessment, Judge
from democho.assessment.tracked import assess_runs, by_stage
from democho.controller import Controller
from democho.core.errors import InputError
from democho.core.files import write_file
from democho.core.geometry import Points
from democho.core.outputs import check_new_file, remember_file
from democho.inputs import MISSION_SUFFIXES, controller_file, load_mission, load_pair
from democho.inputs.tracks import Tracks
from democho.mission import Demonstration, Mission

Source = str | Path
START = 0.1  # seconds: the first tick
OPENING = 4096  # bytes of a file, within which a controller shows that it is one


def assess(
    mission: Mission | Source,
    subject: Controller | Source | Sequence[Source],
    *,
    out: Source | None = None,
    force: bool = False,
    rotation: float | None = None,
    threads: int | None = None,
    device: str = "cpu",
) -> Assessment:
    """`subject` is a controller (its string, its file or a run folder), or files of tracked positions.

    `out` names a file for the report. A file that is there is replaced only with `force`, or if democho wrote it.
    """
    if out:
        check_new_file(Path(out), force)
    judge = Judge(mission if isinstance(mission, Mission) else load_mission(mission), threads=threads, device=device)
    sources = [subject] if isinstance(subject, Controller | str | Path) else list(subject)
    files = [source for source in sources if not isinstance(source, Controller) and not _is_controller(source)]
    if len(sources) != 1 and not 0 < len(files) == len(sources):
        raise InputError("Give one controller, or files of positions. Assess several controllers one at a time.")
    if files:
        assessment, page = _of_positions(judge, files, rotation, bool(out))
    else:
        assessment, page = _of_controller(judge, load_pair(judge.mission, sources[0])[1], bool(out))
    if out:
        write_file(Path(out), page)
        remember_file(Path(out))
    return assessment


def _is_controller(source: Source) -> bool:
    if "--nstates" in str(source):
        return True
    path = Path(source)
    if path.is_dir():
        return (path / controller_file(path)).exists()
    if not path.is_file() or path.suffix in MISSION_SUFFIXES:
        return path.suffix == ".fsm"
    with path.open("rb") as file:
        opening = file.read(OPENING)
    return path.suffix == ".fsm" or b"--nstates" in opening or (path.suffix == ".json" and b'"weights"' in opening)


def _of_controller(judge: Judge, controller: Controller, with_report: bool) -> tuple[Assessment, str]:
    from democho.runs.designer import first_replay
    from democho.runs.report.page import render_assessment

    if not judge.mission.objective:
        judge.stage_at(None)  # refuses a mission that has nothing to judge by
    episodes = judge.fresh_runs(controller)
    assessment = judge.assess(controller, episodes)
    if not with_report:
        return assessment, ""
    runs = list(episodes.snapshots.swapaxes(0, 1))
    return assessment, render_assessment(judge, assessment, runs, controller, first_replay(judge, controller))


def _of_positions(
    judge: Judge, files: list[Source], rotation: float | None, with_report: bool
) -> tuple[Assessment, str]:
    from democho.runs.report.page import render_assessment

    tracks = Tracks(files, judge.mission, rotation=rotation)
    starts = cache(lambda: _starts(judge.mission, files, rotation))  # only a miss needs them
    assessment = assess_runs(judge, tracks.runs, tracks.notes, lambda swarm: starts().get(swarm.tobytes()))
    runs = list(by_stage(judge, tracks.runs).values())
    return assessment, render_assessment(judge, assessment, runs) if with_report else ""


def _starts(mission: Mission, files: list[Source], rotation: float | None) -> dict[bytes, Points]:
    """Where whole tracks begin, by the positions that they have at each demonstrated time."""
    first = Demonstration(points=((0, 0),), time=START)
    found: dict[bytes, Points] = {}
    start, time = None, 0.0
    with suppress(InputError, ValueError):  # the verdict stands without this evidence
        from_start = mission.replace(demonstrations=(first, *mission.demonstrations))
        for frame in Tracks(files, from_start, rotation=rotation).runs:
            now = frame.time or mission.seconds
            if now <= time or now == START:  # the next run
                start = frame.positions if now == START else None
            elif start is not None:
                found[frame.positions.tobytes()] = start
            time = now
    return found
