"""What a mission must satisfy beyond the type and range of each field."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from democho.core import limits
from democho.core.errors import InputError, located
from democho.mission.model import Demonstration, Mission
from democho.mission.paint import stray_paint
from democho.mission.sizes import check_paint_sizes, check_sizes
from democho.mission.space import START_OVERLAP, free_space, open_floor, start_room, start_space
from democho_sim import ROBOT_RADIUS

OUTSIDE = "is outside the arena"
IN_A_WALL = "is inside a wall"
WALLED_OFF = "is walled off from where the robots start"
SHARE_SLACK = 0.025  # so that thirds may be written 0.33 or 0.34


class MarkProblem(NamedTuple):
    """`demonstration` and `mark` count from 0."""

    demonstration: int
    mark: int
    point: tuple[float, float]
    reason: str

    def __str__(self) -> str:
        x, y = self.point
        return f"demonstration {self.demonstration + 1}, mark {self.mark + 1} at ({x:g}, {y:g}) {self.reason}"


class Marks:
    """Where in a mission a mark may be. It may overlap a wall or another mark, as real demonstrations do."""

    def __init__(self, mission: Mission) -> None:
        self._arena, self._floor = mission.arena.geometry, open_floor(mission)
        rooms = shapely.get_parts(free_space(mission))
        self._rooms = shapely.STRtree(rooms)
        starts = start_space(mission)
        self._reached = shapely.dwithin(rooms, starts, 2 * START_OVERLAP)

    def faults(self, points: NDArray[np.float64]) -> dict[int, str]:
        """The reason against each bad one of the (marks, 2) points, by index."""
        reasons = np.full(len(points), "", object)
        if not self._reached.all():
            marks, rooms = self._rooms.query_nearest(shapely.points(points), all_matches=False)
            reasons[marks[~self._reached[rooms]]] = WALLED_OFF
        reasons[~shapely.intersects_xy(self._floor, *points.T)] = IN_A_WALL
        reasons[~shapely.intersects_xy(self._arena, *points.T)] = OUTSIDE
        return {int(index): reasons[index] for index in np.flatnonzero(reasons)}


def mark_problems(mission: Mission, demonstrations: Sequence[Demonstration] | None = None) -> list[MarkProblem]:
    """Every bad mark of the demonstrations, by default the mission's own."""
    marks = Marks(mission)
    return [
        MarkProblem(number, index, demonstration.points[index], reason)
        for number, demonstration in enumerate(mission.demonstrations if demonstrations is None else demonstrations)
        for index, reason in marks.faults(demonstration.positions).items()
    ]


def paint_problem(demonstration: Demonstration, mission: Mission) -> tuple[int, str] | None:
    """The first fault of its strokes and areas: the index of one that is concerned, and a sentence."""
    paint = demonstration.paint
    for index in stray_paint(demonstration, mission):
        name = demonstration.paint_name(index)
        return index, f"{name} is outside the arena, in a wall or walled off from the start. Paint on the open floor."
    shares = {index: item.share for index, item in enumerate(paint) if item.share}
    if not shares:
        return None
    total, last = sum(shares.values()), max(shares)
    adding = f"the shares add up to {total:.0%}"
    if total > 1 + SHARE_SLACK:
        return last, f"{adding} of the swarm. Make them add up to 100% at most."
    if len(shares) < len(paint) and total > 1 - 1e-9:
        return last, f"{adding}, which leaves no robot for the other paint. Lower them, or remove that paint."
    if len(shares) == len(paint) and total + len(demonstration.points) / mission.robots < 1 - SHARE_SLACK:
        return last, f"{adding}, and no paint takes the other robots. Raise them, or leave some paint without a share."
    return None


def check_mission(mission: Mission) -> None:
    check_sizes(mission)
    _check_floor(mission)
    if mission.fixed_starts:
        _check_fixed_starts(mission)
    else:
        _check_start_space(mission)
    if mission.demonstrations:
        check_demonstrations(mission, mission.demonstrations)


def check_demonstrations(mission: Mission, demonstrations: Sequence[Demonstration]) -> None:
    check_amount(demonstrations)
    for number, demonstration in enumerate(demonstrations, 1):
        if demonstration.time and demonstration.time > mission.seconds:
            raise InputError(
                f"demonstration {number} is at {demonstration.time:g} s, after the mission ends at "
                f"{mission.seconds:g} s. Make it earlier, or the mission longer."
            )
        with located(f"demonstration {number}"):
            check_paint_sizes(demonstration, mission)
            if fault := paint_problem(demonstration, mission):
                raise InputError(fault[1])
    if problems := mark_problems(mission, demonstrations):
        more = f"; and {len(problems) - 3} more" if len(problems) > 3 else ""
        remedy = f"Open a way wider than a robot ({2 * ROBOT_RADIUS} m), or move the marks or the start."
        if problems[0].reason != WALLED_OFF:
            remedy = "Put the centre of every mark on the open floor."
        raise InputError(f"{'; '.join(map(str, problems[:3]))}{more}. {remedy}")


def check_amount(demonstrations: Sequence[Demonstration]) -> None:
    marks = sum(len(shown.points) for shown in demonstrations)
    if len(demonstrations) > limits.DEMONSTRATIONS or marks > limits.ALL_MARKS:
        raise InputError(
            f"there are {len(demonstrations):,} demonstrations with {marks:,} marks, and the limits are "
            f"{limits.DEMONSTRATIONS:,} and {limits.ALL_MARKS:,}. Use fewer."
        )
    lines = [stroke.points for shown in demonstrations for stroke in shown.strokes]
    rings = [ring for shown in demonstrations for area in shown.areas for ring in (area.corners, *area.holes)]
    if (points := sum(map(len, lines + rings))) > limits.PAINT_POINTS:
        raise InputError(f"the paint has {points:,} points, and the limit is {limits.PAINT_POINTS:,}. Use fewer.")


def _check_floor(mission: Mission) -> None:
    if free_space(mission).is_empty:
        raise InputError(
            f"the arena and its walls leave no room for a robot, which is {2 * ROBOT_RADIUS} m wide. "
            "Lengths are metres."
        )
    arena = mission.arena.geometry
    shapely.prepare(arena)
    for number, patch in enumerate(mission.patches, 1):
        if not arena.intersects(patch.geometry):
            raise InputError(f"patch {number} lies wholly outside the arena. Move it or remove it. Lengths are metres.")
    if (objective := mission.objective) and objective.is_about_regions and not objective.regions:
        raise InputError(f"the objective {objective.kind!r} has no region. Add one under [[objective.regions]].")


def _check_start_space(mission: Mission) -> None:
    if not start_space(mission).area:
        raise InputError("no start region has room for a robot inside the arena and clear of the walls. Move it.")
    if mission.robots > (room := start_room(mission)):
        where = "start region" if mission.start_regions else "arena"
        raise InputError(
            f"{mission.robots} robots do not fit in the {where}, which has room to place {room} at random. "
            "Enlarge it, or use fewer robots."
        )


def _check_fixed_starts(mission: Mission) -> None:
    if mission.start_regions:
        raise InputError("there are both fixed starts and start regions. Keep one kind.")
    if len(mission.fixed_starts) != mission.robots:
        raise InputError(
            f"there are {len(mission.fixed_starts)} fixed starts for {mission.robots} robots. Give one each."
        )
    starts = shapely.get_parts(start_space(mission))
    clear = open_floor(mission).buffer(START_OVERLAP - ROBOT_RADIUS)
    shapely.prepare(clear)
    for index in np.flatnonzero(~shapely.intersects(clear, starts)):
        x, y = mission.fixed_starts[index][:2]
        raise InputError(
            f"fixed start {index + 1} at ({x:g}, {y:g}) is outside the arena or in a wall. "
            f"Keep it {ROBOT_RADIUS} m clear of the walls."
        )
    first, second = shapely.STRtree(starts).query(starts, "dwithin", 2 * ROBOT_RADIUS - START_OVERLAP)
    for index in np.flatnonzero(first < second):
        raise InputError(
            f"fixed starts {first[index] + 1} and {second[index] + 1} overlap. Keep them {2 * ROBOT_RADIUS} m apart."
        )
