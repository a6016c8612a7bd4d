"""What part of the plane a picture of a mission shows."""

import shapely

from democho.mission import Mission

MARGIN = 0.03  # of the arena's longer side
REACH = 0.12  # the same; a light farther out is drawn this far out, in its direction


def light_spots(mission: Mission) -> list[tuple[float, float]]:
    """Where to draw each light that is on, so that a distant one does not shrink the arena."""
    frame = mission.arena.geometry.envelope.buffer(REACH * _side(mission), join_style="mitre")
    rays = (shapely.LineString([frame.centroid, light.position]) for light in mission.lights_on)
    return [(ray.intersection(frame) if ray.length else ray).coords[-1] for ray in rays]


def view_bounds(mission: Mission) -> tuple[float, float, float, float]:
    """Left, bottom, right and top."""
    margin = MARGIN * _side(mission)
    lights = shapely.MultiPoint(light_spots(mission)).buffer(margin)
    left, bottom, right, top = mission.arena.geometry.union(lights).bounds
    return left - margin, bottom - margin, right + margin, top + margin


def _side(mission: Mission) -> float:
    left, bottom, right, top = mission.arena.geometry.bounds
    return max(right - left, top - bottom)
