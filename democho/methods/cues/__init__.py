"""Cues that make a sketch reachable: floor patches and a light, which a lab can build."""

from democho.methods.cues.advice import Advice, advise

__all__ = ["Advice", "advise"]
