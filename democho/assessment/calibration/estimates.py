"""Say of each setting what the tracks tell about it."""

import numpy as np

from democho.assessment.calibration.fitting import Fit
from democho.assessment.calibration.records import Estimate, Finding
from democho.assessment.calibration.space import SETTINGS, Space

VAGUE = 0.6  # an interval that covers this share of a setting's scale says next to nothing


def estimates_of(space: Space, fit: Fit) -> tuple[Estimate, ...]:
    lows, highs = np.quantile(fit.samples, [0.025, 0.975], axis=0)
    lows, highs = np.minimum(lows, fit.best), np.maximum(highs, fit.best)
    best, low, high = map(space.profile, (fit.best, lows, highs))
    widths = dict(zip((setting.name for setting in space.settings), highs - lows, strict=True))

    def estimate(name: str) -> Estimate:
        value, own = getattr(best, name), getattr(space.base, name)
        if name not in widths:
            return Estimate(name, own, own, "not used")
        if value == own and (widths[name] > VAGUE or (name == "pause_seconds" and not best.pause_rate)):
            return Estimate(name, own, own, "not told")
        finding: Finding = "agrees" if value == own else "fitted"
        return Estimate(name, value, own, finding, (getattr(low, name), getattr(high, name)))

    return tuple(estimate(setting.name) for setting in SETTINGS)
