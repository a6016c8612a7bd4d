"""Write a controller out for ARGoS and for physical e-pucks."""

from democho.argos.api import export

__all__ = ["export"]
