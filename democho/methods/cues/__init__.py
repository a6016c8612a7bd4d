"""Cues that make a sketch reachable: floor patches and lamps, which a lab can build."""

from democho.methods.cues.advice import Advice, advise, guess_cues, lack_of
from democho.methods.cues.other_modules import with_extended_trial

__all__ = ["Advice", "advise", "guess_cues", "lack_of", "with_extended_trial"]
