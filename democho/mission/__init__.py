"""What a swarm is asked to do, and where. Lengths are metres, angles are degrees counter-clockwise, y points up."""

from democho.mission.demonstration import Area, Demonstration, Stroke
from democho.mission.model import Arena, FloorImage, Light, Mission, Objective, Wall
from democho.mission.noise import PROFILES, Noise
from democho.mission.shapes import Circle, CirclePatch, Patch, Polygon, PolygonPatch, Rectangle, RectanglePatch, Shape

__all__ = [
    "PROFILES",
    "Area",
    "Arena",
    "Circle",
    "CirclePatch",
    "Demonstration",
    "FloorImage",
    "Light",
    "Mission",
    "Noise",
    "Objective",
    "Patch",
    "Polygon",
    "PolygonPatch",
    "Rectangle",
    "RectanglePatch",
    "Shape",
    "Stroke",
    "Wall",
]
