"""Where in an arena robots can be."""

from functools import lru_cache

import numpy as np
import shapely

from democho.core import limits
from democho.mission.model import Arena, Mission, Wall
from democho_sim import ROBOT_RADIUS

START_COVER = 0.5  # discs dropped at random jam once they cover 0.547 of a floor
START_OVERLAP = 0.001  # metres by which fixed starts may overlap, as files round positions to the millimetre


def open_floor(mission: Mission) -> shapely.Geometry:
    """The arena less its inner walls."""
    return shapely.from_wkb(_spaces(mission.arena, mission.walls)[0])


def free_space(mission: Mission) -> shapely.Geometry:
    """Where the centre of a robot can be."""
    return shapely.from_wkb(_spaces(mission.arena, mission.walls)[1])


@lru_cache(maxsize=8)
def _spaces(arena: Arena, walls: tuple[Wall, ...]) -> tuple[bytes, bytes]:
    """Slow among many walls. Kept as bytes, since threads must not share a geometry that callers may prepare."""
    floor = arena.geometry.difference(shapely.union_all([wall.geometry for wall in walls]))
    return floor.wkb, floor.buffer(-ROBOT_RADIUS).wkb


def start_space(mission: Mission) -> shapely.Geometry:
    """Where the centre of a robot can start."""
    if mission.fixed_starts:
        return shapely.MultiPoint([start[:2] for start in mission.fixed_starts])
    if not mission.start_regions:
        return free_space(mission)
    return free_space(mission).intersection(shapely.union_all([region.geometry for region in mission.start_regions]))


def start_room(mission: Mission) -> int:
    """How many robots can be placed at random in the start."""
    fitting = int(START_COVER * start_space(mission).buffer(ROBOT_RADIUS).area / (np.pi * ROBOT_RADIUS**2))
    return min(max(fitting, 1), limits.ROBOTS)


def setting(mission: Mission) -> Mission:
    """Only what decides where robots can go, as a key for caches."""
    return Mission(
        arena=mission.arena, walls=mission.walls, start_regions=mission.start_regions, fixed_starts=mission.fixed_starts
    )


def reachable_floor(mission: Mission) -> shapely.Geometry:
    """The open floor, less closed rooms and gaps too narrow for a robot."""
    return shapely.from_wkb(_reachable_floor(setting(mission)))


@lru_cache(maxsize=8)
def _reachable_floor(mission: Mission) -> bytes:
    rooms = shapely.get_parts(free_space(mission))
    reached = shapely.multipolygons(rooms[shapely.dwithin(rooms, start_space(mission), 2 * START_OVERLAP)])
    return (reached.buffer(ROBOT_RADIUS, join_style="mitre") & open_floor(mission)).wkb
