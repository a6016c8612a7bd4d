"""Runs that were not simulated here: their verdict, their figures, and simulated runs from the same starts."""

from democho.assessment.tracked.judging import TrackedJudge
from democho.assessment.tracked.records import TrackedAssessment

__all__ = ["TrackedAssessment", "TrackedJudge"]
