"""What the demonstrations ask for, and how far a swarm is from it."""

from democho.objective.sketch.stages import Sketch, Stage

__all__ = ["Sketch", "Stage"]
