"""What the editor shows of a drawing after each change: the robots on its paint, and its problems."""

from typing import Any

from democho.core.errors import InputError
from democho.mission import Demonstration, Mission
from democho.mission.checks import check_amount, check_mission, mark_problems, paint_problem
from democho.mission.paint import marks_of, paint_shares, too_few_robots
from democho.mission.sizes import oversized


def review(mission: Mission) -> dict[str, Any]:
    """A `fault` of the arena or the starts, with its `culprit` if one is known; or else the marks and the paint."""
    try:
        check_amount(mission.demonstrations)
        check_mission(mission.model_copy(update={"demonstrations": ()}))
        paint = [_paint(shown, mission) for shown in mission.demonstrations]
    except InputError as error:
        return {"fault": str(error), "culprit": _culprit(mission), "marks": [], "paint": []}
    few = too_few_robots(mission)
    marks = [(problem.point, problem.reason) for problem in mark_problems(mission)]
    return {"fault": None, "marks": marks, "paint": paint, "few": few and few._asdict()}


def _paint(shown: Demonstration, mission: Mission) -> dict[str, Any]:
    return {
        "held": marks_of(shown, mission)[len(shown.points) :].tolist(),
        "shares": paint_shares(shown, mission),
        "problem": paint_problem(shown, mission),
    }


def _culprit(mission: Mission) -> dict[str, Any]:
    """As the editor names a selection."""
    for fault in oversized(mission):
        if fault.field in ("patches", "walls", "lights", "start_regions"):
            return {"kind": fault.field, "index": fault.item}
    for index, patch in enumerate(mission.patches):
        if not mission.arena.geometry.intersects(patch.geometry):
            return {"kind": "patches", "index": index}
    return {"kind": "start_regions", "index": 0} if mission.start_regions else {"kind": "arena"}
