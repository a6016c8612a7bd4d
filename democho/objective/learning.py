"""Learn an objective's weights: a max-margin fit of the demonstrations against what controllers really do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.svm import LinearSVC

from democho.mission.colours import colour_at
from democho.objective.scoring import Gaps, Table
from democho.objective.sketch import Sketch
from democho.objective.terms import Goal, LearnedObjective
from democho_sim import ROBOT_RADIUS

# The SVM's C, with each class weighing 1. A harder margin puts all the weight on what no controller can do, and none
# on what the good ones already do well, which the next search then gives up.
HARDNESS = 10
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
    weights, used = np.zeros(len(allowed)), allowed.copy()
    while used.any():
        machine = LinearSVC(C=HARDNESS, dual=False, intercept_scaling=10, tol=1e-6)
        weights[:] = 0
        weights[used] = machine.fit(gaps[:, used], np.arange(len(gaps)) >= len(wanted), importance).coef_[0]
        if weights.min() >= 0:
            break
        used[weights.argmin()] = False
    # If every controller already does as drawn, nothing tells one term from another.
    weights = np.maximum(weights, 0) if weights.max() > 0 else allowed.astype(float)
    return weights / weights.sum()


def _weighted(goal: Goal, weights: Table) -> Goal:
    pairs = zip(goal.terms, weights.round(4).reshape(-1, 2).tolist(), strict=True)
    return goal.model_copy(update={"terms": tuple(t.model_copy(update={"under": u, "over": o}) for t, (u, o) in pairs)})
