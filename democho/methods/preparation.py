"""Compile before a design begins."""

from democho import simulation
from democho.objective.features import drivers


def prepare(device: str = "cpu", robots: int = 20) -> None:
    """Compile now what a design for swarms of this size needs, or load it from the cache."""
    simulation.prepare(device, robots)
    drivers.prepare(device)
