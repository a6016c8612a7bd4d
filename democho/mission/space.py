"""Where in an arena robots can be."""

from functools import lru_cache

import shapely

from democho.mission.model import Arena, Mission, Wall
from democho_sim import ROBOT_RADIUS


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
