"""Learn an objective's weights: a max-margin fit of the demonstrations against what controllers really do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from democho.mission.colours import colour_at
from democho.objective.scoring import Gaps, Table
from democho.objective.sketch import Sketch
from democho.objective.terms import Goal, LearnedObjective
from democho_sim import ROBOT_RADIUS

# The SVM's C, with each class weighing 1. A harder margin puts all the weight on what no controller can do, and none
# on what the good ones already do well, which the next search then gives up.
HARDNESS = 10
INTERCEPT_SCALE = 10  # the intercept is one more weight, on a constant so large that its own penalty hardly counts
SHAKEN_COPIES = 64  # of a time's demonstrations; they show how far a swarm may differ and still be as drawn


class Examples(NamedTuple):
    """One goal's gaps, for swarms that are wanted and for those marked "not like this"."""

    wanted: Table
    avoided: Table


class WeightFit(NamedTuple):
    objective: LearnedObjective
    margin: float  # by which the demonstrations' mean score beats that of the latest episodes


class Apprentice:
    """Fits the weights of one reading of the demonstrations, as often as there are new episodes to fit against."""

    def __init__(self, objective: LearnedObjective, sketches: Sequence[Sketch], gaps: Sequence[Gaps]) -> None:
        self._objective, self._gaps = objective, gaps
        self._examples: dict[int, list[Examples]] = {}
        for sketch, own in zip(sketches, gaps, strict=True):
            for number, examples in _examples(sketch, own).items():
                self._examples.setdefault(number, []).append(examples)

    def fit(self, samples: Sequence[Sequence[Table]]) -> WeightFit:
        """Each sample of episodes, such as those of random machines or of a search, has rows for each mission.

        The samples weigh the same, whatever their size. The last is the latest.
        """
        goals, margins = list(self._objective.goals), []
        for number, examples in self._examples.items():
            wanted, avoided = (np.concatenate(kind) for kind in zip(*examples, strict=True))
            done = [self._columns(number, sample) for sample in samples]
            weights = _separate(wanted, [*done, avoided] if len(avoided) else done, goals[number])
            goals[number] = _weighted(goals[number], weights)
            margins.append(float((done[-1].mean(0) - wanted.mean(0)) @ weights))
        return WeightFit(self._objective.model_copy(update={"goals": tuple(goals)}), float(np.mean(margins)))

    def _columns(self, goal: int, sample: Sequence[Table]) -> Table:
        pairs = zip(self._gaps, sample, strict=True)
        return np.concatenate([rows[:, gaps.columns[goal]] for gaps, rows in pairs if goal in gaps.columns])


def _examples(sketch: Sketch, gaps: Gaps) -> dict[int, Examples]:
    """Where goals are alternatives, each demonstration is an example of the one that it is nearest."""
    found, random = {}, np.random.default_rng(0)
    for stage in sketch.stages:
        numbers, swarms = gaps.stages[stage.time], np.array(stage.swarms)
        drawn = swarms[np.arange(max(SHAKEN_COPIES, len(swarms))) % len(swarms)]
        shaken = drawn + random.normal(0, ROBOT_RADIUS / 2, drawn.shape)
        # A mark on a patch says "on the patch", so no shake takes it off, or puts another on.
        same = colour_at(gaps.landmarks.floor, shaken) == colour_at(gaps.landmarks.floor, drawn)
        wanted = [gaps.of(number, np.where(same[..., None], shaken, drawn)) for number in numbers]
        nearest = np.argmin([own.sum(1) for own in wanted], axis=0)
        for k, (number, own) in enumerate(zip(numbers, wanted, strict=True)):
            if (nearest == k).any():
                avoided = gaps.of(number, np.array(stage.avoided)) if stage.avoided else own[:0]
                found[number] = Examples(own[nearest == k], avoided)
    return found


def _separate(wanted: Table, unwanted: Sequence[Table], goal: Goal) -> Table:
    """Weights that add up to 1, none of them negative: no gap is ever a gain."""
    gaps = np.concatenate([wanted, *unwanted]).astype(float)
    sizes = [len(wanted), *map(len, unwanted)]
    importance = np.repeat([1, *[1 / len(unwanted)] * len(unwanted)] / np.array(sizes), sizes)
    allowed = np.repeat([term.emphasis > 0 for term in goal.terms], 2)
    weights = _soft_margin(gaps, np.where(np.arange(len(gaps)) < len(wanted), -1, 1), importance, allowed)
    # If every controller already does as drawn, nothing tells one term from another.
    weights = weights if weights.max() > 0 else allowed.astype(float)
    return weights / weights.sum()


def _soft_margin(gaps: Table, sides: Table, importance: Table, allowed: Table) -> Table:
    """A linear SVM whose weights cannot be negative, which scikit-learn's do not offer.

    It minimises |w|²/2 + C Σ importance × max(0, 1 − side × (w·gaps + b))², with w ≥ 0, and w = 0 where not allowed.
    """
    signed = sides[:, None] * np.c_[gaps, np.full(len(gaps), INTERCEPT_SCALE)]

    def loss(weights: Table) -> tuple[float, Table]:
        shortfall = np.maximum(1 - np.einsum("ij,j->i", signed, weights), 0)
        pull = HARDNESS * importance * shortfall
        return (weights**2).sum() / 2 + (pull * shortfall).sum(), weights - 2 * np.einsum("i,ij->j", pull, signed)

    bounds = [*((0, None if free else 0) for free in allowed), (None, None)]
    return minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-12).x[:-1]


def _weighted(goal: Goal, weights: Table) -> Goal:
    pairs = zip(goal.terms, weights.round(4).reshape(-1, 2).tolist(), strict=True)
    return goal.model_copy(update={"terms": tuple(t.model_copy(update={"under": u, "over": o}) for t, (u, o) in pairs)})
