"""What the demonstrations ask for, and how far a swarm is from it."""

from democho.objective.sketch.alternatives import Alternative
from democho.objective.sketch.parts import Part
from democho.objective.sketch.stages import Sketch, Stage

__all__ = ["Alternative", "Part", "Sketch", "Stage"]
