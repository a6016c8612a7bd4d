"""The max-margin step of apprenticeship learning (Abbeel and Ng, 2004)."""

from collections.abc import Sequence

import numpy as np
from sklearn.svm import SVC

from democho.objective.features.interface import Vectors


def max_margin(expert: Vectors, policies: Sequence[Vectors]) -> tuple[Vectors, float]:
    """The unit weights w that set μ_E apart from every μ_i, and the margin min_i w·(μ_E − μ_i)."""
    machine = SVC(kernel="linear", class_weight="balanced").fit([expert, *policies], [1] + [-1] * len(policies))
    weights = machine.coef_[0] / (np.linalg.norm(machine.coef_[0]) or 1)
    return weights, float(((expert - np.array(policies)) @ weights).min())
