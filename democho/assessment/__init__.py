"""Judge a swarm against the demonstrations, or against the objective of its mission."""

from democho.assessment.judge import Judge
from democho.assessment.records import Assessment, Match

__all__ = ["Assessment", "Judge", "Match"]
